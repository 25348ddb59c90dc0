"""The random sample, with each row's chance of being in it.

To draw a row is to ask the first one in a shuffled list that was never asked; store/audit.py keeps
that list. So once the draws have passed a tenth of a group, each of its rows has had a chance of a
tenth, unless it was asked in some other way meanwhile.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

# Nothing is estimated from fewer rows.
SMALLEST_SAMPLE = 10


class Sample(NamedTuple):
    """Arrays with a value for each row.

    Attributes
    ----------
    is_drawn : ndarray of bool
        Whether the row was drawn at random, and people have got that far.
    chance : ndarray
        The largest share of its group that the draws have passed.
    chance_before : ndarray
        The same when the row was asked. It is less than `chance` if a strategy, a search or the
        data took the row out of the draw early.
    turns : ndarray of int, optional
        The parts of a split turn have the same number, since they are drawn together.
    """

    is_drawn: np.ndarray
    chance: np.ndarray
    chance_before: np.ndarray
    turns: np.ndarray | None = None

    @classmethod
    def of(
        cls,
        levels: np.ndarray,
        strata: np.ndarray,
        periods: tuple[Sequence[int], np.ndarray],
        asked: np.ndarray,
        is_drawn: np.ndarray,
        turns: np.ndarray | None = None,
    ) -> Sample:
        """Work out the chances from the order of events.

        Parameters
        ----------
        levels, strata : ndarray
            Each row's rank in its group, and its stratum: infinite and -1 if it is not in the list.
        periods : tuple
            What `audit.periods` returns.
        asked : ndarray
            Its position in the queue, from 1: infinite if it was never asked.
        is_drawn : ndarray of bool
        turns : ndarray of int, optional
        """
        draws, starts = np.flatnonzero(is_drawn)[np.argsort(asked[is_drawn])], periods[0]
        chance, before = np.zeros((2, len(levels)))
        for start, end, sizes in zip(starts, [*starts[1:], np.inf], periods[1], strict=True):
            made = draws[(asked[draws] > start) & (asked[draws] <= end)]
            passed = np.r_[0, np.maximum.accumulate(levels[made])]
            size = np.r_[np.where(sizes > 0, sizes, np.inf), np.inf][strata]
            chance = np.maximum(chance, passed[-1] / size)
            before = np.maximum(before, passed[np.searchsorted(asked[made], asked)] / size)
        # Draws pass over rows whose `add` is undone. After a redo, they must catch up first.
        is_behind = np.isin(strata, strata[np.isinf(asked) & (levels < passed[-1])])
        chance, before = np.where(is_behind, 0, [chance, before]).clip(max=1)
        return cls(is_drawn & (chance > 0), chance, before, turns)

    def weights(self, rows: np.ndarray, groups: np.ndarray) -> np.ndarray:
        """How many rows each of these stands for. In a group with draws, they add up to its size.

        A drawn row stands for 1 / `chance`. A row that was asked in another way stands for itself,
        but only in the draws that came after it, since the earlier draws stand for it already.
        So every row's expected weight is 1, whenever and however it was chosen.
        """
        is_drawn, chance, before = self.is_drawn[rows], self.chance[rows], self.chance_before[rows]
        is_between = (before > 0) & (before < 1)
        weights = np.ones(len(rows))
        np.divide(chance - before, chance * (1 - before), out=weights, where=is_between)
        weights[is_drawn] = 0
        left, drawn, own = np.bincount(groups, 1 - weights), 1 / chance[is_drawn], groups[is_drawn]
        weights[is_drawn] = drawn * left[own] / np.bincount(own, drawn)[own]
        return weights
