"""One way in for every kind of data."""

from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import pandas as pd

from activedac.dialogue import Corpus
from activedac.errors import UserError
from activedac.readers.corpora import CORPORA, LOCAL_COPIES
from activedac.readers.dense import with_dense
from activedac.readers.options import ReadOptions
from activedac.readers.python_input import as_frame
from activedac.readers.recipe import with_recipe
from activedac.readers.sentences import split_sentences
from activedac.readers.summary import sentence_hint
from activedac.readers.user_data import read_user_data

_DEFAULTS = ReadOptions()


def load(data: Any, options: ReadOptions = _DEFAULTS) -> Corpus:
    """Read a named corpus, a file, a folder or a data frame.

    Parameters
    ----------
    data : str, Path, data frame, dict of columns, list of dicts or list of texts
        A string that is a corpus's name always means that corpus; `./demo` is a path.
    options : ReadOptions, optional

    Returns
    -------
    Corpus
        The utterances by dialogue and in spoken order, with their acts and the source's columns.

    Examples
    --------
    >>> columns = {"who": ["A", "B"], "said": ["Hi.", "Hello."]}
    >>> load(columns, ReadOptions(text_column="said")).utterances.speaker.tolist()
    ['A', 'B']
    """
    if isinstance(data, str) and data.lower() == options.recipe.get("corpus"):
        options = replace(options, tagset=options.given_or_remembered("tagset"))
    corpus = with_recipe(with_dense(_read(data, options), options), options)
    if options.sentences or options.recipe.get("sentences"):
        return split_sentences(corpus, options.given_or_remembered("abbreviations"))
    return replace(corpus, remarks=corpus.remarks + sentence_hint(corpus))


def _read(data: Any, options: ReadOptions) -> Corpus:
    if not isinstance(data, str | PathLike):
        return _read_own(as_frame(data), options)
    if not str(data).strip():
        raise UserError(f"Name a file, a folder or one of the corpora: {', '.join(CORPORA)}.")
    path = Path(data).expanduser()
    if data in CORPORA or (str(data).lower() in CORPORA and not path.exists()):
        name = str(data).lower()
        if options.describes_table():
            raise UserError(f"The columns of {name} are fixed. Choose its acts with `tagset`.")
        return CORPORA[name].read(options)
    if not path.exists():
        raise UserError(
            f"There is no file or folder {data}. Check the path, or name a corpus: "
            f"{', '.join(CORPORA)}."
        )
    for recognises, read in LOCAL_COPIES.items():
        if recognises(path):
            return read(options, path)
    return _read_own(path, options)


def _read_own(data: Path | pd.DataFrame, options: ReadOptions) -> Corpus:
    if options.tagset:
        raise UserError("`tagset` is for named corpora. Choose your own acts with `act_column`.")
    return read_user_data(data, options)
