"""One way in for every kind of data."""

from pathlib import Path

import pandas as pd

from activedac.dialogue import Corpus
from activedac.errors import UserError
from activedac.readers.corpora import read_demo, read_dihana, read_mrda
from activedac.readers.dia import is_dia, read_dia
from activedac.readers.emotyda import read_emotyda, read_meld
from activedac.readers.options import ReadOptions
from activedac.readers.switchboard import read_switchboard

CORPORA = {
    "demo": read_demo,
    "switchboard": read_switchboard,
    "dihana": read_dihana,
    "mrda": read_mrda,
    "emotyda": read_emotyda,
    "meld": read_meld,
}
_DEFAULTS = ReadOptions()


def load(data: str | Path | pd.DataFrame, options: ReadOptions = _DEFAULTS) -> Corpus:
    """Read a named corpus, a file, a folder or a data frame."""
    if str(data) in CORPORA:
        return CORPORA[str(data)](options)
    if is_dia(Path(data)):
        return read_dia(Path(data), options)
    raise UserError(f"{data} is not a corpus name.")
