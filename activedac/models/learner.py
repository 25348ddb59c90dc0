"""A classifier over the rows of one fixed matrix, refitted as the labels change."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from scipy import sparse

from activedac.errors import UserError
from activedac.models.external import ExternalClassifier
from activedac.models.settings import ModelSettings
from activedac.svm import WarmSVM, best_classes, linear_scores, padded

MAX_ACTS = 1000
# The score of an act that has no labelled row just now.
ABSENT = -1e4
_SOFTMAX_SCALE = np.float32(4)


def default_cost(features: str, labels: int) -> float:
    """The SVM's C when the user gives none. Chosen on validation dialogues."""
    if features == "paper":
        return 0.03 if labels <= 30_000 else 0.01
    return 0.15


def check_act_count(count: int) -> None:
    if count > MAX_ACTS:
        raise UserError(
            f"There are {count:,} distinct acts, and the limit is {MAX_ACTS:,}. Check that the "
            "act column holds labels, or name another with `act_column`."
        )


class Learner:
    """A linear SVM, or a clone of `estimator`. Score column `k` always belongs to `acts[k]`.

    `blocks` gives the columns of each block of features, as `DialogueFeatures.block_columns` does.
    """

    def __init__(
        self,
        matrix: sparse.csr_matrix,
        settings: ModelSettings | None = None,
        blocks: Mapping[str, slice] | None = None,
        estimator: Any = None,
    ) -> None:
        self.matrix, self.settings = matrix, settings or ModelSettings()
        self.blocks, self.estimator = blocks, estimator
        self.is_warm = self.settings.solver == "warm" and estimator is None
        self.acts: list[str] = []
        self.counts = np.zeros(0, dtype=np.intp)  # labelled rows of each act
        self.weights = np.zeros((0, 0), dtype=np.float32)  # as `linear_scores` takes them
        self.scales = np.ones(matrix.shape[1], dtype=np.float32)
        self.cost = self.settings.cost or default_cost(self.settings.features, 0)
        self._external: ExternalClassifier | None = None
        self._svm = WarmSVM(matrix) if self.is_warm else None

    def untrained(self) -> "Learner":
        return Learner(self.matrix, self.settings, self.blocks, self.estimator)

    @property
    def can_discriminate(self) -> bool:
        return bool(np.count_nonzero(self.counts) > 1)

    def fit(
        self,
        rows: np.ndarray,
        classes: np.ndarray,
        acts: Sequence[str],
        rng: np.random.Generator,
        tolerance: float | None = None,
    ) -> "Learner":
        """Learn that `rows[i]` is `acts[classes[i]]`. `tolerance` is the warm solver's."""
        check_act_count(len(acts))
        self.acts = list(acts)
        self.counts = np.bincount(classes, minlength=len(acts))
        self.cost = self.settings.cost or default_cost(self.settings.features, len(rows))
        self._external = None
        if not self.can_discriminate:
            self.weights = padded(np.zeros((self.matrix.shape[1] + 1, 0)), len(acts))
        elif self._svm:
            self._svm.fit(rows, classes, len(acts), self.cost, rng, tolerance)
            self.weights = self._svm.weights
        else:
            self._fit_external(rows, classes, int(rng.integers(2**31)), None)
        return self

    def _fit_external(
        self, rows: np.ndarray, classes: np.ndarray, seed: int, sample_weight: np.ndarray | None
    ) -> None:
        from sklearn.svm import LinearSVC

        estimator = LinearSVC(C=self.cost, dual=True) if self.estimator is None else self.estimator
        fitted = ExternalClassifier(estimator, self.acts)
        fitted.fit(self.matrix[rows], classes, seed, sample_weight)
        if self.estimator is None:
            self.weights = padded(fitted.linear_weights())
        else:
            self._external = fitted

    def scores(self, rows: np.ndarray, matrix: sparse.csr_matrix | None = None) -> np.ndarray:
        """Decision values, rows by acts, for rows of the pool or of another `matrix`."""
        matrix = self.matrix if matrix is None else matrix
        if self._external is None:
            scores = linear_scores(matrix, rows, self.weights, len(self.acts))
        else:
            scores = self._external.scores(matrix[rows])
        if not self.counts.all():
            scores[:, self.counts == 0] = ABSENT
        return scores

    def to_probabilities(self, scores: np.ndarray) -> np.ndarray:
        """Rough probabilities, good for ranking rows. They are not calibrated."""
        if self._external and self._external.gives_probabilities:
            return np.maximum(scores, 0)
        odds = np.exp((scores - scores.max(axis=1, keepdims=True)) * _SOFTMAX_SCALE)
        return odds / odds.sum(axis=1, keepdims=True)

    def predict(self, rows: np.ndarray, matrix: sparse.csr_matrix | None = None) -> np.ndarray:
        """The position in `acts` of each row's likeliest act."""
        return np.concatenate([best_classes(self.scores(c, matrix)) for c in chunks(rows)])


def chunks(rows: np.ndarray, size: int = 4096) -> list[np.ndarray]:
    """Pieces whose scores fit in the processor's cache, however large the pool."""
    return [rows[start : start + size] for start in range(0, max(len(rows), 1), size)]
