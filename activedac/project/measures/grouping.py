"""The groups of utterances that some columns make."""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from activedac.errors import UserError
from activedac.project.store.corpus import Pool
from activedac.project.store.database import Database
from activedac.project.store.groups import MOST_COMPARED, group_names

EMPTY = "(empty)"
_MOST_PAIRS = 50_000
# The columns of the results. A column of the data with such a name gets "by_" before it.
_TAKEN = (
    *("dimension", "act", "share", "low", "high", "count", "first", "second", "difference", "p"),
    *("general_low", "general_high", "general_p", "basis", "utterances", "drawn", "ratio", "value"),
)


@dataclass(frozen=True, eq=False)
class Grouping:
    """Each row's group in `codes`, which is a line of `names`. Its last column may be compared."""

    codes: np.ndarray
    names: pd.DataFrame

    @classmethod
    def of(cls, columns: Mapping[str, np.ndarray], size: int) -> Grouping:
        """From each column's cells. Groups are sorted by name, and numbers by their value."""
        codes, cells = np.zeros(size, dtype=int), {}
        for name, values in columns.items():
            own, found = pd.factorize(np.where(values == "", EMPTY, values), sort=True)
            numbers = pd.to_numeric(pd.Series(found), errors="coerce").to_numpy(float)
            rank = np.argsort(np.lexsort([numbers, found == EMPTY]))
            codes = pd.factorize(codes * len(found) + rank[own], sort=True)[0]
            cells[f"by_{name}" if name in _TAKEN else name] = found[own]
        firsts = np.unique(codes, return_index=True)[1]
        names = {name: values[firsts] for name, values in cells.items()}
        return cls(codes, pd.DataFrame(names, range(len(firsts))))

    @classmethod
    def read(cls, db: Database, pool: Pool, by: list[str], compare: list[str]) -> Grouping:
        """From the columns of a project that a user named."""
        if len(compare) > 1:
            raise UserError("`compare` takes one column. Give the others to `by`.")
        names = [*(name for name in by if name not in compare), *compare]
        grouping = cls.of({name: group_names(db, name)[pool.rows] for name in names}, len(pool))
        if compare:
            grouping._check_comparable()
        return grouping

    def __len__(self) -> int:
        return len(self.names)

    def _check_comparable(self) -> None:
        """Refuse a last column with one value, or with too many."""
        name, count = self.names.columns[-1], self.names.iloc[:, -1].nunique()
        if count < 2:
            raise UserError(f"Every utterance has the same {name!r}. Compare another column.")
        if count > MOST_COMPARED or len(self.pairs(np.ones(len(self), bool))[0]) > _MOST_PAIRS:
            raise UserError(
                f"The column {name!r} has {count:,} values, too many to compare in pairs. "
                "Give it to `by` in place of `compare`, or name a column with a few values."
            )

    def pairs(self, among: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The pairs of groups, out of a mask, that differ only in the last column."""
        cell = (~self.names.assign(**{self.names.columns[-1]: ""}).duplicated()).cumsum()
        groups = pd.DataFrame({"cell": cell, "group": np.arange(len(self))})[among]
        pairs = groups.merge(groups, on="cell").query("group_x < group_y")
        return pairs["group_x"].to_numpy(int), pairs["group_y"].to_numpy(int)
