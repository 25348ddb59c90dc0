"""A classifier over the rows of one fixed matrix, refitted as the labels change."""

import warnings
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from scipy import sparse

from activedac.errors import UserError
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
        self.fitted_estimator: Any = None
        self._columns = np.zeros(0, dtype=np.intp)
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
        cost = self.settings.cost or default_cost(self.settings.features, len(rows))
        self.fitted_estimator = None
        if not self.can_discriminate:
            self.weights = padded(np.zeros((self.matrix.shape[1] + 1, 0)), len(acts))
        elif self._svm:
            self._svm.fit(rows, classes, len(acts), cost, rng, tolerance)
            self.weights = self._svm.weights
        else:
            self._fit_estimator(rows, classes, cost, int(rng.integers(2**31)))
        return self

    def _fit_estimator(self, rows: np.ndarray, classes: np.ndarray, cost: float, seed: int) -> None:
        from sklearn.base import clone
        from sklearn.exceptions import ConvergenceWarning
        from sklearn.svm import LinearSVC

        estimator = (
            LinearSVC(C=cost, dual=True) if self.estimator is None else clone(self.estimator)
        )
        unseeded = [
            name
            for name, value in estimator.get_params().items()
            if name.endswith("random_state") and value is None
        ]
        estimator.set_params(**dict.fromkeys(unseeded, seed))
        # Classes are numbered by name, so the order in which answers came changes nothing.
        by_name = np.argsort(self.acts)
        self._columns = by_name[self.counts[by_name] > 0]
        numbers = np.zeros(len(self.acts), dtype=np.intp)
        numbers[self._columns] = np.arange(len(self._columns))
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)
            warnings.filterwarnings("ignore", "The number of unique classes")
            try:
                estimator.fit(self.matrix[rows], numbers[classes])
            except (TypeError, ValueError) as error:
                cause = str(error).splitlines()[0]
                raise UserError(
                    f"{type(estimator).__name__} can't learn from these features, which are "
                    f"sparse and can be negative: {cause}"
                ) from error
        if self.estimator is None:
            self.weights = padded(
                self._by_act(np.vstack([estimator.coef_.T, estimator.intercept_]))
            )
        else:
            self.fitted_estimator = estimator

    def _by_act(self, values: np.ndarray) -> np.ndarray:
        """Move an estimator's columns to those of `acts`. Of two classes it may give only one."""
        values = values.reshape(len(values), -1)
        table = np.zeros((len(values), len(self.acts)), dtype=np.float32)
        table[:, self._columns] = np.hstack([-values, values]) if values.shape[1] == 1 else values
        return table

    def scores(self, rows: np.ndarray, matrix: sparse.csr_matrix | None = None) -> np.ndarray:
        """Decision values, rows by acts, for rows of the pool or of another `matrix`."""
        matrix = self.matrix if matrix is None else matrix
        estimator = self.fitted_estimator
        if estimator is None:
            scores = linear_scores(matrix, rows, self.weights, len(self.acts))
        else:
            scores = self._by_act(_estimator_scores(estimator, matrix[rows]))
        if not self.counts.all():
            scores[:, self.counts == 0] = ABSENT
        return scores

    def to_probabilities(self, scores: np.ndarray) -> np.ndarray:
        """Rough probabilities, good for ranking rows. They are not calibrated."""
        if hasattr(self.fitted_estimator, "predict_proba"):
            return np.maximum(scores, 0)
        odds = np.exp((scores - scores.max(axis=1, keepdims=True)) * _SOFTMAX_SCALE)
        return odds / odds.sum(axis=1, keepdims=True)

    def predict(self, rows: np.ndarray, matrix: sparse.csr_matrix | None = None) -> np.ndarray:
        """The position in `acts` of each row's likeliest act."""
        return np.concatenate([best_classes(self.scores(c, matrix)) for c in chunks(rows)])


def _estimator_scores(estimator: Any, matrix: sparse.csr_matrix) -> np.ndarray:
    for method in ("predict_proba", "decision_function"):
        if hasattr(estimator, method):
            return getattr(estimator, method)(matrix)
    return np.equal.outer(estimator.predict(matrix), estimator.classes_).astype(np.float32)


def chunks(rows: np.ndarray, size: int = 4096) -> list[np.ndarray]:
    """Pieces whose scores fit in the processor's cache, however large the pool."""
    return [rows[start : start + size] for start in range(0, max(len(rows), 1), size)]
