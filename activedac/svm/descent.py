"""Dual coordinate descent for the squared hinge loss (Hsieh et al. 2008), all classes at once."""

from typing import NamedTuple

import numpy as np

from activedac.svm.compiler import kernel
from activedac.svm.kernels import Rows, add_row, borrow, prefetch_row, row_span, score_row
from activedac.svm.lanes import LANES, at, pointer, prefetch


class Problem(NamedTuple):
    """What is being fitted. An example is a position in `rows`, `classes` and `costs`."""

    rows: np.ndarray
    classes: np.ndarray  # each example's classes, padded with -1
    costs: np.ndarray  # C times the example's weight, above 0
    class_count: int
    squared_scales: np.ndarray  # one for each column
    used_columns: int  # the columns from here on have a scale of 0


@kernel(inline="always")
def _scale_row(
    matrix: Rows, start: int, stop: int, squared_scales: np.ndarray, out: np.ndarray
) -> np.float32:
    """Write a row's values times their squared scales to `out`. Return its scaled squared norm."""
    _, indices, data = matrix
    norm = np.float32(0)
    for entry in range(np.uintp(start), np.uintp(stop)):
        scaled = data[entry] * squared_scales[np.uint32(indices[entry])]
        out[entry - np.uintp(start)] = scaled
        norm += data[entry] * scaled
    return norm


@kernel(inline="always")
def _mark(signs: np.ndarray, classes: np.ndarray, example: int, sign: int) -> None:
    for place in range(classes.shape[1]):
        if classes[example, place] >= 0:
            signs[classes[example, place]] = sign


@kernel(nogil=True)
def add_examples(
    matrix: Rows, problem: Problem, examples: np.ndarray, weights: np.ndarray, duals: np.ndarray
) -> None:
    """Add to the weights what these examples give them with these duals, a row for each."""
    for position, row in enumerate(problem.rows[examples]):
        start, stop = row_span(matrix, row, problem.used_columns)
        scaled = np.empty(stop - start, dtype=np.float32)
        _scale_row(matrix, start, stop, problem.squared_scales, scaled)
        add_row(matrix[1][start:stop], scaled, weights, duals[position])


@kernel(nogil=True, fastmath=True, error_model="numpy")
def descend(
    matrix: Rows,
    problem: Problem,
    order: np.ndarray,
    step_sizes: np.ndarray,
    weights: np.ndarray,
    duals: np.ndarray,
) -> float:
    """Take one step on each example of `order`. A step of size 1 goes to that example's optimum.

    Duals carry their example's sign. Returns the duality gap met on the way, over the objective.
    """
    matrix, weights = (borrow(matrix[0]), borrow(matrix[1]), borrow(matrix[2])), borrow(weights)
    indptr, indices, _ = matrix
    rows, classes, costs, class_count, squared_scales, used_columns = problem
    zero, one = np.float32(0), np.float32(1)
    width, last = weights.shape[1], len(order) - 1
    scores = np.empty(width, dtype=np.float32)
    steps = np.empty(width, dtype=np.float32)
    scaled = np.empty(0, dtype=np.float32)
    signs = np.zeros(width, dtype=np.float32)
    signs[:class_count] = -1
    gap = objective = 0.0
    for position, example in enumerate(order):
        coming = order[min(position + 1, last)]
        prefetch(at(pointer(indptr.ctypes.data), rows[order[min(position + 4, last)]]))
        prefetch_row(matrix, rows[order[min(position + 2, last)]])
        for lane in range(0, width, LANES):
            prefetch(at(pointer(duals.ctypes.data), coming * width + lane))
        start, stop = row_span(matrix, rows[example], used_columns)
        score_row(matrix, start, stop, rows[coming], weights, pointer(scores.ctypes.data))
        if stop - start > len(scaled):
            scaled = np.empty(stop - start, dtype=np.float32)
        ridge = np.float32(0.5) / costs[example]
        curvature = one + ridge + _scale_row(matrix, start, stop, squared_scales, scaled)
        rate, size = one / curvature, step_sizes[position]
        _mark(signs, classes, example, 1)
        row_gap = row_objective = zero
        for column in range(np.uintp(width)):
            sign = signs[column]
            dual = duals[example, column] * sign
            margin = scores[column] * sign
            slack = sign * sign - margin
            loss = max(slack, zero) ** 2 / ridge
            row_gap += loss + dual * (dual * ridge - slack - slack)
            row_objective += loss + dual * margin
            steps[column] = max((slack - dual * ridge) * rate * size, -dual) * sign
            duals[example, column] += steps[column]
        _mark(signs, classes, example, -1)
        gap += float(row_gap)
        objective += float(row_objective)
        add_row(indices[start:stop], scaled, weights, steps)
    return gap / max(objective, 1e-12)
