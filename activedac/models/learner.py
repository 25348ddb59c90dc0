"""A classifier over the rows of one fixed matrix, refitted as the labels change."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from scipy import sparse
lazy from sklearn.svm import LinearSVC

from activedac.errors import UserError
from activedac.models.block_weights import USUAL_COST, BlockWeigher, BlockWeights
from activedac.models.calibration import LOGITS_PER_SCORE
from activedac.models.external import ExternalClassifier
from activedac.models.labels import Labels
from activedac.models.settings import ModelSettings
from activedac.svm import WarmSVM, best_classes, linear_scores, padded

MAX_ACTS = 1000
# The score of an act that has no labelled row just now.
ABSENT = -1e4


def default_cost(features: str, labels: int, learned: float = USUAL_COST) -> float:
    """The SVM's C when the user gives none. Chosen on validation dialogues."""
    if features == "paper":
        return 0.03 if labels <= 30_000 else 0.01
    return learned


def check_act_count(count: int) -> None:
    """Refuse more acts than `MAX_ACTS`."""
    if count > MAX_ACTS:
        raise UserError(
            f"There are {count:,} distinct acts, and the limit is {MAX_ACTS:,}. Check that the "
            "act column holds labels, or name another with `act_column`."
        )


class Learner:
    """A linear SVM, or a clone of `estimator`, on blocks that are weighted to suit the labels.

    Parameters
    ----------
    matrix : CSR matrix
        The pool. It is never copied or changed.
    settings : ModelSettings, optional
    blocks : dict of str to slice, optional
        `DialogueFeatures.block_columns`. Without it, and for the `paper` features, the matrix is
        used as it is.
    estimator : scikit-learn classifier, optional

    Attributes
    ----------
    acts : list of str
        Column `k` of any scores belongs to `acts[k]`.
    counts : ndarray
        The number of labelled rows of each act.
    can_discriminate : bool
        Whether the labels hold two different answers.
    scales : ndarray
        The factor on each column of `matrix`, from its block's weight.
    cost : float
        The C in use.
    weights : ndarray
        The SVM's weights as `linear_scores` takes them. They apply to the unscaled matrix.
    """

    def __init__(
        self,
        matrix: sparse.csr_array,
        settings: ModelSettings | None = None,
        blocks: Mapping[str, slice] | None = None,
        estimator: Any = None,
    ) -> None:
        self.matrix, self.settings = matrix, settings or ModelSettings()
        self.blocks, self.estimator = blocks or {}, estimator
        self.is_warm = self.settings.solver == "warm" and estimator is None
        self.acts: list[str] = []
        self.counts = np.zeros(0, dtype=np.intp)
        self.can_discriminate = False
        self.scales = np.ones(matrix.shape[1], dtype=np.float32)
        self.cost = self.settings.cost or default_cost(self.settings.features, 0)
        self.weights = np.zeros((0, 0), dtype=np.float32)
        self._block_weights = BlockWeights()
        weighs = len(self.blocks) > 1 and self.settings.features != "paper"
        self._weigher = BlockWeigher(matrix, self.blocks) if weighs else None
        self._parent: Learner | None = None
        self._external: ExternalClassifier | None = None
        self._svm = WarmSVM(matrix) if self.is_warm else None

    def untrained(self) -> Learner:
        """A new learner like this one. If this one is fitted, it shares its block weights and C."""
        other = Learner(self.matrix, self.settings, self.blocks, self.estimator)
        other._parent = self if self.acts else None
        return other

    @property
    def block_shares(self) -> dict[str, float]:
        """Each block's share of the weighted variance; empty if no weights were learned."""
        return dict(self._block_weights.shares)

    def fit(self, labels: Labels, rng: np.random.Generator) -> Learner:
        """Learn from these labels, going on from the last fit."""
        rows, classes, weights = labels.rows, labels.classes, labels.weights
        check_act_count(len(labels.acts))
        self.acts = list(labels.acts)
        self.counts, self.can_discriminate = labels.counts, bool((classes != classes[:1]).any())
        counted = slice(None) if weights is None else weights > 0
        self._weigh_blocks(rows[counted], classes[counted])
        self.cost = self.settings.cost or default_cost(
            self.settings.features, len(rows), self._block_weights.cost
        )
        self._external = None
        if not self.can_discriminate:
            self.weights = padded(np.zeros((self.matrix.shape[1] + 1, 0)), len(self.acts))
        elif self._svm:
            self._svm.fit(rows, classes, len(self.acts), self.cost, rng, None, weights, self.scales)
            self.weights = self._svm.weights
        else:
            self._fit_external(rows, classes, int(rng.integers(2**31)), weights)
        return self

    def _weigh_blocks(self, rows: np.ndarray, classes: np.ndarray) -> None:
        if self._parent:
            self._block_weights, self.scales = self._parent._block_weights, self._parent.scales
        elif self._weigher and (found := self._weigher.weigh(rows, classes)) != self._block_weights:
            self._block_weights, self.scales = found, np.ones_like(self.scales)
            for name, scale in found.scales.items():
                self.scales[self.blocks[name]] = scale

    def _fit_external(
        self, rows: np.ndarray, classes: np.ndarray, seed: int, sample_weight: np.ndarray | None
    ) -> None:

        estimator = LinearSVC(C=self.cost, dual=True) if self.estimator is None else self.estimator
        fitted = ExternalClassifier(estimator, self.acts)
        fitted.fit(self._scaled(self.matrix, rows), classes, seed, sample_weight)
        if self.estimator is None:
            self.weights = padded(fitted.linear_weights() * np.append(self.scales, 1)[:, None])
        else:
            self._external = fitted

    def _scaled(self, matrix: sparse.csr_array, rows: np.ndarray) -> sparse.csr_array:
        scaled = matrix[rows]
        scaled.data = scaled.data * self.scales[scaled.indices]
        scaled.eliminate_zeros()
        return scaled

    def scores(self, rows: np.ndarray, matrix: sparse.csr_array | None = None) -> np.ndarray:
        """Decision values, rows by acts, for rows of the pool or of another `matrix`."""
        matrix = self.matrix if matrix is None else matrix
        if self._external is None:
            used = self._svm.used_columns if self._svm else matrix.shape[1]
            scores = linear_scores(matrix, rows, self.weights, len(self.acts), used)
        else:
            scores = self._external.scores(self._scaled(matrix, rows))
        if not self.counts.all():
            scores[:, self.counts == 0] = ABSENT
        return scores

    def to_probabilities(self, scores: np.ndarray) -> np.ndarray:
        """Rough probabilities, good for ranking rows. They are not calibrated."""
        if self._external and self._external.gives_probabilities:
            return np.maximum(scores, 0)
        odds = np.exp((scores - scores.max(axis=1, keepdims=True)) * LOGITS_PER_SCORE)
        return odds / odds.sum(axis=1, keepdims=True)

    def predict(self, rows: np.ndarray, matrix: sparse.csr_array | None = None) -> np.ndarray:
        """The position in `acts` of each row's likeliest act."""
        return np.concatenate([best_classes(self.scores(c, matrix)) for c in chunks(rows)])


def chunks(rows: np.ndarray, size: int = 4096) -> list[np.ndarray]:
    """Pieces whose scores fit in the processor's cache, however large the pool."""
    return [rows[start : start + size] for start in range(0, max(len(rows), 1), size)]
