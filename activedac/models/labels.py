"""What is known about the acts of some rows of a pool."""

from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd

from activedac.dialogue import NO_ACT
from activedac.guesses import indicator_table
from activedac.scheme import split_acts


@dataclass(frozen=True, eq=False)
class Labels:
    """Row `rows[i]` has the act `acts[classes[i]]`.

    Attributes
    ----------
    rows : ndarray of int
    classes : ndarray
        Where a row can have several acts, a table of rows by acts that marks them.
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
    def of(
        cls,
        answers: np.ndarray,
        random_rows: Sequence[int] | np.ndarray = (),
        several: bool = False,
    ) -> Labels:
        """From each row's answer, which is `NO_ACT` or None where it has none. Acts are sorted."""
        rows = np.flatnonzero(pd.notna(answers) & (answers != NO_ACT))
        classes, names = pd.factorize(answers[rows], sort=True)
        labels = cls(rows, classes, names.tolist(), random_rows)
        if not several:
            return labels
        split = labels.split()
        order = np.argsort(split.acts)
        return replace(split, classes=split.classes[:, order], acts=sorted(split.acts))

    def split(self) -> Labels:
        """The same labels, if each of `acts` is a cell that holds several."""
        acts, table = indicator_table([split_acts(answer) for answer in self.acts])
        return replace(self, classes=table[self.classes], acts=acts)

    @property
    def several(self) -> bool:
        """Whether a row can have any number of acts."""
        return self.classes.ndim == 2

    @property
    def counts(self) -> np.ndarray:
        """The number of rows that have each act."""
        if self.several:
            return self.classes.sum(axis=0)
        return np.bincount(self.classes, minlength=len(self.acts))

    def __len__(self) -> int:
        return len(self.rows)

    def take(self, places: np.ndarray | slice) -> Labels:
        """Some of the labels, by their positions or by a mask."""
        weights = None if self.weights is None else self.weights[places]
        return replace(self, rows=self.rows[places], classes=self.classes[places], weights=weights)

    def without(self, rows: Sequence[int] | np.ndarray) -> Labels:
        """The labels of all other rows."""
        return self.take(~np.isin(self.rows, rows))
