"""Putting blocks side by side in one CSR matrix, a chunk of rows at a time to bound memory."""

from collections.abc import Sequence

import numpy as np
from scipy import sparse

from activedac.features.block import SparseRows, Transform
from activedac.svm.compiler import kernel

_CHUNK_ROWS = 1024
_MOST_ROOM_A_ROW = 600


def stack(blocks: Sequence[tuple[Transform | None, int]], rows: np.ndarray) -> sparse.csr_array:
    """The matrix of `rows`, from each block's transform (None leaves it empty) and width.

    A row's entries come block by block, and a dense block keeps its zeros. The solver relies on
    both.
    """
    offsets = np.cumsum([0, *(width for _, width in blocks)])
    used = [(pair[0], offset) for pair, offset in zip(blocks, offsets, strict=False) if pair[0]]
    indptr = np.zeros(len(rows) + 1, dtype=np.int32)
    indices, data = np.empty(0, dtype=np.int32), np.empty(0, dtype=np.float32)
    for start in range(0, len(rows), _CHUNK_ROWS):
        chunk = rows[start : start + _CHUNK_ROWS]
        stop = start + len(chunk)
        parts = [(transform(chunk), offset) for transform, offset in used]
        ends = np.full(len(chunk) + 1, indptr[start], dtype=np.int64)
        for part, _ in parts:
            if isinstance(part, SparseRows):
                ends += part.indptr
            else:
                ends += np.arange(len(ends)) * part.shape[1]
        indptr[start : stop + 1] = ends
        if start == 0:  # a generous guess, since memory is only taken up when it is written
            room = ends[-1] + (len(rows) - stop) * min(2 * ends[-1] // stop, _MOST_ROOM_A_ROW)
            indices, data = np.empty(room, dtype=np.int32), np.empty(room, dtype=np.float32)
        elif ends[-1] > len(data):
            _resize(indices, data, ends[-1] * 5 // 4)
        for part, offset in parts:
            if isinstance(part, SparseRows):
                _write_sparse(*part, offset, ends, indices, data)
            else:
                _write_dense(np.ascontiguousarray(part, np.float32), offset, ends, indices, data)
    _resize(indices, data, indptr[-1])
    return sparse.csr_array((data, indices, indptr), shape=(len(rows), offsets[-1]))


def _resize(indices: np.ndarray, data: np.ndarray, size: int) -> None:
    """In place. Given a slice of a much longer array, scipy would make a second copy."""
    indices.resize(size, refcheck=False)
    data.resize(size, refcheck=False)


def remembering(transform: Transform) -> Transform:
    """`transform`, computed only once when it is asked for the same chunk again."""
    last: list = [None, None]

    def remembered(chunk: np.ndarray) -> np.ndarray | SparseRows:
        if chunk is not last[0]:
            last[:] = chunk, transform(chunk)
        return last[1]

    return remembered


@kernel(nogil=True)
def _write_sparse(
    starts: np.ndarray,
    columns: np.ndarray,
    values: np.ndarray,
    offset: int,
    ends: np.ndarray,
    indices: np.ndarray,
    data: np.ndarray,
) -> None:
    """Append each row's entries at `ends[row]`, and move that on."""
    for row in range(len(starts) - 1):
        first, at = np.uintp(starts[row]), np.uintp(ends[row])
        for entry in range(np.uintp(starts[row + 1] - starts[row])):
            indices[at + entry] = offset + columns[first + entry]
            data[at + entry] = values[first + entry]
        ends[row] += starts[row + 1] - starts[row]


@kernel(nogil=True)
def _write_dense(
    values: np.ndarray, offset: int, ends: np.ndarray, indices: np.ndarray, data: np.ndarray
) -> None:
    for row in range(len(values)):
        at = np.uintp(ends[row])
        for column in range(np.uintp(values.shape[1])):
            indices[at + column] = offset + np.intp(column)
            data[at + column] = values[row, column]
        ends[row] += values.shape[1]
