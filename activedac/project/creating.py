"""Making a new project from its first data."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from numbers import Integral
from os import PathLike
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from activedac.active.strategies import check_scheme
from activedac.dialogue import NO_ACT, Corpus
from activedac.errors import UserError
from activedac.models.learner import check_act_count
from activedac.project import frame_index, opening
from activedac.project.dimension_editing import Speakers
from activedac.project.drafting import as_stated
from activedac.project.ids import file_stamp
from activedac.project.settings import Settings
from activedac.project.store import acts, appending, dimensions, guesses, log
from activedac.project.store.database import Database
from activedac.readers import ReadOptions, load
from activedac.readers.answers import check_speakers
from activedac.readers.codebook import Codebook, Entry
from activedac.scheme import Dimension
from activedac.wording import counted, listed


def create(
    path: Path,
    data: Any,
    tags: Any,
    only_speaker: Speakers,
    options: ReadOptions,
    given: Mapping[str, Any],
    report: Callable[[Corpus], object] | None,
    author: str,
) -> None:
    """Write a new project whole. With `tags`, its tag set is fixed."""
    if path.exists():
        raise UserError(f"{path} exists already. Name a new project, or go on with this one.")
    tags = (options.acts or None) if tags is None else tags
    settings, codebook = Settings().changed(**given), as_stated(tags)
    are_integers = bool(codebook.entries) and not isinstance(tags, str | PathLike | Codebook)
    are_integers = are_integers and all(isinstance(tag, Integral) for tag in tags)
    corpus = load(data, replace(options, acts=codebook))
    if not codebook.is_plain and isinstance(data, Corpus):
        corpus = _in_scheme(corpus, codebook.dimensions)
    check_scheme([settings.strategy], corpus.dimensions)
    if report:
        report(corpus)
    only = [only_speaker] if isinstance(only_speaker, str) else list(map(str, only_speaker or ()))
    check_speakers(only, corpus.utterances.speaker, "`only_speaker`")
    with opening.new_file(path) as db, db.transaction():
        opening.create_tables(db)
        appending.describe_project(db, corpus, settings)
        db.set(origin=file_stamp(data) if isinstance(data, str | Path) else None)
        if corpus.index is not None:
            frame_index.store(db, corpus.index[corpus.table.index])
        if isinstance(data, pd.DataFrame):
            are_integers |= tags is None and _has_integer_acts(data, corpus)
        db.set(integer_acts=are_integers, only_speakers=sorted(set(only)) or None)
        with log.change(db, log.CREATE, author) as entry:
            _store_scheme(db, corpus, codebook)
            guesses.record(db, corpus.guesses, appending.append(db, corpus))
            entry.summary = f"Created the project, with {counted(len(corpus), 'utterance')}."


def _in_scheme(corpus: Corpus, stated: tuple[Dimension, ...]) -> Corpus:
    """A corpus that was read without the codebook, with that codebook's dimensions."""
    given, blank = corpus.answers, np.full(len(corpus), NO_ACT, dtype=object)
    first, *later = (given.pop(one.name, blank) for one in stated)
    if others := [name for name, cells in given.items() if any(cells)]:
        raise UserError(f"The codebook has no dimension {others[0]!r}. Read the data with `acts`.")
    return replace(corpus, dimensions=stated, acts=first, later_acts=tuple(later))


def _store_scheme(db: Database, corpus: Corpus, codebook: Codebook) -> None:
    """The stated acts come first, then any others that the data or its guesses have."""
    for one in corpus.dimensions:
        dimensions.insert(db, one, is_fixed=bool(codebook.entries_of(one.name)))
    if not dimensions.in_use(db):
        only = listed(db.get("only_speakers"))
        raise UserError(f"No dimension applies to {only}. Name another `only_speaker`.")
    for one in dimensions.stored(db):
        used = {act for answer in set(corpus.answers[one.name]) for act in one.acts_in(answer)}
        used.update(*(source.acts for source in corpus.guesses_in(one)))
        entries = {entry.name: entry for entry in codebook.entries_of(one.name)}
        entries |= {name: Entry(name) for name in sorted(used - entries.keys())}
        check_act_count(len(entries))
        acts.start_with(db, one, entries.values())


def _has_integer_acts(frame: pd.DataFrame, corpus: Corpus) -> bool:
    """A column of integers that has gaps holds floats."""
    column = frame.get(corpus.columns.get("act"), pd.Series()).dropna()
    return len(column) > 0 and column.convert_dtypes().dtype.kind in "iu"
