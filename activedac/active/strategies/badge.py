"""BADGE: k-means++ seeding on the gradients that labels would give (Ash et al. 2020)."""

import numpy as np

from activedac.active.strategies.query import Query
from activedac.active.strategies.similarity import sketch
from activedac.runtime import one_thread

_FEWEST_CANDIDATES, _CANDIDATES_PER_ROW = 5000, 4
_TINY = 1e-12


def badge(query: Query) -> np.ndarray:
    """From a random sample, rows whose gradients are long and far apart.

    If a row had its predicted act, its gradient would be the outer product of its errors and its
    features. The inner product of two such is that of the errors times that of the features, so
    no gradient is ever built.
    """
    rows = query.sample(max(_FEWEST_CANDIDATES, _CANDIDATES_PER_ROW * query.size))
    vectors, errors = sketch(query.model.learner, rows), query.probabilities(rows)
    errors[np.arange(len(rows)), errors.argmax(axis=1)] -= 1
    norms = np.square(errors).sum(axis=1) * np.square(vectors).sum(axis=1)
    distances, chosen = np.full(len(rows), np.inf), [int(norms.argmax())]
    with one_thread():
        while len(chosen) < query.size:
            last = chosen[-1]
            products = (errors @ errors[last]) * (vectors @ vectors[last])
            # A copy of a chosen row keeps a tiny chance, in case nothing else is left.
            distances = np.minimum(distances, np.maximum(norms + norms[last] - 2 * products, _TINY))
            distances[last] = 0
            chosen.append(int(query.rng.choice(len(rows), p=distances / distances.sum())))
    return rows[chosen]
