"""Making a new project from its first data."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from numbers import Integral
from pathlib import Path
from typing import Any

import pandas as pd

from activedac.dialogue import NO_ACT, Corpus
from activedac.errors import UserError
from activedac.models.learner import check_act_count
from activedac.project import frame_index
from activedac.project.ids import file_stamp
from activedac.project.settings import Settings
from activedac.project.store import acts, appending, log, opening
from activedac.project.tag_set import act_names
from activedac.readers import ReadOptions, load
from activedac.wording import counted


def create(
    path: Path,
    data: Any,
    tags: Sequence[str] | Sequence[int] | None,
    options: ReadOptions,
    given: Mapping[str, Any],
    report: Callable[[Corpus], object] | None,
    author: str,
) -> None:
    """Write a new project whole. With `tags`, its tag set is fixed."""
    if path.exists():
        raise UserError(f"{path} exists already. Name a new project, or go on with this one.")
    are_integers = tags is not None and all(isinstance(tag, Integral) for tag in tags)
    settings, tags = Settings().changed(**given), [] if tags is None else act_names(tags)
    corpus = load(data, replace(options, acts=tuple(tags)))
    if report:
        report(corpus)
    names = [*tags, *sorted(set(corpus.acts) - {NO_ACT, *tags})]
    check_act_count(len(names))
    with opening.new_file(path) as db, db.transaction():
        opening.create_tables(db)
        appending.describe_project(db, corpus, settings)
        db.set(origin=file_stamp(data) if isinstance(data, str | Path) else None)
        if corpus.index is not None:
            frame_index.store(db, corpus.index[corpus.table.index])
        if isinstance(data, pd.DataFrame):
            are_integers |= not tags and _has_integer_acts(data, corpus)
        db.set(integer_acts=are_integers)
        with log.change(db, log.CREATE, author) as entry:
            appending.append(db, corpus, acts.start_with(db, names, is_fixed=bool(tags)))
            entry.summary = f"Created the project, with {counted(len(corpus), 'utterance')}."


def _has_integer_acts(frame: pd.DataFrame, corpus: Corpus) -> bool:
    """A column of integers that has gaps holds floats."""
    column = frame.get(corpus.columns.get("act"), pd.Series()).dropna()
    return len(column) > 0 and column.convert_dtypes().dtype.kind in "iu"
