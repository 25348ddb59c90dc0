"""Learning how much each block of features counts, and the SVM's C, from the labels.

The acts are modelled as a Gaussian process whose kernel is a weighted sum of the blocks' linear
kernels, plus noise. The weights maximise its marginal likelihood (Rasmussen and Williams 2006,
section 5.4.1) under a prior that favours the weights which suit conversational acts.
"""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np
from scipy import sparse
from threadpoolctl import threadpool_limits


class _Prior(NamedTuple):
    """A weight is log-normal around `weight`. Below a share of `least_share` it becomes 0."""

    weight: float = 1.0
    spread: float = 2.0
    least_share: float = 0.01


_PRIORS = {
    "cues": _Prior(spread=0.7, least_share=0),
    "embedding": _Prior(spread=0.7, least_share=0),
    "roles": _Prior(spread=1.0),
    "numeric": _Prior(weight=2.0),
    "words": _Prior(least_share=0.1),
    "characters": _Prior(least_share=0.1),
}
# The noise as a share of the acts' variance. Repeated rows would drive it to 0.
_USUAL_NOISE, _NOISE_SPREAD, _LEAST_NOISE = 0.5, 1.0, 0.05
# The blocks are scaled to this total variance, at which `USUAL_COST` suits the usual noise.
_TOTAL_VARIANCE = 4.5
USUAL_COST, _MOST_COST = 0.15, 0.5

FEWEST_LABELS, _LABELS_TO_DROP, _MOST_LABELS = 20, 80, 1280
# The likelihood takes cubic time, so it is summed over a few small groups of labels.
_GROUP_SIZE, _MOST_GROUPS = 250, 2
_STEPS = 15


@dataclass(frozen=True)
class BlockWeights:
    """By block, the factor on its columns and its share of the weighted variance; and C."""

    scales: Mapping[str, float] = field(default_factory=dict)
    shares: Mapping[str, float] = field(default_factory=dict)
    cost: float = USUAL_COST


def weighting_sample(rows: np.ndarray) -> np.ndarray:
    """The positions in `rows` of the labels that the weights are learned from.

    In a loop these are among the first 20, 40, 80 and so on, so that the weights change only when
    the labels double, and depend on nothing but the labels. Rows in ascending order come from a
    file, which may be sorted by act, so all of them can be drawn.
    """
    count = len(rows)
    if count >= FEWEST_LABELS and (np.diff(rows[:_MOST_LABELS]) < 0).any():
        count = min(FEWEST_LABELS << int(np.log2(count / FEWEST_LABELS)), _MOST_LABELS)
    size = _GROUP_SIZE * _MOST_GROUPS
    return (
        np.arange(count) if count <= size else np.random.default_rng(0).choice(count, size, False)
    )


