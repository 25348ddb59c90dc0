"""Looking for the acts that have few labels."""

import numpy as np

from activedac.active.strategies.query import Query

_RARITY_BONUS = 0.025


def rare(query: Query) -> np.ndarray:
    """Rows on which an act with few labels comes close to winning, or only just wins."""
    handicaps = (_RARITY_BONUS * np.log(np.maximum(query.model.counts, 1))).astype(np.float32)

    def handicapped_gap(scores: np.ndarray) -> np.ndarray:
        top = np.partition(scores, -2, axis=1)[:, -2:]
        gaps = np.maximum(top[:, 1:] - scores, top[:, 1:] - top[:, :1])
        return (gaps + handicaps).min(axis=1)

    return query.lowest(handicapped_gap, shortlist="rare")
