"""Which cues get a column, and the sparse rows that they make."""

from functools import partial

import numpy as np
import pandas as pd
from scipy import sparse

from activedac.features.analysis import Analysis
from activedac.features.block import Arrays, SparseRows
from activedac.features.cues import Recipe, cue_keys
from activedac.features.stacking import stack
from activedac.svm.compiler import kernel


class Vocabulary:
    """A recipe and the keys that it has columns for, commonest first."""

    def __init__(self, recipe: Recipe, keys: np.ndarray) -> None:
        self.recipe = recipe
        self.keys = keys
        self._table = _hash_table(keys)

    def __len__(self) -> int:
        return len(self.keys)

    @classmethod
    def learn(
        cls, recipe: Recipe, analysis: Analysis, rows: np.ndarray, limit: int | None = None
    ) -> "Vocabulary":
        """Keep every cue of `rows`, or the commonest up to `limit`, with ties broken by hash."""
        keys = cue_keys(analysis, recipe, rows)[1]
        keys.sort()  # in place: np.unique would copy hundreds of megabytes
        firsts = np.flatnonzero(np.r_[len(keys) > 0, keys[1:] != keys[:-1]])
        counts = np.diff(firsts, append=len(keys))
        return cls(recipe, keys[firsts[np.argsort(-counts, kind="stable")[:limit]]])

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> "Vocabulary":
        """The vocabulary that `to_arrays` gave."""
        return cls(Recipe(*(arrays[name] for name in Recipe._fields)).checked(), arrays["keys"])

    def to_arrays(self) -> dict[str, np.ndarray]:
        """The keys with their recipe, so that a later release's recipe leaves old models alone."""
        return {"keys": self.keys, **self.recipe._asdict()}

    def sequence(self, analysis: Analysis, rows: np.ndarray) -> np.ndarray:
        """The column of each cue in running order, with -1 for an unknown one and after a row."""
        starts, keys, _ = cue_keys(analysis, self.recipe, rows)
        return np.insert(pd.Index(self.keys).get_indexer(keys), starts[1:], -1)

    def sparse_rows(self, analysis: Analysis, rows: np.ndarray) -> SparseRows:
        """The known cues of a chunk of rows. A cue that a row repeats counts once."""
        return SparseRows(*_look_up(*cue_keys(analysis, self.recipe, rows), self._table, len(self)))

    def matrix(self, analysis: Analysis, rows: np.ndarray) -> sparse.csr_matrix:
        """The known cues of any number of rows."""
        return stack([(partial(self.sparse_rows, analysis), len(self))], rows)


@kernel()
def _slot(table: np.ndarray, key: int) -> int:
    slot = key & (len(table) - 1)
    while table[slot, 0] != key and table[slot, 1] >= 0:
        slot = (slot + 1) & (len(table) - 1)
    return slot


@kernel()
def _hash_table(keys: np.ndarray) -> np.ndarray:
    """Open addressing: each slot is a key and its column, or -1."""
    size = 4
    while size < 2 * len(keys):
        size *= 2
    table = np.full((size, 2), -1, dtype=np.int64)
    for column, key in enumerate(keys):
        slot = _slot(table, key)
        table[slot, 0], table[slot, 1] = key, column
    return table


@kernel(nogil=True)
def _look_up(
    starts: np.ndarray, keys: np.ndarray, values: np.ndarray, table: np.ndarray, width: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    indptr = np.zeros(len(starts), dtype=np.int64)
    indices = np.empty(len(keys), dtype=np.int32)
    data = np.empty(len(keys), dtype=np.float32)
    in_row = np.zeros(width, dtype=np.bool_)
    written = 0
    for row in range(len(starts) - 1):
        for entry in range(starts[row], starts[row + 1]):
            column = table[_slot(table, keys[entry]), 1]
            if column >= 0 and not in_row[column]:
                in_row[column] = True
                indices[written], data[written] = column, values[entry]
                written += 1
        for entry in range(indptr[row], written):
            in_row[indices[entry]] = False
        indptr[row + 1] = written
    return indptr, indices[:written], data[:written]
