"""Finding the rows with the lowest measure without rescoring the whole pool every round."""

from collections.abc import Callable

import numpy as np

Measure = Callable[[np.ndarray], np.ndarray]

# Chosen on validation dialogues. The list holds this many rows for each place in the batch.
_ROWS_PER_PLACE, _SHORTEST = 5, 300
# A batch that adds a tenth to the labels brings 3% of the pool in for a new look,
_POOL_SHARE = 0.3
# but no fewer and no more than these multiples of the list's length.
_FRESH_ROWS = (3, 20)


def lowest(rows: np.ndarray, values: np.ndarray, count: int) -> np.ndarray:
    """The `count` rows with the lowest values, lowest first. Ties keep their order."""
    if count < len(rows):
        kept = values <= np.partition(values, count - 1)[count - 1]
        rows, values = rows[kept], values[kept]
    return rows[np.argsort(values, kind="stable")[:count]]


class Shortlist:
    """Keeps the best rows so far. Each round, they compete with the next slice of the pool."""

    def __init__(self) -> None:
        self._rows: np.ndarray | None = None
        self._round = 0

    def best(
        self, is_asked: np.ndarray, labels: int, size: int, count: int, measure: Measure
    ) -> np.ndarray:
        """`count` unasked rows with a low measure, lowest first, for a batch of `size`.

        The first call looks at the whole pool. Later slices shrink as the `labels` grow, since a
        batch then changes the model less.
        """
        length, pool = max(_ROWS_PER_PLACE * size, 3 * count, _SHORTEST), len(is_asked)
        rows = np.empty(0, dtype=np.intp)
        if self._rows is not None:
            fresh = np.clip(_POOL_SHARE * pool * size / labels, *np.multiply(_FRESH_ROWS, length))
            stride, self._round = max(1, pool // int(fresh)), self._round + 1
            rows = np.union1d(self._rows, np.arange(self._round % stride, pool, stride))
            rows = rows[~is_asked[rows]]
        if len(rows) < length:
            rows = np.flatnonzero(~is_asked)
        self._rows = lowest(rows, measure(rows), length)
        return self._rows[:count]
