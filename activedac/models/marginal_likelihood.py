"""The weights of several kernels that make a Gaussian process fit the acts best.

The covariance is a weighted sum of the kernels, plus noise. See Rasmussen and Williams 2006,
Gaussian Processes for Machine Learning, equations 5.8 and 5.9.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np
from scipy import sparse
lazy from scipy.linalg import lapack
lazy from scipy.optimize import minimize

# The noise as a share of the acts' variance. Repeated rows would drive it to 0.
USUAL_NOISE, _NOISE_SPREAD, _LEAST_NOISE = 0.5, 1.0, 0.05
_STEPS = 15


class Group(NamedTuple):
    """Some labelled rows: their `kernels`, blocks by rows by rows, and one-hot `targets`."""

    kernels: np.ndarray
    targets: np.ndarray

    @classmethod
    def of(cls, matrix: sparse.csr_array, classes: np.ndarray, blocks: Iterable[slice]) -> Group:
        """Centre both, and give the targets a total variance of 1."""
        kernels = np.array([_inner_products(matrix[:, columns]) for columns in blocks], float)
        kernels -= kernels.mean(axis=1, keepdims=True)
        kernels -= kernels.mean(axis=2, keepdims=True)
        # Columns are in order of first use, so that the numbering of the acts changes nothing.
        firsts = np.sort(np.unique(classes, return_index=True)[1])
        targets = (classes[:, None] == classes[firsts]).astype(float)
        targets -= targets.mean(axis=0)
        return cls(kernels, targets / np.sqrt(max(targets.var(axis=0).sum(), 1e-9)))

    def misfit(self, weights: np.ndarray) -> tuple[float, np.ndarray]:
        """The negative log marginal likelihood and its gradient. The last weight is the noise."""

        rows, acts = self.targets.shape
        # Centring leaves only noise along the vector of ones, which would reward a small noise.
        covariance = np.tensordot(weights[:-1], self.kernels, 1) + 1 / rows
        covariance.flat[:: rows + 1] += weights[-1]
        factor, failed = lapack.dpotrf(covariance, lower=True)
        if failed:  # rounding, under a huge weight
            return 1e12, np.zeros(len(weights))
        inverse = lapack.dpotri(factor, lower=True)[0]
        inverse += np.tril(inverse, -1).T
        duals = inverse @ self.targets
        residual = inverse - duals @ duals.T
        value = np.log(factor.diagonal()).sum() + np.sum(duals * self.targets) / 2
        slopes = np.append(np.tensordot(self.kernels, residual, 2), residual.trace()) / 2
        # The acts' columns are far from independent, so they count as fewer than they are.
        evidence = np.sqrt(max(acts - 1, 1))
        return evidence * value, evidence * slopes


def block_variances(groups: list[Group]) -> np.ndarray:
    """Each block's total variance over the rows."""
    return np.hstack([np.einsum("bii->bi", group.kernels) for group in groups]).mean(axis=1)


def most_probable(
    groups: list[Group], expected: np.ndarray, spreads: np.ndarray
) -> tuple[np.ndarray, float]:
    """The blocks' weights and the noise.

    Apart from a free common factor, each weight has a log-normal prior around `expected`.
    """

    start = np.append(
        expected * (1 - USUAL_NOISE) / (expected @ block_variances(groups)), USUAL_NOISE
    )
    spreads = np.append(spreads, _NOISE_SPREAD)
    is_block = np.arange(len(start)) < len(expected)

    def weights_at(logs: np.ndarray) -> np.ndarray:
        own, common = logs[:-1], logs[-1]
        return start * np.exp(own + common * is_block)

    def loss(logs: np.ndarray) -> tuple[float, np.ndarray]:
        weights, own = weights_at(logs), logs[:-1]
        values, gradients = zip(*(group.misfit(weights) for group in groups), strict=True)
        slopes = np.sum(gradients, axis=0) * weights
        value = sum(values) + np.square(own / spreads).sum() / 2
        return value, np.append(slopes + own / spreads**2, slopes @ is_block)

    bounds = [(-8.0, 8.0)] * len(expected) + [(np.log(_LEAST_NOISE / USUAL_NOISE), 2), (-8, 2)]
    options = {"maxiter": _STEPS, "ftol": 1e-4}
    best = minimize(loss, np.zeros(len(bounds)), jac=True, bounds=bounds, options=options)
    found = weights_at(best.x)
    return found[:-1], float(found[-1])


def _inner_products(block: sparse.csr_array) -> np.ndarray:
    if 4 * block.nnz < block.shape[0] * block.shape[1]:
        return (block @ block.T).toarray()
    values = block.toarray()
    return values @ values.T
