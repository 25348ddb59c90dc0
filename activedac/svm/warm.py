"""LinearSVC's objective (one against the rest, squared hinge), solved from where it last stood."""

import numpy as np
from scipy import sparse

from activedac.svm.kernels import add_rows, descend
from activedac.svm.lanes import padded_zeros
from activedac.svm.weights import padded, raw

# Old examples revisited for each new one, so that a round's work follows its batch size.
REVISITS = 100
FEWEST_REVISITS = 500
MAX_PASSES = 2000
COLD_TOLERANCE, WARM_TOLERANCE = 0.005, 0.02


class WarmSVM:
    """Dual coordinate descent over rows of one fixed matrix, keeping its duals between fits."""

    def __init__(self, matrix: sparse.csr_matrix) -> None:
        self._matrix = raw(matrix)
        self.weights = padded_zeros(matrix.shape[1] + 1, 1)
        self._duals = padded_zeros(0, 1)
        self._rows = np.empty(0, dtype=np.intp)
        self._classes = np.empty(0, dtype=np.intp)
        self._class_count = 0

    def fit(
        self,
        rows: np.ndarray,
        classes: np.ndarray,
        class_count: int,
        cost: float,
        rng: np.random.Generator,
        tolerance: float | None = None,
    ) -> None:
        """Bring the weights up to date with these examples.

        It stops once the duality gap is a small share of the objective or, after a small change,
        when its revisits are spent. With a `tolerance` for that share, only the gap stops it.
        """
        fresh = self._replace_examples(rows, classes, class_count)
        count = len(rows)

        def visit(order: np.ndarray) -> float:
            examples = (self._rows, self._classes, order, class_count)
            return descend(self._matrix, *examples, cost, self.weights, self._duals)

        allowance = MAX_PASSES * count
        if tolerance is None and 2 * len(fresh) <= count:
            visit(rng.permutation(fresh))
            tolerance = WARM_TOLERANCE
            allowance = max(REVISITS * len(fresh), FEWEST_REVISITS)
            if class_count != self._class_count:
                allowance = max(allowance, 2 * count)
        for spent in range(0, allowance, count):
            order = rng.choice(count, min(allowance - spent, count), replace=False)
            if visit(order) < (tolerance or COLD_TOLERANCE):
                break
        self._class_count = class_count

    def _replace_examples(
        self, rows: np.ndarray, classes: np.ndarray, class_count: int
    ) -> np.ndarray:
        """Keep the duals of examples that are unchanged; return the positions of the others."""
        known = len(self._rows)
        if class_count > self.weights.shape[1]:
            self.weights = padded(self.weights, class_count)
            self._duals = padded(self._duals, class_count)
        if len(rows) > len(self._duals):
            grown = padded_zeros(max(len(rows), 2 * known), self.weights.shape[1])
            grown[:known] = self._duals[:known]
            self._duals = grown
        if np.array_equal(rows[:known], self._rows) and np.array_equal(
            classes[:known], self._classes
        ):
            fresh = np.arange(known, len(rows))
        else:
            _, before, now = np.intersect1d(self._rows, rows, True, return_indices=True)
            same = self._classes[before] == classes[now]
            before, now = before[same], now[same]
            gone = np.delete(np.arange(known), before)
            add_rows(self._matrix, self._rows[gone], self.weights, -self._duals[gone])
            kept = self._duals[before]
            self._duals[:known] = 0
            self._duals[now] = kept
            fresh = np.delete(np.arange(len(rows)), now)
        self._rows, self._classes = rows.astype(np.intp), classes.astype(np.intp)
        return fresh
