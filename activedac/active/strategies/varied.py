"""A seed without near repeats, for a person who starts from no labels."""

import numpy as np
import pandas as pd
import regex

from activedac.active.strategies.query import Query

_CANDIDATES_PER_ROW = 4
_SAMPLE = 4000
_SIMILARITY_PENALTY = 2
_MARKS_AND_SPACES = regex.compile(r"[\p{P}\s]+")


def varied(query: Query) -> np.ndarray:
    """Random rows, with new texts first, passing over rows whose features are much alike."""
    considered = _CANDIDATES_PER_ROW * query.size
    rows = query.sample(max(considered, _SAMPLE))
    repeats = _times_seen(query, rows)
    kept = np.argsort(repeats, kind="stable")[:considered]
    if considered > _SAMPLE:  # comparing every pair would take too long
        return rows[kept[: query.size]]
    rows, vectors = rows[kept], query.features[rows[kept]]
    norms = np.sqrt(np.asarray(vectors.multiply(vectors).sum(axis=1)).ravel()) + 1e-9
    # A row starts with a cost from 0 to 1, in random order. A repeat outweighs any similarity.
    base_costs = np.linspace(0, 1, len(rows)) + (2 + _SIMILARITY_PENALTY) * repeats[kept]
    costs, taken = base_costs.copy(), []
    for _ in range(query.size):
        taken.append(best := int(costs.argmin()))
        cosines = vectors @ vectors[best].toarray().ravel() / (norms * norms[best])
        costs = np.maximum(costs, base_costs + _SIMILARITY_PENALTY * np.maximum(cosines, 0) ** 2)
        costs[best] = np.inf
    return rows[taken]


def _times_seen(query: Query, rows: np.ndarray) -> np.ndarray:
    """How often each row's text was asked or comes earlier in `rows`, but for case and marks."""
    if query.utterances is None:
        return np.zeros(len(rows), dtype=np.intp)
    asked = query.history.asked_rows
    texts = query.texts[np.r_[asked, rows]]
    plain = pd.Series([_MARKS_AND_SPACES.sub("", text.casefold()) for text in texts])
    return plain.groupby(plain).cumcount().to_numpy()[len(asked) :]