def learn_block_weights(
    matrix: sparse.csr_matrix, classes: np.ndarray, blocks: Mapping[str, slice]
) -> BlockWeights:
    """The weights for `blocks`, given that row `i` of `matrix` has the act `classes[i]`."""
    priors = [_PRIORS.get(name, _Prior()) for name in blocks]
    groups = np.array_split(np.arange(len(classes)), -(-len(classes) // _GROUP_SIZE))
    # BLAS rounds differently with more threads, which would change later batches.
    with threadpool_limits(1, user_api="blas"):
        kernels = [_centred_kernels(matrix[group], blocks) for group in groups]
        variances = sum(np.einsum("bii->b", kernel) for kernel in kernels) / len(classes)
        if variances.sum() < 1e-6:
            return BlockWeights()
        targets = [_centred_targets(classes[group]) for group in groups]
        weights, noise = _most_probable(kernels, targets, priors, variances)
    shares = weights * variances / (weights @ variances)
    if len(classes) >= _LABELS_TO_DROP:
        weights[shares < [prior.least_share for prior in priors]] = 0
    weights /= weights @ variances
    # Less regularisation pays when labels are few, and when the blocks explain them well.
    scarcity = _GROUP_SIZE * _MOST_GROUPS / len(classes)
    cost = np.clip(USUAL_COST * np.sqrt(scarcity * _USUAL_NOISE / noise), USUAL_COST, _MOST_COST)
    return BlockWeights(
        dict(zip(blocks, np.sqrt(_TOTAL_VARIANCE * weights).tolist(), strict=True)),
        dict(zip(blocks, (weights * variances).tolist(), strict=True)),
        float(cost),
    )


def describe_shares(shares: Mapping[str, float]) -> str:
    """A line that says which blocks mattered, or "" if no weights were learned."""
    ranked = sorted(shares.items(), key=lambda item: -item[1])
    parts = [f"{name} {share:.0%}" for name, share in ranked if share >= 0.005]
    return f"Feature blocks by weight: {', '.join(parts)}." if parts else ""


def _centred_kernels(matrix: sparse.csr_matrix, blocks: Mapping[str, slice]) -> np.ndarray:
    """Blocks by rows by rows: inner products within each block, around the rows' mean."""
    kernels = np.empty((len(blocks), matrix.shape[0], matrix.shape[0]))
    for kernel, columns in zip(kernels, blocks.values(), strict=True):
        block = matrix[:, columns]
        if 4 * block.nnz > block.shape[0] * block.shape[1]:
            values = block.toarray()
            kernel[:] = values @ values.T
        else:
            kernel[:] = (block @ block.T).toarray()
    kernels -= kernels.mean(axis=1, keepdims=True)
    kernels -= kernels.mean(axis=2, keepdims=True)
    return kernels


def _centred_targets(classes: np.ndarray) -> np.ndarray:
    """One-hot acts, centred and scaled to a total variance of 1."""
    # Columns are in order of first use, so that the numbering of the acts changes nothing.
    firsts = np.sort(np.unique(classes, return_index=True)[1])
    targets = (classes[:, None] == classes[firsts]).astype(float)
    targets -= targets.mean(axis=0)
    return targets / np.sqrt(max(targets.var(axis=0).sum(), 1e-9))


def _most_probable(
    kernels: list[np.ndarray],
    targets: list[np.ndarray],
    priors: list[_Prior],
    variances: np.ndarray,
) -> tuple[np.ndarray, float]:
    """The blocks' weights, up to a common factor, and the noise."""
    from scipy.optimize import minimize

    usual = np.array([prior.weight for prior in priors])
    usual *= (1 - _USUAL_NOISE) / (usual @ variances)
    spreads = np.array([*(prior.spread for prior in priors), _NOISE_SPREAD])
    centre = np.log([*usual, _USUAL_NOISE])

    def unpack(logs: np.ndarray) -> np.ndarray:
        """The last parameter is a free factor on all blocks, so only ratios have priors."""
        return np.exp(centre + logs[:-1] + np.append(np.full(len(priors), logs[-1]), 0))

    def loss(logs: np.ndarray) -> tuple[float, np.ndarray]:
        weights = unpack(logs)
        fits = [_misfit(weights, *group) for group in zip(kernels, targets, strict=True)]
        slopes = sum(slope for _, slope in fits) * weights
        value = sum(misfit for misfit, _ in fits) + np.square(logs[:-1] / spreads).sum() / 2
        return value, np.append(slopes + logs[:-1] / spreads**2, slopes[:-1].sum())

    bounds = [(-8.0, 8.0)] * len(priors) + [(np.log(_LEAST_NOISE / _USUAL_NOISE), 2), (-8, 2)]
    start, options = np.zeros(len(bounds)), {"maxiter": _STEPS, "ftol": 1e-4}
    found = unpack(minimize(loss, start, jac=True, bounds=bounds, options=options).x)
    return found[:-1], float(found[-1])


def _misfit(
    weights: np.ndarray, kernels: np.ndarray, targets: np.ndarray
) -> tuple[float, np.ndarray]:
    """The negative log marginal likelihood, and its gradient by the blocks' weights and noise."""
    from scipy.linalg import lapack

    rows, acts = targets.shape
    covariance = np.tensordot(weights[:-1], kernels, 1)
    # Centring leaves only noise along the vector of ones, which would reward a small noise.
    covariance += 1 / rows
    covariance.flat[:: rows + 1] += weights[-1]
    factor, failed = lapack.dpotrf(covariance, lower=True)
    if failed:
        return 1e12, np.zeros(len(weights))
    inverse = lapack.dpotri(factor, lower=True)[0]
    inverse += np.tril(inverse, -1).T
    duals = inverse @ targets
    residual = inverse - duals @ duals.T
    value = np.log(factor.diagonal()).sum() + np.sum(duals * targets) / 2
    slopes = np.append(np.tensordot(kernels, residual, 2), residual.trace()) / 2
    # The acts' columns are far from independent, so they count as fewer than they are.
    evidence = np.sqrt(max(acts - 1, 1))
    return evidence * value, evidence * slopes
