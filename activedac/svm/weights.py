"""Scoring sparse rows with a table of weights, whichever solver made it."""

import numpy as np
from scipy import sparse

from activedac.svm.kernels import Rows, score_rows
from activedac.svm.lanes import padded_zeros


def raw(matrix: sparse.csr_matrix) -> Rows:
    """The arrays that kernels take, always of the same types so that each compiles once."""
    return (
        matrix.indptr.astype(np.int32, copy=False),
        matrix.indices.astype(np.int32, copy=False),
        matrix.data.astype(np.float32, copy=False),
    )


def padded(weights: np.ndarray, class_count: int = 0) -> np.ndarray:
    """A copy laid out for the kernels, with room for at least `class_count` classes."""
    table = padded_zeros(len(weights), max(class_count, weights.shape[1]))
    table[:, : weights.shape[1]] = weights
    return table


def linear_scores(
    matrix: sparse.csr_matrix, rows: np.ndarray, weights: np.ndarray, class_count: int
) -> np.ndarray:
    """Decision values, `rows` by classes, from `padded` weights whose last row is the intercept."""
    if matrix.shape[1] + 1 != len(weights):
        raise ValueError(f"{matrix.shape[1]} features, but weights for {len(weights) - 1}")
    return score_rows(raw(matrix), np.ascontiguousarray(rows, np.intp), weights)[:, :class_count]
