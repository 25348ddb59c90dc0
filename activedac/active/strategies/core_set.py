"""Core-set selection by greedy k-centres (Sener and Savarese 2018)."""

import numpy as np

from activedac.active.strategies.query import Query
from activedac.active.strategies.similarity import sketch
from activedac.models.learner import chunks
from activedac.runtime import one_thread

_FEWEST_CANDIDATES, _CANDIDATES_PER_ROW = 2000, 4


def core_set(query: Query) -> np.ndarray:
    """From a random sample, one by one the row that is farthest from all labelled or chosen."""
    rows = query.sample(max(_FEWEST_CANDIDATES, _CANDIDATES_PER_ROW * query.size))
    vectors = sketch(query.model.learner, rows)
    norms = np.square(vectors).sum(axis=1)

    def to_nearest(centres: np.ndarray) -> np.ndarray:
        return norms + (np.square(centres).sum(axis=1) - vectors @ (2 * centres.T)).min(
            axis=1, initial=np.inf
        )

    distances, chosen = np.full(len(rows), np.inf), []
    with one_thread():
        for labelled in chunks(query.history.labelled()[0], 1024):
            distances = np.minimum(distances, to_nearest(sketch(query.model.learner, labelled)))
        for _ in range(query.size):
            chosen.append(farthest := int(distances.argmax()))
            distances = np.minimum(distances, to_nearest(vectors[[farthest]]))
            distances[farthest] = -np.inf
    return rows[chosen]
