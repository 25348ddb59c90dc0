"""Reading corpora and users' files, and writing tables."""

from activedac.readers.acts import resolve_act
from activedac.readers.assemble import describe
from activedac.readers.dense import as_numbers
from activedac.readers.loading import CORPORA, load
from activedac.readers.options import ReadOptions
from activedac.readers.tables import check_writable, read_table, write_table

__all__ = [
    "CORPORA",
    "ReadOptions",
    "as_numbers",
    "check_writable",
    "describe",
    "load",
    "read_table",
    "resolve_act",
    "write_table",
]
