"""How much each block of features counts, and the SVM's C, learned from the labels so far."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import lru_cache
from typing import NamedTuple

import numpy as np
from scipy import sparse

from activedac.models.marginal_likelihood import USUAL_NOISE, Group, block_variances, most_probable
from activedac.runtime import one_thread


class _Prior(NamedTuple):
    """What is expected of a block's weight, which multiplies the squares of its columns.

    The weight is log-normal around `weight`. What is learned is then multiplied by `boost`, and
    becomes 0 if its share is under `least_share`. Where the acts depend on content, it is
    multiplied by `content_boost` too.
    """

    weight: float = 1.0
    spread: float = 2.0
    boost: float = 1.0
    content_boost: float = 1.0
    least_share: float = 0.01


# Chosen on validation dialogues. A block that is not listed gets the defaults above. The boosts are
# there because the likelihood gives dense blocks less weight than is best for accuracy.
_PRIORS = {
    "cues": _Prior(spread=0.7, least_share=0),
    "embedding": _Prior(spread=0.7, least_share=0),
    "roles": _Prior(spread=1.0, boost=1.5, least_share=0.06),
    "numeric": _Prior(weight=3.0, content_boost=8.0),
    "encoder": _Prior(weight=0.7, boost=1.2, content_boost=8.0),
    "words": _Prior(least_share=0.1),
    "characters": _Prior(least_share=0.1),
}
_CONTENT_BLOCKS = ("words", "characters")
_SPARSE_BLOCKS, _LEAST_EMBEDDING = ("cues", *_CONTENT_BLOCKS), 0.25
# The blocks are scaled to this total variance, for which the range of C was chosen.
_TOTAL_VARIANCE = 4.5
USUAL_COST, _MOST_COST = 0.15, 0.5

_STAGES = (20, 40, 80, 160, 320, 640, 1280)
_LABELS_TO_DROP_A_BLOCK = 80
# The likelihood takes cubic time, so it is summed over two small groups of labels.
_GROUP_SIZE, _SAMPLE_SIZE = 250, 500


@dataclass(frozen=True)
class BlockWeights:
    """What was learned; the defaults leave a matrix as it is.

    Attributes
    ----------
    scales : dict of str to float
        The factor on each block's columns.
    shares : dict of str to float
        Each block's share of the variance after that.
    cost : float
        The SVM's C.
    expected : dict of str to float
        Where the next stage's prior starts, for a block that has earned more than its usual weight.
    """

    scales: Mapping[str, float] = field(default_factory=dict)
    shares: Mapping[str, float] = field(default_factory=dict)
    cost: float = USUAL_COST
    expected: Mapping[str, float] = field(default_factory=dict)


class BlockWeigher:
    """Learns the weights of the `blocks` of `matrix` in stages, as the labels double.

    A stage sees the first 20, 40, ... 1,280 labels, and starts from the stage before it: the hard
    rows that a strategy chooses can hide what the easier ones showed. The result depends on the
    labels alone, and past stages are remembered only to save time.
    """

    def __init__(self, matrix: sparse.csr_array, blocks: Mapping[str, slice]) -> None:
        self._matrix, self._blocks = matrix, blocks
        self._stages: dict[bytes, BlockWeights] = {}

    def weigh(self, rows: np.ndarray, classes: np.ndarray) -> BlockWeights:
        """The weights, given that `rows` were labelled in this order with `classes`."""
        sizes = [size for size in _STAGES if size <= len(rows)]
        if sizes and (np.diff(rows[: sizes[-1]]) > 0).all():
            sizes = [len(rows)]  # these come from a file, which may be sorted by act
        known, self._stages = self._stages, {}
        found, seen = _UNWEIGHTED, b""
        for size in sizes:
            sample = _sample(size)
            seen += rows[sample].tobytes() + classes[sample].tobytes()
            found = known.get(seen) or self._learn(rows[sample], classes[sample], found)
            self._stages[seen] = found
        return found

    def _learn(self, rows: np.ndarray, classes: np.ndarray, earlier: BlockWeights) -> BlockWeights:
        names = list(self._blocks)
        priors = np.array([_PRIORS.get(name, _Prior()) for name in names])
        usual, spreads, boosts, content_boosts, least_shares = priors.T
        expected = np.maximum(usual, [earlier.expected.get(name, 0) for name in names])
        parts = np.array_split(np.arange(len(rows)), -(-len(rows) // _GROUP_SIZE))
        with one_thread():
            columns = self._blocks.values()
            groups = [Group.of(self._matrix[rows[at]], classes[at], columns) for at in parts]
            variances = block_variances(groups)
            if variances.sum() < 1e-6 or not np.ptp(classes):
                return earlier
            weights, noise = most_probable(groups, expected, spreads)
        # Only blocks with a wide prior carry their weight on, measured against the first block's.
        earned = np.where(spreads < _Prior().spread, usual, weights / weights[0])
        content = _reliance_on_content(names, weights * variances)
        weights *= boosts
        _keep_the_embedding(names, weights, variances)
        if len(rows) >= _LABELS_TO_DROP_A_BLOCK:
            weights[weights * variances < least_shares * (weights @ variances)] = 0
        weights *= 1 + content * (content_boosts - 1)
        weights /= weights @ variances
        # Less regularisation pays with few labels, well explained labels, and acts about content.
        cost = USUAL_COST * np.sqrt(_SAMPLE_SIZE / len(rows) * USUAL_NOISE / noise) * (1 + content)
        scales, shares, carried = (
            dict(zip(names, values.tolist(), strict=True))
            for values in (np.sqrt(_TOTAL_VARIANCE * weights), weights * variances, earned)
        )
        return BlockWeights(scales, shares, float(np.clip(cost, USUAL_COST, _MOST_COST)), carried)


_UNWEIGHTED = BlockWeights()


def _reliance_on_content(names: list[str], shares: np.ndarray) -> float:
    """Near 1 for intents and near 0 for conversational acts, by which sparse blocks count."""
    content, total = (shares @ np.isin(names, kind) for kind in (_CONTENT_BLOCKS, _SPARSE_BLOCKS))
    return float(content / total) ** 3 if total else 0.0


def _keep_the_embedding(names: list[str], weights: np.ndarray, variances: np.ndarray) -> None:
    """Raise its weight to a set fraction of the sparse blocks', whose rare words it links."""
    if "embedding" in names and variances[place := names.index("embedding")] > 1e-3:
        least = _LEAST_EMBEDDING * (weights * variances) @ np.isin(names, _SPARSE_BLOCKS)
        weights[place] = max(weights[place], least / variances[place])


@lru_cache(maxsize=16)
def _sample(size: int) -> np.ndarray:
    return np.random.default_rng(0).choice(size, min(size, _SAMPLE_SIZE), replace=False)


def describe_shares(shares: Mapping[str, float]) -> str:
    """A line that says which blocks mattered, or "" if no weights were learned."""
    ranked = sorted(shares.items(), key=lambda item: -item[1])
    parts = [f"{name} {share:.0%}" for name, share in ranked if share >= 0.005]
    return f"Feature blocks by weight: {', '.join(parts)}." if parts else ""
