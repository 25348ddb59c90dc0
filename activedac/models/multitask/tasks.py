"""What there is to learn: the dimensions, and the columns that serve as auxiliary tasks."""

import re
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from activedac.dialogue import Corpus
from activedac.errors import UserError
from activedac.models.inputs import UNLABELLED, encode_labels
from activedac.models.learner import MAX_ACTS
from activedac.readers import as_numbers
from activedac.readers.acts import commonest_spellings, tidy
from activedac.readers.cells import column_text
from activedac.readers.column_names import role_of
from activedac.readers.columns import named_column

USUAL_COLUMNS = ("emotion", "speaker", "arousal", "valence", "dominance")
_CLASS, _RATING = "class", "rating"


@dataclass(frozen=True, eq=False)
class Task:
    """`targets` are positions in `classes` or, with no classes, ratings. NaN is unknown."""

    name: str
    targets: np.ndarray
    classes: tuple[str, ...] = ()

    def known(self, rows: np.ndarray) -> np.ndarray:
        """Those of `rows` that have a target."""
        return rows[~np.isnan(self.targets[rows])]

    def __str__(self) -> str:
        return f"{self.name} ({f'{len(self.classes)} classes' if self.classes else _RATING})"


def dimension_tasks(corpus: Corpus) -> list[Task]:
    """A task for each dimension. The first is the primary one."""
    if several := [dimension.name for dimension in corpus.dimensions if dimension.several]:
        raise UserError(
            f"`multitask` needs one act an utterance, and {several[0]!r} allows several. Leave out "
            "that column or `multi_label`, or use `activedac run` or `activedac train`."
        )
    if corpus.guesses:
        raise UserError(
            "`multitask` takes no guesses. Leave out `guess_column` and `rules`, or learn a column "
            "of guesses as a task, with `aux`."
        )
    return [_classification(name, answers) for name, answers in corpus.answers.items()]


def auxiliary_tasks(corpus: Corpus, specs: Sequence[str] = ()) -> list[Task]:
    """A task for each `column`, `column:class` or `column:rating`.

    Without any, and without a second dimension to learn, the usual columns are taken.
    """
    columns = list(corpus.table.columns)
    taken = {*corpus.act_columns.values(), corpus.columns.get("text"), *corpus.dense_names}
    if not specs and not corpus.later_acts:
        usual = [c for c in columns if c.strip().lower() in USUAL_COLUMNS and c not in taken]
        return [_task(corpus, c, None) for c in usual if len(set(_cells(corpus, c)) - {""}) > 1]
    tasks = {}
    for spec in specs:
        name, _, kind = spec.rpartition(":")
        if (kind := kind.strip().lower()) not in (_CLASS, _RATING) or not name:
            name, kind = spec, ""
        column = named_column(columns, name, corpus.name)
        if column in taken:
            raise UserError(
                f"The column {column!r} is the act or an input, so it can't be an auxiliary task. "
                "Leave it out of `aux`."
            )
        tasks[column] = _task(corpus, column, kind)
    return list(tasks.values())


def _cells(corpus: Corpus, column: str) -> list[str]:
    return [tidy(cell) for cell in column_text(corpus.table[column])]


def _task(corpus: Corpus, column: str, kind: str | None) -> Task:
    cells = _cells(corpus, column)
    name = "act column" if column == "act" else column
    if not kind:
        # Speakers and the like are often numbered; a rating's gaps are often spelled out, as NA.
        names_people = column in corpus.columns.values() or role_of(column)
        counts = Counter(
            cell for cell in cells if cell.lower() not in ("", "na", "n/a", "nan", "-")
        )
        numeric = sum(
            n for cell, n in counts.items() if re.fullmatch(r"[+−-]?[.,]?\d[\d.,eE-]*", cell)
        )
        kind = _RATING if 2 * numeric > counts.total() and not names_people else _CLASS
    if kind == _CLASS:
        spellings = commonest_spellings(Counter(cells))
        return _classification(name, [spellings[cell] for cell in cells])
    ratings = as_numbers(corpus.table[column]).astype(float)
    if pd.Series(ratings).nunique() < 2:
        raise UserError(f"The column {column!r} needs at least two different ratings to learn.")
    return Task(name, ratings)


def _classification(name: str, labels: Sequence[str] | np.ndarray) -> Task:
    classes, numbers = encode_labels(labels, len(labels))
    if not 2 <= len(classes) <= MAX_ACTS:
        raise UserError(
            f"A task needs from 2 to {MAX_ACTS:,} classes, and {name!r} has {len(classes):,}. "
            "Check the columns that `act_column` and `aux` name."
        )
    return Task(name, np.where(numbers == UNLABELLED, np.nan, numbers), tuple(classes))
