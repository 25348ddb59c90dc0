"""Compiled products of a CSR matrix's rows with a table of weights.

Weights are features by classes, padded to whole vectors, with the intercepts as the last row.
Unsigned indices spare numba its check for negative ones.
"""

from typing import Any

import numba
import numpy as np

from activedac.svm.compiler import kernel
from activedac.svm.lanes import (
    LANES,
    add_scaled,
    at,
    copy,
    pointer,
    prefetch,
    untyped_pointer,
    zeros,
)

Rows = tuple[np.ndarray, np.ndarray, np.ndarray]  # indptr, indices, data

ALL_COLUMNS = 2**31 - 1
_ONE = np.float32(1)


@kernel()
def borrow(array: np.ndarray) -> np.ndarray:
    """A view of a kernel's C-ordered argument, for which numba counts no references row by row."""
    return numba.carray(untyped_pointer(array.ctypes.data), array.shape, array.dtype)


@kernel(inline="always")
def row_span(matrix: Rows, row: int, used_columns: int) -> tuple[Any, Any]:
    """Where a row's entries start and stop, less those at its end in columns that aren't used."""
    indptr, indices, _ = matrix
    start, stop = np.intp(indptr[row]), np.intp(indptr[row + 1])
    while stop > start and indices[np.uintp(stop - 1)] >= used_columns:
        stop -= 1
    return start, stop


@kernel(inline="always")
def prefetch_row(matrix: Rows, row: int) -> None:
    """Rows are visited in no order that the processor could guess."""
    indptr, indices, data = matrix
    for entry in range(indptr[row], indptr[row + 1] + LANES, LANES):
        prefetch(at(pointer(indices.ctypes.data), entry))
        prefetch(at(pointer(data.ctypes.data), entry))


@kernel(inline="always")
def _add_entry(sums: Any, value: np.float32, weights: Any, coming_weights: Any) -> None:
    for part in range(len(sums)):
        add_scaled(sums[part], value, at(weights, part * LANES))
        prefetch(at(coming_weights, part * LANES))


@kernel(inline="always")
def _sum_entries(matrix: Rows, span: Any, table: Any, width: int, sums: Any, out: Any) -> None:
    """Even and odd entries go to separate sums, so that neither waits for the other."""
    _, indices, data = matrix
    (start, stop, ahead), (evens, odds) = span, sums
    for entry in range(start, stop - 1, 2):
        even, odd, coming = np.uintp(entry), np.uintp(entry + 1), np.uintp(entry + ahead)
        weights = at(table, indices[even] * width)
        _add_entry(evens, data[even], weights, at(table, indices[coming] * width))
        weights = at(table, indices[odd] * width)
        _add_entry(odds, data[odd], weights, at(table, indices[coming + np.uintp(1)] * width))
    if (stop - start) % 2:
        weights = at(table, indices[stop - 1] * width)
        _add_entry(odds, data[stop - 1], weights, weights)
    for part in range(len(evens)):
        add_scaled(evens[part], _ONE, odds[part])
        add_scaled(at(out, part * LANES), _ONE, evens[part])


@kernel(inline="always")
def score_row(
    matrix: Rows, start: int, stop: int, next_row: int, weights: np.ndarray, out: Any
) -> None:
    """Write one row's scores to the pointer `out`, while fetching the weights of `next_row`.

    Waiting for weights takes most of the time, since the table is larger than the cache.
    """
    indptr, indices, _ = matrix
    width, table = weights.shape[1], pointer(weights.ctypes.data)
    span = (start, stop, min(indptr[next_row] - start, len(indices) - stop))
    for lane in range(0, width, LANES):
        copy(at(out, lane), at(table, weights.size - width + lane))
    in_threes = width - width % (3 * LANES)
    for lane in range(0, in_threes, 3 * LANES):
        three = (zeros(), zeros(), zeros()), (zeros(), zeros(), zeros())
        _sum_entries(matrix, span, at(table, lane), width, three, at(out, lane))
    for lane in range(in_threes, width, LANES):
        _sum_entries(matrix, span, at(table, lane), width, ((zeros(),), (zeros(),)), at(out, lane))


@kernel(inline="always")
def add_row(
    columns: np.ndarray, values: np.ndarray, weights: np.ndarray, steps: np.ndarray
) -> None:
    """Add one row, and 1 for the intercept, to each class's weights, times that class's step."""
    width, table = weights.shape[1], pointer(weights.ctypes.data)
    for lane in range(0, width, LANES):
        moved = False
        for column in range(LANES):
            moved |= steps[np.uintp(lane + column)] != 0
        if moved:
            step = zeros()
            copy(step, at(pointer(steps.ctypes.data), lane))
            for entry in range(np.uintp(len(columns))):
                add_scaled(at(table, columns[entry] * width + lane), values[entry], step)
            add_scaled(at(table, weights.size - width + lane), _ONE, step)


@kernel(nogil=True)
def _score_into(
    matrix: Rows, rows: np.ndarray, weights: np.ndarray, used_columns: int, scores: np.ndarray
) -> None:
    matrix, last = (borrow(matrix[0]), borrow(matrix[1]), borrow(matrix[2])), len(rows) - 1
    for position in range(len(rows)):
        prefetch_row(matrix, rows[min(position + 3, last)])
        start, stop = row_span(matrix, rows[position], used_columns)
        out = at(pointer(scores.ctypes.data), position * weights.shape[1])
        score_row(matrix, start, stop, rows[min(position + 1, last)], weights, out)


def score_rows(
    matrix: Rows, rows: np.ndarray, weights: np.ndarray, used_columns: int = ALL_COLUMNS
) -> np.ndarray:
    """Scores, `rows` by padded classes. Columns from `used_columns` on must have no weight."""
    scores = np.empty((len(rows), weights.shape[1]), dtype=np.float32)
    _score_into(matrix, rows, weights, used_columns, scores)
    return scores


@kernel(nogil=True)
def add_rows(matrix: Rows, rows: np.ndarray, weights: np.ndarray, steps: np.ndarray) -> None:
    """Add to each class's weights the given rows, each times its step for that class."""
    indptr, indices, data = matrix
    for position, row in enumerate(rows):
        start, stop = indptr[row], indptr[row + 1]
        add_row(indices[start:stop], data[start:stop], weights, steps[position])
