"""Reading corpora and users' files, and writing tables."""

from activedac.readers.assemble import describe
from activedac.readers.loading import CORPORA, load
from activedac.readers.options import ReadOptions

__all__ = ["CORPORA", "ReadOptions", "describe", "load"]
