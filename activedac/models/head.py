"""What a trained model knows about one dimension."""

from collections.abc import Sequence
from dataclasses import dataclass, field, fields
from typing import NamedTuple

import numpy as np
from scipy import sparse

from activedac.dialogue import NO_ACT
from activedac.errors import UserError
from activedac.guesses import Guesses, guess_tables
from activedac.models.calibration import Calibration
from activedac.models.choice import Choice, OneAct
from activedac.models.network import Network
from activedac.models.record import TrainingRecord
from activedac.scheme import Dimension
from activedac.svm import linear_scores, padded


class Scored(NamedTuple):
    """Some utterances' `scores` in one dimension, rows by acts, and whether it `applies` to each.

    A row's `familiarity` is below 1 if the model knows few of its words.
    """

    scores: np.ndarray
    applies: np.ndarray
    familiarity: np.ndarray | float = 1.0


class Guided(NamedTuple):
    """The `weights` for rows that have a guess from any of `sources`, and their `Stack.tables`."""

    sources: tuple[str, ...]
    weights: np.ndarray
    tables: np.ndarray


@dataclass(eq=False)
class Head:
    """The weights of one dimension, and the way from its scores to acts.

    Attributes
    ----------
    dimension : Dimension
    acts : ndarray
        Strings, or numbers if the labels were numbers.
    weights : ndarray
        A row for each feature, then the intercept, and a column for each of `acts`.
    calibration : Calibration
    choice : OneAct or SeveralActs
    second_stage : Network, optional
        Corrects the scores by those of the neighbours.
    guided : Guided, optional
        Present if it was trained with guesses.
    roles : ndarray of bool, optional
        Whether it applies to each of the model's roles. Without it, speakers' names decide.
    record : TrainingRecord, optional
        Files of format 1 have none.
    """

    dimension: Dimension
    acts: np.ndarray
    weights: np.ndarray
    calibration: Calibration
    choice: Choice = field(default_factory=OneAct)
    second_stage: Network | None = None
    guided: Guided | None = None
    roles: np.ndarray | None = None
    record: TrainingRecord | None = None

    def __post_init__(self) -> None:
        count, self.names = len(self.acts), [str(act) for act in self.acts]
        if self.weights.shape[1] != count or count + self.dimension.several < 2:
            raise ValueError("the weights don't match the acts")
        self._table = padded(self.weights)
        self.weights = self._table[:, :count]
        if guided := self.guided:
            expected = self.weights.shape, (len(guided.sources), count, count)
            if (guided.weights.shape, guided.tables.shape) != expected:
                raise ValueError("the weights for guesses don't match the acts")
            self._guided_table = padded(guided.weights)
            self.guided = guided._replace(weights=self._guided_table[:, :count])

    def __reduce__(self) -> tuple[type, tuple]:
        """A copy lays its weights out for the kernels anew."""
        return Head, tuple(getattr(self, part.name) for part in fields(self))

    @property
    def sources(self) -> tuple[str, ...]:
        """The sources of guesses that it was trained with."""
        return self.guided.sources if self.guided else ()

    def guessed(
        self, rows: np.ndarray, guesses: Sequence[Guesses]
    ) -> tuple[np.ndarray, np.ndarray]:
        """What guesses add to the scores, `sources` by `rows` by acts, and which rows have one."""
        own = [source for source in guesses if source.dimension == self.dimension.name]
        tables, covered = guess_tables(own, self.sources, rows, self.names)
        return tables @ self.guided.tables if self.guided else tables, covered

    def scores(
        self, matrix: sparse.csr_array, rows: np.ndarray, guesses: Sequence[Guesses]
    ) -> tuple[np.ndarray, np.ndarray | bool]:
        """The linear scores of `rows`, whose features are `matrix`, and which rows had a guess."""
        scores = linear_scores(matrix, np.arange(len(rows)), self._table, len(self.acts))
        if not (self.guided and guesses):
            return scores, False
        added, covered = self.guessed(rows, guesses)
        guided = linear_scores(matrix, np.flatnonzero(covered), self._guided_table, len(self.acts))
        scores[covered] = guided + added.sum(axis=0)[covered]
        return scores, covered

    def probabilities(self, scored: Scored) -> np.ndarray:
        """Calibrated probabilities, rows by acts. They are 0 where the dimension doesn't apply."""
        probabilities = self.calibration.probabilities(scored.scores, scored.familiarity)
        probabilities[~scored.applies] = 0
        return probabilities

    def decide(self, scored: Scored) -> tuple[np.ndarray, np.ndarray]:
        """Each row's decision and its confidence, which is NaN where nothing is predicted."""
        decisions = self.choice.decide(scored.scores)
        confidence = self.choice.confidence(self.probabilities(scored), decisions)
        return decisions, np.where(scored.applies, confidence, np.nan)

    def answers(self, decisions: np.ndarray, is_kept: np.ndarray) -> np.ndarray:
        """The decisions as cells, which are empty unless kept. Numbers stay numbers."""
        several = self.dimension.several
        cells = self.choice.answers(decisions, self.names) if several else self.acts[decisions]
        return cells if is_kept.all() else np.where(is_kept, cells.astype(object), NO_ACT)


def check_min_confidence(least: float) -> None:
    """Refuse a threshold that is no probability."""
    if not 0 <= least <= 1:
        raise UserError(f"`min_confidence` must be from 0 to 1, such as 0.8, not {least}.")


def act_array(acts: Sequence[str | int]) -> np.ndarray:
    """Acts as `Head` holds them."""
    return np.array(acts, dtype=object if isinstance(acts[0], str) else None)
