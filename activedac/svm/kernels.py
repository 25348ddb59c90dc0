"""Compiled loops over the raw arrays of a CSR matrix.

Weights are features by classes, padded to whole vectors, with the intercepts as the last row.
"""

import numpy as np
from numba import njit

from activedac.svm.lanes import LANES, add_scaled, load, store

Rows = tuple[np.ndarray, np.ndarray, np.ndarray]  # indptr, indices, data


@njit(inline="always")
def _score_row(matrix: Rows, row: int, weights: np.ndarray, out: np.ndarray, at: int) -> None:
    indptr, indices, data = matrix
    width = weights.shape[1]
    intercepts = weights.size - width
    start, stop = np.uintp(indptr[row]), np.uintp(indptr[row + 1])
    lane = 0
    while lane + 3 * LANES <= width:
        low = load(weights, intercepts + lane)
        middle = load(weights, intercepts + lane + LANES)
        high = load(weights, intercepts + lane + 2 * LANES)
        for entry in range(start, stop):
            offset = indices[entry] * width + lane
            low = add_scaled(low, data[entry], load(weights, offset))
            middle = add_scaled(middle, data[entry], load(weights, offset + LANES))
            high = add_scaled(high, data[entry], load(weights, offset + 2 * LANES))
        store(out, at + lane, low)
        store(out, at + lane + LANES, middle)
        store(out, at + lane + 2 * LANES, high)
        lane += 3 * LANES
    while lane < width:
        total = load(weights, intercepts + lane)
        for entry in range(start, stop):
            total = add_scaled(total, data[entry], load(weights, indices[entry] * width + lane))
        store(out, at + lane, total)
        lane += LANES


@njit(inline="always")
def _add_row(matrix: Rows, row: int, weights: np.ndarray, steps: np.ndarray) -> None:
    indptr, indices, data = matrix
    width = weights.shape[1]
    for lane in range(0, width, LANES):
        moved = False
        for column in range(LANES):
            moved |= steps[np.uintp(lane + column)] != 0
        if not moved:
            continue
        step = load(steps, lane)
        for entry in range(np.uintp(indptr[row]), np.uintp(indptr[row + 1])):
            offset = indices[entry] * width + lane
            store(weights, offset, add_scaled(load(weights, offset), data[entry], step))
        offset = weights.size - width + lane
        store(weights, offset, add_scaled(load(weights, offset), np.float32(1), step))


@njit(cache=True, nogil=True)
def score_rows(matrix: Rows, rows: np.ndarray, weights: np.ndarray) -> np.ndarray:
    width = weights.shape[1]
    scores = np.empty((len(rows), width), dtype=np.float32)
    for position in range(len(rows)):
        _score_row(matrix, rows[position], weights, scores, position * width)
    return scores


@njit(cache=True, nogil=True)
def add_rows(matrix: Rows, rows: np.ndarray, weights: np.ndarray, steps: np.ndarray) -> None:
    """Add to each class's weights the given rows, each scaled by its step for that class."""
    for position in range(len(rows)):
        _add_row(matrix, rows[position], weights, steps[position])


@njit(cache=True, nogil=True, fastmath=True, error_model="numpy")
def descend(
    matrix: Rows,
    rows: np.ndarray,
    classes: np.ndarray,
    order: np.ndarray,
    class_count: int,
    cost: float,
    weights: np.ndarray,
    duals: np.ndarray,
) -> float:
    """One step of dual coordinate descent, for all classes at once, on each example of `order`.

    Duals carry their example's sign. Returns the duality gap met on the way, over the objective.
    """
    indptr, _, data = matrix
    zero, one, ridge = np.float32(0), np.float32(1), np.float32(0.5 / cost)
    width = weights.shape[1]
    scores = np.empty(width, dtype=np.float32)
    steps = np.empty(width, dtype=np.float32)
    signs = np.zeros(width, dtype=np.float32)
    signs[:class_count] = -1
    gap = objective = 0.0
    for example in order:
        row = rows[example]
        _score_row(matrix, row, weights, scores, 0)
        curvature = one + ridge
        for entry in range(np.uintp(indptr[row]), np.uintp(indptr[row + 1])):
            curvature += data[entry] * data[entry]
        rate = one / curvature
        signs[classes[example]] = 1
        row_gap = row_objective = zero
        for column in range(np.uintp(width)):
            sign = signs[column]
            dual = duals[example, column] * sign
            margin = scores[column] * sign
            slack = sign * sign - margin
            loss = max(slack, zero) ** 2 / ridge
            row_gap += loss + dual * (dual * ridge - slack - slack)
            row_objective += loss + dual * margin
            updated = max(dual + (slack - dual * ridge) * rate, zero)
            steps[column] = (updated - dual) * sign
            duals[example, column] = updated * sign
        signs[classes[example]] = -1
        gap += row_gap
        objective += row_objective
        _add_row(matrix, row, weights, steps)
    return gap / max(objective, 1e-12)


@njit(cache=True, nogil=True, fastmath=True)
def top_two_gaps(scores: np.ndarray) -> np.ndarray:
    gaps = np.empty(len(scores), dtype=np.float32)
    for row in range(len(scores)):
        first = second = np.float32(-1e30)
        for column in range(scores.shape[1]):
            second = max(second, min(first, scores[row, column]))
            first = max(first, scores[row, column])
        gaps[row] = first - second
    return gaps
