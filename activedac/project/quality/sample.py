"""The random sample, with each row's chance of being in it.

Every turn that comes without an act gets a random place in one list. To draw a row is to ask the
first one in that list that was never asked. So once the draws have passed a tenth of the list,
each row has had a chance of a tenth, unless it was added or asked in some other way meanwhile.
"""

from typing import NamedTuple

import numpy as np
import pandas as pd

# Nothing is estimated from fewer rows.
SMALLEST_SAMPLE = 10


class Sample(NamedTuple):
    """Arrays with a value for each row.

    Attributes
    ----------
    is_drawn : ndarray of bool
        Whether the row was drawn at random, and people have got that far.
    chance : ndarray
        The share of the list that the draws have passed since the row was added.
    chance_before : ndarray
        The same when the row was asked. It is less than `chance` if a strategy, a search or the
        data took the row out of the draw early.
    """

    is_drawn: np.ndarray
    chance: np.ndarray
    chance_before: np.ndarray

    @classmethod
    def of(
        cls, lots: np.ndarray, arrived: np.ndarray, asked: np.ndarray, is_drawn: np.ndarray
    ) -> Sample:
        """Work out the chances from the order of events.

        Parameters
        ----------
        lots : ndarray
            Each row's place in the list, as a share of its length.
        arrived : ndarray
            How many rows had been asked when the row was added.
        asked : ndarray
            Its position in the queue, from 1: infinite if it was never asked.
        is_drawn : ndarray of bool
        """
        draws = np.flatnonzero(is_drawn)[np.argsort(asked[is_drawn])]
        chance, before = np.zeros((2, len(lots)))
        for arrival, rows in pd.Series(arrived).groupby(arrived).indices.items():
            later = draws[asked[draws] > arrival]
            passed = np.r_[0, np.maximum.accumulate(lots[later])]
            # Draws pass over rows whose `add` is undone. After a redo, they must catch up first.
            if not (np.isinf(asked[rows]) & (lots[rows] < passed[-1])).any():
                chance[rows] = passed[-1]
                before[rows] = passed[np.searchsorted(asked[later], asked[rows])]
        return cls(is_drawn & (chance > 0), chance, before)

    def weights(self, rows: np.ndarray) -> np.ndarray:
        """How many of a group of rows each one stands for. They add up to the size of the group.

        A drawn row stands for 1 / `chance`. A row that was asked in another way stands for itself,
        but only in the draws that came after it, since the earlier draws stand for it already.
        So every row's expected weight is 1, whenever and however it was chosen.
        """
        is_drawn, chance, before = (values[rows] for values in self)
        is_between = (before > 0) & (before < 1)
        weights = np.ones(len(rows))
        np.divide(chance - before, chance * (1 - before), out=weights, where=is_between)
        drawn = 1 / chance[is_drawn]
        weights[is_drawn] = drawn * (len(rows) - weights[~is_drawn].sum()) / drawn.sum()
        return weights
