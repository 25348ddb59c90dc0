"""The top of each row of scores, without sorting or copying them."""

import numpy as np

from activedac.svm.compiler import kernel

_LOWEST = np.float32(-1e30)
# Rows are worked on side by side, so that no step has to wait for the one before it.
_BLOCK = 64


def best_classes(scores: np.ndarray) -> np.ndarray:
    """The column of each row's highest score. Of equal ones, the first."""
    return _top_two(scores)[0]


def margins(scores: np.ndarray) -> np.ndarray:
    """The gap between each row's two highest scores."""
    return _top_two(scores)[1]


@kernel(nogil=True, fastmath=True)
def _top_two(scores: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    best, gaps = np.empty(len(scores), np.intp), np.empty(len(scores), np.float32)
    values, first, second = np.zeros((3, _BLOCK), np.float32)
    columns = np.empty(_BLOCK, np.int32)
    for start in range(0, len(scores), _BLOCK):
        size = min(_BLOCK, len(scores) - start)
        first[:], second[:], columns[:] = _LOWEST, _LOWEST, 0
        for column in range(scores.shape[1]):
            for row in range(np.uintp(size)):
                values[row] = scores[np.uintp(start) + row, column]
            for row in range(_BLOCK):
                value, highest = values[row], first[row]
                columns[row] = np.int32(column) if value > highest else columns[row]
                second[row], first[row] = max(second[row], min(highest, value)), max(highest, value)
        for row in range(size):
            best[start + row], gaps[start + row] = columns[row], first[row] - second[row]
    return best, gaps
