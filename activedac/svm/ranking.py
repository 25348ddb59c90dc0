"""The top of each row of scores, without sorting or copying them."""

import numpy as np

from activedac.svm.compiler import kernel

_LOWEST = np.float32(-1e30)


@kernel(nogil=True)
def best_classes(scores: np.ndarray) -> np.ndarray:
    """The column of each row's highest score. Of equal ones, the first."""
    best = np.zeros(len(scores), dtype=np.intp)
    for row in range(len(scores)):
        # Two loops are faster than one whose branch the processor can't predict.
        highest = _LOWEST
        for column in range(scores.shape[1]):
            highest = max(highest, scores[row, column])
        for column in range(scores.shape[1]):
            if scores[row, column] == highest:
                best[row] = column
                break
    return best


@kernel(nogil=True, fastmath=True)
def margins(scores: np.ndarray) -> np.ndarray:
    """The gap between each row's two highest scores."""
    gaps = np.empty(len(scores), dtype=np.float32)
    for row in range(len(scores)):
        first = second = _LOWEST
        for column in range(scores.shape[1]):
            second = max(second, min(first, scores[row, column]))
            first = max(first, scores[row, column])
        gaps[row] = first - second
    return gaps
