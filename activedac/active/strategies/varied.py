"""A seed without near repeats, for a person who starts from no labels."""

import numpy as np

from activedac.active.strategies.query import Query

_CONSIDERED = 4
_MOST_CONSIDERED = 4000


def varied(query: Query) -> np.ndarray:
    """Random rows, passing over those that are much like one already taken."""
    if _CONSIDERED * query.size > _MOST_CONSIDERED:
        return query.sample(query.size)
    rows = query.sample(_CONSIDERED * query.size)
    vectors = query.features[rows]
    lengths = np.sqrt(np.asarray(vectors.multiply(vectors).sum(axis=1)).ravel()) + 1e-9
    # Rows come in random order, and a row's place in it is the cost that likeness adds to.
    places = np.linspace(0, 1, len(rows))
    costs, taken = places.copy(), []
    for _ in range(query.size):
        taken.append(best := int(costs.argmin()))
        likeness = vectors @ vectors[best].toarray().ravel() / (lengths * lengths[best])
        costs = np.maximum(costs, places + 2 * np.maximum(likeness, 0) ** 2)
        costs[best] = np.inf
    return rows[taken]
