"""Finding the rows with the lowest measure without rescoring the whole pool every round."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

Measure = Callable[[np.ndarray], np.ndarray]

# The shortest list holds BREADTH rows for each row of a batch, and each further list WIDENING
# times as many. After LIFETIME uses, a list is chosen again from the next longer one.
BREADTH, WIDENING, LIFETIME = 10, 4, 4
SMALLEST = 500
# All lists are dropped when the labels have grown by this factor, since the model has changed.
GROWTH = 2


def lowest(rows: np.ndarray, values: np.ndarray, count: int) -> np.ndarray:
    """The `count` rows with the lowest values, lowest first. Ties keep their order."""
    if count < len(rows):
        kept = values <= np.partition(values, count - 1)[count - 1]
        rows, values = rows[kept], values[kept]
    return rows[np.argsort(values, kind="stable")[:count]]


@dataclass
class _Level:
    rows: np.ndarray
    uses: int = 0


class Shortlist:
    """Nested lists of the best rows. The wider a list, the less often it is rescored."""

    def __init__(self) -> None:
        self._levels: list[_Level] = []  # widest first
        self._labels_at_refresh = 0

    def candidates(
        self, is_asked: np.ndarray, labels: int, size: int, count: int, measure: Measure
    ) -> np.ndarray:
        """Unasked rows among which the best `count` very likely are, in pool order."""
        levels, narrowest = self._levels, max(BREADTH * size, 3 * count, SMALLEST)
        if labels > GROWTH * self._labels_at_refresh:
            levels.clear()
        while levels:
            level = levels[-1]
            level.rows = level.rows[~is_asked[level.rows]]
            if level.uses < LIFETIME and len(level.rows) >= narrowest // 2:
                level.uses += 1
                break
            levels.pop()
        if levels:
            rows = levels[-1].rows
        else:
            rows, self._labels_at_refresh = np.flatnonzero(~is_asked), labels
        sizes = [narrowest]
        while sizes[-1] * WIDENING * 2 <= len(rows):
            sizes.append(sizes[-1] * WIDENING)
        if len(rows) >= 2 * narrowest:
            values = measure(rows)
            for length in reversed(sizes):
                kept = values <= np.partition(values, length - 1)[length - 1]
                rows, values = rows[kept], values[kept]
                levels.append(_Level(rows, uses=1))
        return rows
