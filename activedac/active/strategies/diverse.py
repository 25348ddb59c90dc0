"""Batches that are spread over many kinds of doubt."""

import numpy as np
import pandas as pd

from activedac.active.strategies.query import Query
from activedac.active.strategies.shortlist import lowest
from activedac.svm import margins

_NOISE = 0.1
_REPEAT_PENALTY = 0.02
_RIVALS = 3


def diverse(query: Query) -> np.ndarray:
    """Close calls, drawn with chance, and shared out among the sets of acts in contention.

    The larger the batch beside the labels so far, the less today's margins say about its last
    rows, so the wider it looks and the more it leaves to chance.
    """
    boldness = np.sqrt(query.size / query.learner.counts.sum())
    close = query.lowest(margins, int(np.clip(30 * boldness, 5, 100) * query.size))
    scores = query.scores(close)
    costs = margins(scores) - _NOISE * boldness * query.rng.gumbel(size=len(close))
    best = lowest(np.arange(len(close)), costs, 10 * query.size)
    rivals = np.sort(np.argsort(scores[best], axis=1)[:, -_RIVALS:], axis=1)
    kinds = rivals @ scores.shape[1] ** np.arange(rivals.shape[1])
    repeats = pd.Series(kinds).groupby(kinds).cumcount().to_numpy()
    return lowest(close[best], costs[best] + _REPEAT_PENALTY * np.log1p(repeats), query.size)
