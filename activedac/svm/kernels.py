"""Compiled loops over the raw arrays of a CSR matrix.

Weights are features by classes, padded to whole vectors, with the intercepts as the last row.
"""

from typing import Any

import numpy as np

from activedac.svm.compiler import kernel
from activedac.svm.lanes import LANES, add_scaled, load, prefetch, store, zeros

Rows = tuple[np.ndarray, np.ndarray, np.ndarray]  # indptr, indices, data


@kernel(inline="always")
def _add_three(sums: Any, scale: np.float32, weights: np.ndarray, offset: int) -> Any:
    return (
        add_scaled(sums[0], scale, load(weights, offset)),
        add_scaled(sums[1], scale, load(weights, offset + LANES)),
        add_scaled(sums[2], scale, load(weights, offset + 2 * LANES)),
    )


@kernel(inline="always")
def _score_row(matrix: Rows, row: int, weights: np.ndarray, out: np.ndarray, at: int) -> None:
    """Even and odd entries go to separate sums, so that neither waits for the other."""
    indptr, indices, data = matrix
    width, one = weights.shape[1], np.float32(1)
    intercepts = weights.size - width
    start, stop = indptr[row], indptr[row + 1]
    # With an odd count, the first entry is taken alone and the rest in pairs.
    paired = start + (stop - start) % 2
    lane = 0
    while lane + 3 * LANES <= width:
        odds = (zeros(), zeros(), zeros())
        evens = _add_three(odds, one, weights, intercepts + lane)
        if paired > start:
            odds = _add_three(odds, data[start], weights, indices[start] * width + lane)
        for entry in range(paired, stop, 2):
            even, odd = np.uintp(entry), np.uintp(entry + 1)
            evens = _add_three(evens, data[even], weights, indices[even] * width + lane)
            odds = _add_three(odds, data[odd], weights, indices[odd] * width + lane)
        for part in range(3):
            store(out, at + lane + part * LANES, add_scaled(evens[part], one, odds[part]))
        lane += 3 * LANES
    while lane < width:
        first, second = load(weights, intercepts + lane), zeros()
        if paired > start:
            second = add_scaled(second, data[start], load(weights, indices[start] * width + lane))
        for entry in range(paired, stop, 2):
            even, odd = np.uintp(entry), np.uintp(entry + 1)
            first = add_scaled(first, data[even], load(weights, indices[even] * width + lane))
            second = add_scaled(second, data[odd], load(weights, indices[odd] * width + lane))
        store(out, at + lane, add_scaled(first, one, second))
        lane += LANES


@kernel(inline="always")
def _prefetch_row(matrix: Rows, row: int) -> None:
    """Rows are visited in no order that the processor could guess."""
    indptr, indices, data = matrix
    for entry in range(indptr[row], indptr[row + 1], LANES):
        prefetch(indices, entry)
        prefetch(data, entry)


@kernel(inline="always")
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


@kernel(nogil=True)
def score_rows(matrix: Rows, rows: np.ndarray, weights: np.ndarray) -> np.ndarray:
    width = weights.shape[1]
    scores = np.empty((len(rows), width), dtype=np.float32)
    for position in range(len(rows)):
        _prefetch_row(matrix, rows[min(position + 2, len(rows) - 1)])
        _score_row(matrix, rows[position], weights, scores, position * width)
    return scores


@kernel(nogil=True)
def add_rows(matrix: Rows, rows: np.ndarray, weights: np.ndarray, steps: np.ndarray) -> None:
    """Add to each class's weights the given rows, each scaled by its step for that class."""
    for position in range(len(rows)):
        _add_row(matrix, rows[position], weights, steps[position])


@kernel(nogil=True, fastmath=True, error_model="numpy")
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
    for position, example in enumerate(order):
        coming = order[min(position + 1, len(order) - 1)]
        _prefetch_row(matrix, rows[coming])
        for lane in range(0, width, LANES):
            prefetch(duals, coming * width + lane)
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
        gap += float(row_gap)
        objective += float(row_objective)
        _add_row(matrix, row, weights, steps)
    return gap / max(objective, 1e-12)
