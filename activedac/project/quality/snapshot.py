"""Everything that the statistics need to know of a project, read at one moment."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from activedac.dialogue import NO_ACT, Utterances
from activedac.guesses import Guesses, in_columns, indicator_table
from activedac.project.quality.advice import Advice
from activedac.project.quality.sample import Sample
from activedac.scheme import Dimension
lazy from activedac.models.fitting import Fit


@dataclass(frozen=True, eq=False)
class Snapshot:
    """A project's state in one dimension. A row is a position in `utterances`.

    Attributes
    ----------
    roles : mapping or None
        The speakers' roles, if the project has stored them.
    dimension : Dimension
    applies : ndarray of bool
        The rows that it applies to.
    guesses : sequence of Guesses
    rules : callable
        Returns what `Rules.tally` does, or an empty table.
    model : callable
        Returns the model of `labels`, which can take seconds.
    acts : list of str
        The tag set.
    labels : ndarray of str
        Each row's standing answer, or `NO_ACT`.
    answers : DataFrame
        Each person's current answer to each row, oldest first: `row`, `annotator` (empty if the
        act came with the data), `act` (`NO_ACT` for a skip), `time` (ISO 8601), `via`, and
        `blind_act`, which is what they said before they could see anyone else's answer.
    reviewed : ndarray of int
        The rows that a reviewer has decided.
    sample : Sample
        Each row's chance of being drawn at random.
    skipped, disputed, second_opinions : int
        How many rows were skipped, are disputed, and wait for a second opinion, in any dimension.
    estimate : mapping or None
        The model's `accuracy`, with the `low` and `high` ends of its interval, on `judged` items.
    """

    name: str
    utterances: Utterances
    roles: dict[str, Any] | None
    dimension: Dimension
    applies: np.ndarray
    guesses: Sequence[Guesses]
    rules: Callable[[], pd.DataFrame]
    model: Callable[[], Fit]
    acts: list[str]
    labels: np.ndarray
    answers: pd.DataFrame
    reviewed: np.ndarray
    sample: Sample
    skipped: int
    disputed: int
    second_opinions: int
    estimate: Mapping[str, float] | None
    advice: Advice

    @property
    def labelled(self) -> np.ndarray:
        """The rows that have an act."""
        return np.flatnonzero(self.labels != NO_ACT)

    def marks(self, answers: np.ndarray, acts: Sequence[str]) -> np.ndarray:
        """Whether each of these answers has each of these acts."""
        codes, distinct = pd.factorize(answers)
        named, table = indicator_table(list(map(self.dimension.acts_in, distinct)))
        return in_columns(table, named, acts, False)[codes]

    @property
    def votes(self) -> pd.DataFrame:
        """The answers that give an act, which leaves out skips."""
        return self.answers[self.answers["act"] != NO_ACT]
