"""Asking for the rows that teach the most about the others.

The scores are modelled as a Gaussian process with the features' linear kernel. A label for row
`c` then cuts the variance at row `t` by cov(c, t)² / (var(c) + noise). The gain of `c` is the sum
of those cuts over the close calls, each weighted by how far both rows doubt the same acts.
"""

import numpy as np
from scipy import linalg

from activedac.active.strategies.query import Query
from activedac.active.strategies.shortlist import lowest
from activedac.active.strategies.similarity import inner_products
from activedac.runtime import one_thread
from activedac.svm.compiler import kernel

# These were chosen on validation dialogues. They also bound every matrix, whatever the pool's size.
MOST_LABELS = 4000
_ROWS_AT_A_TIME = 100
_CANDIDATES_PER_ROW, _FEWEST_CANDIDATES, _MOST_CANDIDATES = 20, 200, 750
_CLOSEST_SHARE, _DRAWN_PER_CANDIDATE = 0.25, 5
_RANDOM_ROWS = 120
_RANK = 250
_NOISE = 0.4  # as a share of a row's prior variance
# This share of a batch explores up to this many labels, and less and less after that.
_EXPLORING_SHARE, _EXPLORING_LABELS = 0.1, 200


def impact(query: Query) -> np.ndarray:
    """Close calls that resemble many others, and a few rows that stand for unlabelled groups.

    Past `MOST_LABELS` this no longer pays for its time, and the closest calls are taken.
    """
    labelled = query.history.labelled()[0]
    wanted = min(query.size, MOST_LABELS - len(labelled))
    if wanted <= 0:
        return query.close_calls(query.size)
    considered = int(np.clip(_CANDIDATES_PER_ROW * wanted, _FEWEST_CANDIDATES, _MOST_CANDIDATES))
    closest = query.close_calls(considered + query.size)
    chosen = np.empty(0, dtype=np.intp)
    with one_thread():
        for done in range(0, wanted, _ROWS_AT_A_TIME):
            sample = _without(query.sample(_RANDOM_ROWS + done), chosen)[:_RANDOM_ROWS]
            others = _candidates(query, closest, np.r_[chosen, sample], considered)
            count = min(_ROWS_AT_A_TIME, wanted - done)
            chosen = np.r_[chosen, _best(query, np.r_[labelled, chosen], sample, others, count)]
    return np.r_[chosen, _without(closest, chosen)][: query.size]


def _candidates(query: Query, closest: np.ndarray, taken: np.ndarray, count: int) -> np.ndarray:
    """Some of the `closest` calls, then the closest in a random draw.

    In a large pool the very closest calls are much alike, so they leave too little choice.
    """
    first = _without(closest, taken)[: int(_CLOSEST_SHARE * count)]
    wanted = count - len(first)
    drawn = _without(query.sample(_DRAWN_PER_CANDIDATE * wanted), np.r_[taken, first])
    return np.r_[first, lowest(drawn, query.margins(drawn), wanted)]


def _without(rows: np.ndarray, unwanted: np.ndarray) -> np.ndarray:
    return np.setdiff1d(rows, unwanted, assume_unique=True)


def _best(
    query: Query, known: np.ndarray, sample: np.ndarray, close: np.ndarray, count: int
) -> np.ndarray:
    """The `count` rows with the most gain, among a random `sample` and the `close` calls."""
    rows = np.r_[sample, close]
    covariance, noise = _posterior(query, known, rows)
    # The model may be sure of the rows of an act that it has never seen. So a few rows are chosen
    # from the random sample alone, with no regard to the scores.
    share = _EXPLORING_SHARE * min(1, _EXPLORING_LABELS / max(len(known), 1))
    exploring = int(share * count + query.rng.random())
    of_sample = covariance[: len(sample), : len(sample)].copy()
    first = _choose_greedily(of_sample, np.ones_like(of_sample), noise, exploring, rows[:0])
    probabilities = query.probabilities(rows).astype(np.float32)
    doubts = probabilities * (1 - probabilities)
    return rows[_choose_greedily(covariance, doubts @ doubts.T, noise, count, first)]


def _posterior(query: Query, known: np.ndarray, rows: np.ndarray) -> tuple[np.ndarray, float]:
    """The covariance of `rows` once the `known` rows have labels, and the noise of a label.

    At most `_RANK` of the known rows stand for all of them, each with less noise in proportion.
    """
    rank = min(_RANK, len(known))
    kept = query.rng.choice(known, rank, replace=False)
    prior = inner_products(query.model.learner, np.r_[kept, rows])
    prior += 1  # the intercept
    noise = _NOISE * float(prior.diagonal().mean())
    of_kept = prior[:rank, :rank] + noise * rank / max(len(known), 1) * np.eye(
        rank, dtype=np.float32
    )
    factor = linalg.cholesky(of_kept, lower=True, check_finite=False)
    explained = linalg.solve_triangular(factor, prior[:rank, rank:], lower=True, check_finite=False)
    covariance = explained.T @ explained
    return np.subtract(prior[rank:, rank:], covariance, out=covariance), noise


@kernel(nogil=True, fastmath=True)
def _choose_greedily(
    covariance: np.ndarray, relevance: np.ndarray, noise: float, count: int, first: np.ndarray
) -> np.ndarray:
    """`first`, then one by one the row with the most gain. This overwrites `covariance`.

    Each choice takes an outer product from the covariance. Gains seldom rise, so a row is brought
    up to date only when its last known gain is the highest.
    """
    size = len(covariance)
    chosen = np.empty(count, dtype=np.intp)
    factors = np.empty((count, size), dtype=np.float32)
    gains, updated_at = np.full(size, 1e30), np.full(size, -1)
    for step in range(count):
        while True:
            row = first[step] if step < len(first) else gains.argmax()
            if updated_at[row] == step:
                break
            own = covariance[row]
            for earlier in range(max(updated_at[row], 0), step):
                factor = factors[earlier, row]
                for other in range(size):
                    own[other] -= factor * factors[earlier, other]
            total = -relevance[row, row] * own[row] * own[row]
            for other in range(size):
                total += relevance[row, other] * own[other] * own[other]
            gains[row], updated_at[row] = total / (own[row] + noise), step
        chosen[step], gains[row] = row, -1e30
        scale = np.float32(1 / np.sqrt(covariance[row, row] + noise))
        for other in range(size):
            factors[step, other] = scale * covariance[row, other]
    return chosen
