"""Batches whose rows are unlike one another."""

import numpy as np
from numba import njit

from activedac.strategies.query import Query
from activedac.svm import linear_scores, margins, padded

_SKETCH_WIDTH = 48
_CONSIDERED = 8
_LIKENESS_PENALTY = 0.5
_SEED_SAMPLE = 5000


def diverse(query: Query) -> np.ndarray:
    """Close calls, each as unlike those already in the batch as its margin allows."""
    close = query.lowest(margins, _CONSIDERED * query.size)
    gaps = margins(query.scores(close))
    return close[_spread_out(_sketch(query, close), gaps, _LIKENESS_PENALTY, query.size)]


def varied(query: Query) -> np.ndarray:
    """Typical rows of many kinds, for a start with no labels."""
    rows = query.sample(max(_SEED_SAMPLE, query.size))
    chance = query.rng.random(len(rows), dtype=np.float32)
    return rows[_spread_out(_sketch(query, rows), chance, 1.0, query.size)]


def _sketch(query: Query, rows: np.ndarray) -> np.ndarray:
    """Unit vectors whose products are close to the cosines of the rows' features."""
    if "sketch" not in query.warm_start:
        shape = (query.features.shape[1] + 1, _SKETCH_WIDTH)
        signs = np.random.default_rng(0).integers(0, 2, shape, dtype=np.int8) * 2 - 1
        signs[-1] = 0
        query.warm_start["sketch"] = padded(signs)
    sketch = linear_scores(query.features, rows, query.warm_start["sketch"], _SKETCH_WIDTH)
    return sketch / (np.linalg.norm(sketch, axis=1, keepdims=True) + np.float32(1e-9))


@njit(cache=True, fastmath=True, nogil=True)
def _spread_out(vectors: np.ndarray, costs: np.ndarray, penalty: float, count: int) -> np.ndarray:
    """Greedily take the lowest cost plus `penalty` times the likeness to the nearest one taken."""
    taken = np.empty(count, dtype=np.intp)
    totals = costs.astype(np.float32)
    for turn in range(count):
        best = taken[turn] = np.argmin(totals)
        totals[best] = 1e30
        for row in range(len(vectors)):
            likeness = np.float32(0)
            for column in range(_SKETCH_WIDTH):
                likeness += vectors[row, column] * vectors[best, column]
            totals[row] = max(totals[row], costs[row] + penalty * max(likeness, 0) ** 2)
    return taken
