"""Everything that prediction needs, however it was trained."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from activedac.dialogue import Utterances
from activedac.features.transformer import DialogueFeatures
from activedac.models.calibration import Calibration
from activedac.svm import linear_scores, padded

_CHUNK_ROWS = 8192


@dataclass(eq=False)
class Model:
    """`weights` has a row for each feature, then the intercept, and a column for each act.

    `cost` and `solver` only record how the weights came about.
    """

    features: DialogueFeatures
    weights: np.ndarray
    acts: np.ndarray
    calibration: Calibration
    dense_names: tuple[str, ...] = ()
    cost: float | None = None
    solver: str = "warm"

    def __post_init__(self) -> None:
        # Compiled code checks no bounds.
        if self.weights.shape != (self.features.width + 1, len(self.acts)) or len(self.acts) < 2:
            raise ValueError("the weights don't match the features and acts")
        if self.dense_names and len(self.dense_names) != self.dense_width:
            raise ValueError("the names don't match the dense columns")
        self._table = padded(self.weights)
        self.weights = self._table[:, : len(self.acts)]

    def __reduce__(self) -> tuple[type, tuple]:
        """A copy lays its weights out for the kernels anew."""
        return Model, tuple(value for name, value in vars(self).items() if name != "_table")

    @property
    def dense_width(self) -> int:
        return len(self.features.dense_centre_)

    def scores(self, utterances: Utterances, rows: np.ndarray) -> np.ndarray:
        """Scores of `rows` by acts. The other utterances are their context."""
        matrix = self.features.transform(utterances, rows)
        return linear_scores(matrix, np.arange(len(rows)), self._table, len(self.acts))

    def scores_in_chunks(self, utterances: Utterances) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Rows and their scores, a few thousand at a time, so that memory stays bounded."""
        order = np.argsort(pd.factorize(utterances.dialogue)[0], kind="stable")
        reach = self.features.history_needed
        for start in range(0, len(order), _CHUNK_ROWS):
            rows = order[start : start + _CHUNK_ROWS]
            lead = min(start, reach)
            with_context = utterances.take(order[start - lead : start + len(rows) + reach])
            yield rows, self.scores(with_context, lead + np.arange(len(rows)))

    def best(self, scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """Each row's likeliest act, and its probability."""
        return self.acts[scores.argmax(axis=1)], self.calibration.probabilities(scores).max(axis=1)

    def predict(self, utterances: Utterances) -> tuple[np.ndarray, np.ndarray]:
        acts, confidence = np.empty(len(utterances), self.acts.dtype), np.empty(len(utterances))
        for rows, scores in self.scores_in_chunks(utterances):
            acts[rows], confidence[rows] = self.best(scores)
        return acts, confidence
