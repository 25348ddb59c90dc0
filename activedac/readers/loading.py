"""Reading data of every kind, step by step."""

from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from activedac.dialogue import NO_ACT, Corpus
from activedac.errors import UserError
from activedac.readers.accounting import Account
from activedac.readers.assemble import assemble
from activedac.readers.cells import cell_text, unique_names
from activedac.readers.codebook_file import as_codebook
from activedac.readers.columns import ColumnFinder
from activedac.readers.corpora import CORPORA, LOCAL_COPIES
from activedac.readers.dense import with_dense
from activedac.readers.dimensions import with_dimensions
from activedac.readers.guess_sources import with_guess_columns, with_rules
from activedac.readers.limits import check_shape
from activedac.readers.options import DIMENSION, ROLES, ReadOptions
from activedac.readers.recipe import with_recipe
from activedac.readers.rules import SOURCE, Rules
from activedac.readers.summary import option_hints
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
    options = replace(options, acts=as_codebook(options.acts))
    rules = _rules(options)
    if not isinstance(data, str | PathLike):
        frame = as_frame(data)
        corpus = replace(_read_own(frame, options), index=frame.index)
    else:
        if str(data).lower() == options.recipe.get("corpus"):
            options = replace(options, tagset=options.given_or_remembered("tagset"))
        published = _read_published(data, options)
        corpus = _read_own(Path(data).expanduser(), options) if published is None else published
    corpus = with_recipe(with_dense(with_dimensions(corpus, options), options), options)
    corpus = with_guess_columns(corpus, options.codebook)
    if options.sentences or options.recipe.get("sentences"):
        corpus = split_sentences(corpus, options.given_or_remembered("abbreviations"))
    if options.rules:
        rules.check(corpus.utterances.speaker, corpus.dimensions)
    if rules.rules:
        corpus = with_rules(corpus, rules, options.codebook)
    return replace(corpus, remarks=(*corpus.remarks, *option_hints(corpus)))


def _rules(options: ReadOptions) -> Rules:
    if options.rules and SOURCE in options.named_columns().values():
        raise UserError(f"{SOURCE!r} is the name of the rules' own guesses. Rename that column.")
    if isinstance(options.rules, str | PathLike):
        return Rules.read(Path(options.rules))
    return options.rules or Rules.from_json(options.recipe.get("rules", ()))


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

    # 3. The parts become one corpus, in which each speaker has one spelling.
    whole = folders.join(recordings.without_copies(parts, account), account) if folder else part
    rows.check_not_empty(whole, name)
    rows.settle_speakers(whole, account)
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
        return _with_further_columns(CORPORA[name].read(options), options)
    if not path.exists():
        raise UserError(
            f"There is no file or folder {data}. Check the path, or name a corpus: "
            f"{', '.join(CORPORA)}."
        )
    read = next((read for fits, read in LOCAL_COPIES.items() if fits(path)), None)
    return read and _with_further_columns(read(options, path), options)


def _with_further_columns(corpus: Corpus, options: ReadOptions) -> Corpus:
    """A published corpus with the columns of dimensions and guesses, such as MELD's emotion."""
    named = {role: name for role, name in options.named_columns().items() if role not in ROLES}
    finder = ColumnFinder((), named, options.remembered_columns())
    found = finder.find(list(corpus.table), (), corpus.name)
    if any(role.startswith(DIMENSION) for role in found):
        corpus = replace(corpus, acts=np.full(len(corpus), NO_ACT, dtype=object))
    return replace(corpus, columns=corpus.columns | found)
