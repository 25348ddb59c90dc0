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

# The noise as a share of the acts' variance. Without a floor, repeated rows would drive it to 0.
USUAL_NOISE, _LEAST_NOISE = 0.5, 0.05
# The standard deviation of the prior on the logarithm of each weight. It steadies few labels.
_SPREAD = 1.5


class Group(NamedTuple):
    """Some labelled rows: their `kernels`, blocks by rows by rows, and `targets`, rows by acts."""

    kernels: np.ndarray
    targets: np.ndarray

    @classmethod
    def of(cls, matrix: sparse.csr_array, classes: np.ndarray, blocks: Iterable[slice]) -> Group:
        """Centre both, and give the targets a total variance of 1.

        `classes` has a number for each row, or is a matrix of 0 and 1, rows by acts.
        """
        kernels = np.array([_inner_products(matrix[:, columns]) for columns in blocks], float)
        kernels -= kernels.mean(axis=1, keepdims=True)
        kernels -= kernels.mean(axis=2, keepdims=True)
        if classes.ndim == 1:  # in order of first use, so that the acts' numbers change nothing
            classes = classes[:, None] == list(dict.fromkeys(classes.tolist()))
        targets = (classes - classes.mean(axis=0))[:, classes.any(axis=0)]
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


def most_probable(groups: list[Group], expected: np.ndarray) -> tuple[np.ndarray, float]:
    """The blocks' weights and the noise.

    Apart from a free common factor, the weights have a log-normal prior around `expected`. The
    noise has one around `USUAL_NOISE`.
    """
    scale = (1 - USUAL_NOISE) / (expected @ block_variances(groups))
    start = np.append(scale * expected, USUAL_NOISE)

    def loss(logs: np.ndarray) -> tuple[float, np.ndarray]:
        weights, shifts = start * np.exp(logs), np.append(logs[:-1] - logs[:-1].mean(), logs[-1])
        values, gradients = zip(*(group.misfit(weights) for group in groups), strict=True)
        value = sum(values) + shifts @ shifts / (2 * _SPREAD**2)
        return value, np.sum(gradients, axis=0) * weights + shifts / _SPREAD**2

    bounds = [(-10, 10)] * len(expected) + [(np.log(_LEAST_NOISE / USUAL_NOISE), 2)]
    best = minimize(loss, np.zeros(len(start)), jac=True, bounds=bounds, options={"ftol": 1e-4})
    found = start * np.exp(best.x)
    return found[:-1], float(found[-1])


def _inner_products(block: sparse.csr_array) -> np.ndarray:
    if 4 * block.nnz < block.shape[0] * block.shape[1]:
        return (block @ block.T).toarray()
    values = block.toarray()
    return values @ values.T
