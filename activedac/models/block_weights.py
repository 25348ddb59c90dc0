"""How much each block of features counts, and the SVM's C, learned from the labels so far.

docs/features.md says what each constant here is worth, and experiments/constants.py measures it.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field

import numpy as np
from scipy import sparse

from activedac.models.marginal_likelihood import USUAL_NOISE, Group, block_variances, most_probable
from activedac.runtime import one_thread

# Weights are learned again at these numbers of labels. Each change restarts the solver.
_STAGES = (20, 40, 80, 160, 320, 640, 1280)
# The likelihood takes cubic time, so it is summed over a few small groups of labels.
_SAMPLE_SIZE, _GROUP_SIZE = 500, 167
# The blocks are scaled to this total variance, and C is never under the value that suits it.
_TOTAL_VARIANCE, USUAL_COST = 4.5, 0.15

_CONTENT_BLOCKS, _VECTOR_BLOCKS = ("words", "characters"), ("encoder", "numeric")
# Numeric columns are short in the matrix, so they start with more weight than other blocks.
_NUMERIC_PRIOR = 3.0
# A content block with a smaller share adds nothing, and dropping it saves a sixth of the work.
_LEAST_CONTENT_SHARE = 0.1
# The likelihood gives dense blocks less weight than is best for accuracy. So the embedding gets at
# least this fraction of the sparse blocks' variance,
_LEAST_EMBEDDING = 0.25
# and where the acts are about content, as intents are, vectors and C grow by up to these factors.
_VECTOR_BOOST, _COST_BOOST = 8, 2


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
    earned : dict of str to float
        Each block's weight relative to the first block's, before any correction.
    """

    scales: Mapping[str, float] = field(default_factory=dict)
    shares: Mapping[str, float] = field(default_factory=dict)
    cost: float = USUAL_COST
    earned: Mapping[str, float] = field(default_factory=dict)


class BlockWeigher:
    """Learns the weights of the `blocks` of `matrix` from the first 20, 40, ... 1,280 labels.

    The result depends on the labels alone. Past stages are remembered only to save time.
    """

    def __init__(self, matrix: sparse.csr_array, blocks: Mapping[str, slice]) -> None:
        self._matrix, self._blocks = matrix, blocks
        self._stages: dict[bytes, BlockWeights] = {}

    def weigh(self, rows: np.ndarray, classes: np.ndarray) -> BlockWeights:
        """The weights, given that `rows` were labelled in this order with `classes`.

        `classes` has a number for each row, or is a matrix of 0 and 1, rows by acts.
        """
        sizes = [size for size in _STAGES if size <= len(rows)]
        if sizes and (np.diff(rows[: sizes[-1]]) > 0).all():
            sizes = [len(rows)]  # these come from a file, which may be sorted by act
        if self._blocks.keys().isdisjoint(_VECTOR_BLOCKS):
            sizes = sizes[-1:]  # no other block needs the earlier stages
        known, self._stages, found = self._stages, {}, BlockWeights()
        for size in sizes:
            seen = rows[:size].tobytes() + classes[:size].tobytes()
            found = known.get(seen) or self._learn(rows[:size], classes[:size], found)
            self._stages[seen] = found
        return found

    @one_thread()
    def _learn(self, rows: np.ndarray, classes: np.ndarray, earlier: BlockWeights) -> BlockWeights:
        count = min(len(rows), _SAMPLE_SIZE)
        sample = np.random.default_rng(0).choice(len(rows), count, replace=False)
        names, columns = list(self._blocks), self._blocks.values()
        parts = np.array_split(sample, -(-count // _GROUP_SIZE))
        groups = [Group.of(self._matrix[rows[part]], classes[part], columns) for part in parts]
        variances = block_variances(groups)
        if variances.sum() < 1e-6 or (classes[sample] == classes[sample[0]]).all():
            return earlier
        expected = np.array([_expected_weight(name, earlier) for name in names])
        weights, noise = most_probable(groups, expected)
        earned = weights / weights[0]
        content = _correct(weights, variances, names)
        weights /= weights @ variances
        # Less regularisation pays with few labels, and with labels that the features explain well.
        cost = USUAL_COST * np.sqrt(_SAMPLE_SIZE / count * USUAL_NOISE / noise)
        cost *= 1 + content * (_COST_BOOST - 1)
        scales, shares, earned_by_name = (
            dict(zip(names, values.tolist(), strict=True))
            for values in (np.sqrt(_TOTAL_VARIANCE * weights), weights * variances, earned)
        )
        return BlockWeights(scales, shares, max(float(cost), USUAL_COST), earned_by_name)


def _expected_weight(name: str, earlier: BlockWeights) -> float:
    """Vectors that have earned more than the usual weight start the next stage from there.

    If they decide the act, a strategy soon asks only for rows on their boundary. Among those rows
    they seem useless, and would lose their weight.
    """
    usual = _NUMERIC_PRIOR if name == "numeric" else 1.0
    return max(usual, earlier.earned.get(name, 0)) if name in _VECTOR_BLOCKS else usual


def _correct(weights: np.ndarray, variances: np.ndarray, names: list[str]) -> float:
    """Correct `weights` in place. Return how far the acts are about content, from 0 to 1."""
    is_content = np.isin(names, _CONTENT_BLOCKS)
    of_content = (weights * variances) @ is_content
    of_sparse = of_content + (weights * variances) @ np.isin(names, "cues")
    # Cubed, so that it stays near 0 for conversational acts, where words count a little too.
    content = float(of_content / of_sparse) ** 3 if of_content > 0 else 0.0
    if "embedding" in names and variances[place := names.index("embedding")] > 1e-3:
        weights[place] = max(weights[place], _LEAST_EMBEDDING * of_sparse / variances[place])
    weights[is_content & (weights * variances < _LEAST_CONTENT_SHARE * (weights @ variances))] = 0
    weights[np.isin(names, _VECTOR_BLOCKS)] *= 1 + content * (_VECTOR_BOOST - 1)
    return content


def describe_shares(shares: Mapping[str, float]) -> str:
    """A line that says which blocks mattered, or "" if no weights were learned."""
    ranked = sorted(shares.items(), key=lambda item: -item[1])
    parts = [f"{name} {share:.0%}" for name, share in ranked if share >= 0.005]
    return f"Feature blocks by weight: {', '.join(parts)}." if parts else ""
