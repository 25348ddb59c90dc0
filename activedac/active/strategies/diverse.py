"""Large batches that don't all ask about the same acts."""

import numpy as np
import pandas as pd

from activedac.active.strategies.query import Query
from activedac.active.strategies.shortlist import lowest

_NOISE = 0.1
_REPEAT_PENALTY = 0.02
_TOP_ACTS = 3


def diverse(query: Query) -> np.ndarray:
    """Small margins plus noise, with a penalty for rows that share their three best acts.

    A batch that is large beside the labels so far will change the model a lot, so today's margins
    say less about it. Such a batch is drawn from more candidates, with more noise.
    """
    relative_size = np.sqrt(query.size / max(len(query.model.labels), query.size))
    close = query.close_calls(int(np.clip(30 * relative_size, 5, 100) * query.size))
    scores = query.scores(close)
    costs = query.margins(close) - _NOISE * relative_size * query.rng.gumbel(size=len(close))
    best = lowest(np.arange(len(close)), costs, 10 * query.size)
    top_acts = np.sort(np.argsort(scores[best], axis=1)[:, -_TOP_ACTS:], axis=1)
    groups = top_acts @ scores.shape[1] ** np.arange(top_acts.shape[1])
    repeats = pd.Series(groups).groupby(groups).cumcount().to_numpy()
    return lowest(close[best], costs[best] + _REPEAT_PENALTY * np.log1p(repeats), query.size)
