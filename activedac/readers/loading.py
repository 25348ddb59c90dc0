"""Reading data of every kind, step by step."""

from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from activedac.dialogue import Corpus
from activedac.errors import UserError
from activedac.readers.accounting import Account
from activedac.readers.assemble import assemble
from activedac.readers.cells import cell_text, unique_names
from activedac.readers.corpora import CORPORA, LOCAL_COPIES
from activedac.readers.dense import with_dense
from activedac.readers.limits import check_shape
from activedac.readers.options import ReadOptions
from activedac.readers.recipe import with_recipe
from activedac.readers.summary import sentence_hint
lazy from activedac.readers import folders, recordings, rows
lazy from activedac.readers.formats import read_file
lazy from activedac.readers.formats.source import Source, Table
lazy from activedac.readers.python_input import as_frame, check_cells
lazy from activedac.readers.roles import choose_columns, unused_column_hints
lazy from activedac.readers.sentences import split_sentences

_DEFAULTS = ReadOptions()
_FRAME = "the data frame"


def load(data: Any, options: ReadOptions = _DEFAULTS) -> Corpus:
    """Read a named corpus, a file, a folder or a data frame.

    Parameters
    ----------
    data : str, Path, data frame, dict of columns, list of dicts or of texts, or Corpus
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
    if isinstance(data, Corpus):
        return data.take(np.argsort(pd.factorize(data.utterances.dialogue)[0], kind="stable"))
    if not isinstance(data, str | PathLike):
        frame = as_frame(data)
        corpus = replace(_read_own(frame, options), index=frame.index)
    else:
        if str(data).lower() == options.recipe.get("corpus"):
            options = replace(options, tagset=options.given_or_remembered("tagset"))
        published = _read_published(data, options)
        corpus = _read_own(Path(data).expanduser(), options) if published is None else published
    corpus = with_recipe(with_dense(corpus, options), options)
    if options.sentences or options.recipe.get("sentences"):
        return split_sentences(corpus, options.given_or_remembered("abbreviations"))
    return replace(corpus, remarks=corpus.remarks + sentence_hint(corpus))


def _read_own(data: Path | pd.DataFrame, options: ReadOptions) -> Corpus:
    """Every step from a user's file, folder or data frame to a corpus."""
    if options.tagset:
        raise UserError("`tagset` is for named corpora. Choose your own acts with `act_column`.")
    account = Account()
    folder = data if isinstance(data, Path) and data.is_dir() else None

    # 1. Each file becomes a table of cells, whatever its format.
    if isinstance(data, pd.DataFrame):
        check_shape(_FRAME, *data.shape)
        names = unique_names(map(cell_text, data.columns))
        name, tables = _FRAME, {_FRAME: Table(data.set_axis(names, axis=1))}
    elif folder:
        name, tables = folder.resolve().name, folders.read_files(folder, options, account)
        tables = recordings.merge_tracks(tables, account)
    else:
        name, tables = data.name, {str(data): read_file(Source.of(data, options, account))}

    # 2. Each table's cells become utterances, by dialogue and in spoken order.
    parts = {}
    for file, table in tables.items():
        source = folder / file if folder else file
        columns = choose_columns(table.frame, options, source)
        check_cells(table.frame, columns)
        part = parts[file] = rows.Rows.of(table, columns, source)
        rows.fill_empty_texts(part, options, account)
        rows.drop_other_rows(part, account)
        rows.find_dialogues(part, options, account)
        rows.put_in_order(part, options, account)
        account.remarks += unused_column_hints(part.table, part.columns, options)

    # 3. The parts become one corpus, in which each speaker and act has one spelling.
    whole = folders.join(recordings.without_copies(parts, account), account) if folder else part
    rows.check_not_empty(whole, name)
    rows.settle_spellings(whole, options, account)
    return assemble(
        name, whole.table, whole.values, whole.columns, order=whole.order, remarks=account.summary()
    )


def _read_published(data: str | PathLike[str], options: ReadOptions) -> Corpus | None:
    """A corpus by its name, or a user's copy of one. None for any other file or folder."""
    if not str(data).strip():
        raise UserError(f"Name a file, a folder or one of the corpora: {', '.join(CORPORA)}.")
    path, name = Path(data).expanduser(), str(data).lower()
    if data in CORPORA or (name in CORPORA and not path.exists()):
        if options.describes_table():
            raise UserError(f"The columns of {name} are fixed. Choose its acts with `tagset`.")
        return CORPORA[name].read(options)
    if not path.exists():
        raise UserError(
            f"There is no file or folder {data}. Check the path, or name a corpus: "
            f"{', '.join(CORPORA)}."
        )
    return next((read(options, path) for fits, read in LOCAL_COPIES.items() if fits(path)), None)
