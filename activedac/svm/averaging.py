"""A running average of the weights over rounds, which takes the jumps out of learning curves."""

import numpy as np

from activedac.svm.kernels import Rows

COMMON_COLUMNS = 4096
_ROWS_COUNTED = 4000


class RunningAverage:
    """Averages the intercepts and the weights of the columns that are commonest in the matrix.

    Noise in those weights moves many predictions at once. The others matter to few rows each, and
    are too many to go through every round. Between fits the table holds the average, and the
    solver's own values are kept here.
    """

    def __init__(self, matrix: Rows, is_used: np.ndarray, weights: np.ndarray) -> None:
        indptr, indices, _ = matrix
        rows = range(0, len(indptr) - 1, 1 + len(indptr) // _ROWS_COUNTED)
        entries = np.concatenate([indices[indptr[row] : indptr[row + 1]] for row in rows])
        columns, counts = np.unique(entries[is_used[entries]], return_counts=True)
        commonest = columns[np.argsort(-counts, kind="stable")[:COMMON_COLUMNS]]
        self._columns = np.r_[np.sort(commonest), len(weights) - 1]
        self._latest = weights[self._columns]
        self._average = self._latest.copy()

    def restore_latest(self, weights: np.ndarray) -> None:
        """Put back the weights that go with the solver's duals."""
        weights[self._columns] = self._latest

    def update(self, weights: np.ndarray, share: float) -> None:
        """Move the average by `share` of the way to `weights`, and write it into them."""
        self._latest = weights[self._columns]
        self._average += np.float32(share) * (self._latest - self._average)
        weights[self._columns] = self._average
