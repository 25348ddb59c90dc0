"""What is known about the acts of some rows of a pool."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from activedac.dialogue import NO_ACT


@dataclass(frozen=True, eq=False)
class Labels:
    """Row `rows[i]` has the act `acts[classes[i]]`.

    Attributes
    ----------
    rows, classes : ndarray of int
    acts : sequence of str
        The columns of a model's scores. An act may have no row.
    random_rows : sequence of int
        Rows that are known to have been drawn at random, such as a project's audit sample.
    weights : ndarray, optional
        How much each label counts.
    """

    rows: np.ndarray
    classes: np.ndarray
    acts: Sequence[str]
    random_rows: Sequence[int] | np.ndarray = ()
    weights: np.ndarray | None = None

    @classmethod
    def of(cls, acts: np.ndarray, random_rows: Sequence[int] | np.ndarray = ()) -> Labels:
        """From each row's act, which is `NO_ACT` or None where it has none. Acts are sorted."""
        rows = np.flatnonzero(pd.notna(acts) & (acts != NO_ACT))
        classes, names = pd.factorize(acts[rows], sort=True)
        return cls(rows, classes, names.tolist(), random_rows)

    def __len__(self) -> int:
        return len(self.rows)

    def take(self, places: np.ndarray | slice) -> Labels:
        """Some of the labels, by their positions or by a mask."""
        weights = None if self.weights is None else self.weights[places]
        return replace(self, rows=self.rows[places], classes=self.classes[places], weights=weights)

    def without(self, rows: Sequence[int] | np.ndarray) -> Labels:
        """The labels of all other rows."""
        return self.take(~np.isin(self.rows, rows))
