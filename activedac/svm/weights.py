"""Scoring sparse rows with a table of weights, whichever solver made it."""

from functools import partial

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator

from activedac.svm.kernels import ALL_COLUMNS, Rows, add_rows, score_rows
from activedac.svm.lanes import padded_zeros


def raw(matrix: sparse.csr_array) -> Rows:
    """The arrays that kernels take, always of the same types so that each compiles once."""
    return (
        np.ascontiguousarray(matrix.indptr, np.int32),
        np.ascontiguousarray(matrix.indices, np.int32),
        np.ascontiguousarray(matrix.data, np.float32),
    )


def padded(weights: np.ndarray, class_count: int = 0) -> np.ndarray:
    """A copy laid out for the kernels, with room for at least `class_count` classes."""
    table = padded_zeros(len(weights), max(class_count, weights.shape[1]))
    table[:, : weights.shape[1]] = weights
    return table


def linear_scores(
    matrix: sparse.csr_array,
    rows: np.ndarray,
    weights: np.ndarray,
    class_count: int,
    used_columns: int = ALL_COLUMNS,
) -> np.ndarray:
    """Decision values, `rows` by classes, from `padded` weights whose last row is the intercept.

    If the columns from `used_columns` on have no weight, saying so saves the time for them.
    """
    if matrix.shape[1] + 1 != len(weights):
        raise ValueError(f"{matrix.shape[1]} features, but weights for {len(weights) - 1}")
    rows = np.ascontiguousarray(rows, np.intp)
    return score_rows(raw(matrix), rows, weights, used_columns)[:, :class_count]


def _times(matrix: sparse.csr_array, dense: np.ndarray) -> np.ndarray:
    """`matrix @ dense` in float32, several times faster than scipy's."""
    weights = padded_zeros(len(dense) + 1, dense.shape[1])
    weights[:-1, : dense.shape[1]] = dense
    return linear_scores(matrix, np.arange(matrix.shape[0]), weights, dense.shape[1])


def operator(matrix: sparse.csr_array) -> LinearOperator:
    """`matrix` with fast products against tall dense matrices, from either side."""

    def transposed_times(dense: np.ndarray) -> np.ndarray:
        totals = padded_zeros(matrix.shape[1] + 1, dense.shape[1])
        add_rows(raw(matrix), np.arange(len(dense)), totals, padded(dense))
        return totals[:-1, : dense.shape[1]]

    product = partial(_times, matrix)
    return LinearOperator(matrix.shape, None, None, product, np.float32, transposed_times)
