"""Reading corpora and users' files, and writing tables."""

lazy from activedac.readers.acts import resolve_act
lazy from activedac.readers.assemble import as_table
lazy from activedac.readers.corpora import CORPORA, multitask_tagset
lazy from activedac.readers.dense import as_numbers
lazy from activedac.readers.formats import read_table
lazy from activedac.readers.loading import load
lazy from activedac.readers.options import ReadOptions
lazy from activedac.readers.sentences import split_sentences
lazy from activedac.readers.summary import describe
lazy from activedac.readers.writing import check_writable, write_table

__all__ = [
    "CORPORA",
    "ReadOptions",
    "as_numbers",
    "as_table",
    "check_writable",
    "describe",
    "load",
    "multitask_tagset",
    "read_table",
    "resolve_act",
    "split_sentences",
    "write_table",
]
