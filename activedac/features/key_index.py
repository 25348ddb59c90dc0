"""From 64-bit keys, the hashes of features, to the columns of a matrix."""

from typing import NamedTuple

import numpy as np

from activedac.features.block import SparseRows
from activedac.svm.compiler import kernel


class KeyedRows(NamedTuple):
    """The arrays of a CSR matrix whose columns are keys."""

    indptr: np.ndarray
    keys: np.ndarray
    values: np.ndarray


def commonest(keys: np.ndarray, limit: int | None) -> tuple[np.ndarray, np.ndarray]:
    """Up to `limit` distinct keys and their counts, commonest first. It reorders `keys`."""
    keys.sort()  # in place: np.unique would copy hundreds of megabytes
    firsts = np.flatnonzero(np.r_[len(keys) > 0, keys[1:] != keys[:-1]])
    counts = np.diff(firsts, append=len(keys))
    kept = np.argsort(-counts, kind="stable")[:limit]
    return keys[firsts[kept]], counts[kept]


class KeyIndex:
    """A hash table in which `keys[i]` has column `i`."""

    def __init__(self, keys: np.ndarray) -> None:
        self.keys = keys
        self._table = _hash_table(keys)

    def __len__(self) -> int:
        return len(self.keys)

    def columns(self, keys: np.ndarray) -> np.ndarray:
        """The column of each key, or -1."""
        return _columns(self._table, keys)

    def look_up(self, rows: KeyedRows) -> SparseRows:
        """The rows without unknown keys. A key that a row repeats counts once."""
        return SparseRows(
            *distinct_columns(rows.indptr, self.columns(rows.keys), rows.values, len(self))
        )

    def names(self) -> list[str]:
        """Each key in hexadecimal, since the words behind it are not kept."""
        return [f"{key:016x}" for key in self.keys.view(np.uint64).tolist()]


@kernel(inline="always")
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
def _columns(table: np.ndarray, keys: np.ndarray) -> np.ndarray:
    columns = np.empty(len(keys), dtype=np.int32)
    # Most keys are in their first slot. Without a branch, the processor fetches many at once.
    for entry in range(len(keys)):
        slot = np.uintp(keys[entry] & (len(table) - 1))
        columns[entry] = table[slot, 1] | -np.int64(table[slot, 0] != keys[entry])
    for entry in range(len(keys)):
        if columns[entry] < 0:
            columns[entry] = table[_slot(table, keys[entry]), 1]
    return columns


@kernel(nogil=True)
def distinct_columns(
    starts: np.ndarray, columns: np.ndarray, values: np.ndarray, width: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Keep each row's first entry in each column but -1, overwriting `columns` and `values`."""
    indptr = np.zeros(len(starts), dtype=np.int64)
    # Column c has place c + 1. Place 0 is always marked, so that -1 is skipped like a repeat.
    in_row = np.zeros(width + 1, dtype=np.bool_)
    in_row[0] = True
    written = np.uintp(0)
    for row in range(len(starts) - 1):
        for entry in range(np.uintp(starts[row]), np.uintp(starts[row + 1])):
            place = np.uintp(columns[entry] + 1)
            columns[written], values[written] = columns[entry], values[entry]
            written += np.uintp(not in_row[place])
            in_row[place] = True
        for entry in range(np.uintp(indptr[row]), written):
            in_row[np.uintp(columns[entry] + 1)] = False
        indptr[row + 1] = written
    return indptr, columns[:written], values[:written]
