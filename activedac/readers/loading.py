"""One way in for every kind of data."""

from pathlib import Path

import pandas as pd

from activedac.dialogue import Corpus
from activedac.errors import UserError
from activedac.readers.corpora import read_demo, read_dihana, read_mrda
from activedac.readers.dense import with_dense
from activedac.readers.dia import is_dia, read_dia
from activedac.readers.emotyda import read_emotyda, read_meld
from activedac.readers.options import ReadOptions
from activedac.readers.switchboard import is_switchboard, read_switchboard
from activedac.readers.user_data import read_user_data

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
    """Read a named corpus, a file, a folder or a data frame.

    A string that is a corpus's name always means that corpus; `./demo` is a path.
    """
    return with_dense(_read(data, options), options)


def multitask_tagset(data: str) -> str | None:
    """The tag set that multi-task studies of a named corpus use by default, if it has one."""
    return {"emotyda": "8"}.get(data.lower())


def _read(data: str | Path | pd.DataFrame, options: ReadOptions) -> Corpus:
    if isinstance(data, pd.DataFrame):
        return _read_own(data, options)
    if not str(data).strip():
        raise UserError(f"Name a file, a folder or one of the corpora: {', '.join(CORPORA)}.")
    path = Path(data).expanduser()
    if data in CORPORA or (str(data).lower() in CORPORA and not path.exists()):
        name = str(data).lower()
        if options.named_columns() or options.sheet:
            raise UserError(f"The columns of {name} are fixed. Choose its acts with `tagset`.")
        return CORPORA[name](options)
    if not path.exists():
        raise UserError(
            f"There is no file or folder {data}. Check the path, or name a corpus: "
            f"{', '.join(CORPORA)}."
        )
    if is_switchboard(path):
        return read_switchboard(options, path)
    return read_dia(path, options) if is_dia(path) else _read_own(path, options)


def _read_own(data: Path | pd.DataFrame, options: ReadOptions) -> Corpus:
    if options.tagset:
        raise UserError("`tagset` is for named corpora. Choose your own acts with `act_column`.")
    return read_user_data(data, options)
