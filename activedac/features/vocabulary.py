"""Which cues get a column, and the sparse matrix that they make."""

from collections.abc import Callable

import numpy as np
import pandas as pd
from scipy import sparse

from activedac.features.analysis import Analysis
from activedac.features.cues import Recipe, cue_keys, most_keys
from activedac.svm.compiler import kernel

_CHUNK_ROWS = 4096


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
        """Keep every cue of `rows`, or the commonest up to `limit`."""
        keys = cue_keys(analysis, recipe, rows)[1]
        keys.sort()  # in place: np.unique would copy hundreds of megabytes
        firsts = np.flatnonzero(np.r_[len(keys) > 0, keys[1:] != keys[:-1]])
        keys, counts = keys[firsts], np.diff(firsts, append=len(keys))
        if limit is not None and len(keys) > limit:
            kept = counts > np.partition(counts, -limit - 1)[-limit - 1]
            keys, counts = keys[kept], counts[kept]
        return cls(recipe, keys[np.argsort(-counts, kind="stable")])

    def sequence(self, analysis: Analysis, rows: np.ndarray) -> np.ndarray:
        """The column of each cue in running order, with -1 for an unknown one and after a row."""
        starts, keys, _ = cue_keys(analysis, self.recipe, rows)
        return np.insert(pd.Index(self.keys).get_indexer(keys), starts[1:], -1)

    def matrix(
        self,
        analysis: Analysis,
        rows: np.ndarray,
        dense: Callable[[np.ndarray], np.ndarray] | None = None,
        dense_width: int = 0,
    ) -> sparse.csr_matrix:
        """The cues of `rows`, followed by `dense_width` columns that `dense(rows)` gives."""
        room = most_keys(analysis, self.recipe, rows) + dense_width * len(rows)
        indptr = np.zeros(len(rows) + 1, dtype=np.int32)
        indices = np.empty(room, dtype=np.int32)
        data = np.empty(room, dtype=np.float32)
        last_row = np.zeros(len(self), dtype=np.int32)
        for start in range(0, len(rows), _CHUNK_ROWS):
            chunk = rows[start : start + _CHUNK_ROWS]
            extra = dense(chunk) if dense else np.empty((len(chunk), 0), dtype=np.float32)
            cues = cue_keys(analysis, self.recipe, chunk)
            _append_rows(cues, extra, self._table, last_row, start, indptr, indices, data)
        # Shrinking in place gives the spare room back without a second copy of the matrix.
        indices.resize(indptr[-1], refcheck=False)
        data.resize(indptr[-1], refcheck=False)
        shape = (len(rows), len(self) + dense_width)
        return sparse.csr_matrix((data, indices, indptr), shape=shape)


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
def _append_rows(
    cues: tuple[np.ndarray, np.ndarray, np.ndarray],
    dense: np.ndarray,
    table: np.ndarray,
    last_row: np.ndarray,
    first_row: int,
    indptr: np.ndarray,
    indices: np.ndarray,
    data: np.ndarray,
) -> None:
    starts, keys, values = cues
    written = indptr[first_row]
    for position in range(len(dense)):
        row_number = first_row + position + 1
        for entry in range(starts[position], starts[position + 1]):
            column = table[_slot(table, keys[entry]), 1]
            if column >= 0 and last_row[column] != row_number:
                last_row[column] = row_number
                indices[written], data[written] = column, values[entry]
                written += 1
        for column in range(dense.shape[1]):
            if dense[position, column] != 0:
                indices[written], data[written] = len(last_row) + column, dense[position, column]
                written += 1
        indptr[row_number] = written
