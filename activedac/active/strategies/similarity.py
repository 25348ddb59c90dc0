"""Comparing rows of the pool, with the columns scaled as the model scales them."""

from functools import lru_cache

import numpy as np
from scipy import sparse

from activedac.models.learner import Learner
from activedac.svm.compiler import kernel
from activedac.svm.kernels import Rows
from activedac.svm.weights import raw

SKETCH_WIDTH = 256
# A column that this share of the rows have is faster to multiply as a dense one.
_DENSE_SHARE = 0.15


def sketch(learner: Learner, rows: np.ndarray) -> np.ndarray:
    """Short dense vectors with about the inner products of these rows (a count sketch).

    Columns get random signs and are summed in `SKETCH_WIDTH` groups. A matrix with no more columns
    than that keeps its inner products exactly.
    """
    vectors = learner.matrix[rows]
    factors = _signs(len(learner.scales)) * learner.scales
    values = (vectors.data * factors.take(vectors.indices)).astype(np.float32, copy=False)
    folded = (values, vectors.indices % SKETCH_WIDTH, vectors.indptr)
    return sparse.csr_array(folded, shape=(len(rows), SKETCH_WIDTH)).toarray()


@lru_cache(maxsize=1)
def _signs(count: int) -> np.ndarray:
    return np.random.default_rng(0).choice(np.array([-1, 1], dtype=np.float32), count)


def inner_products(learner: Learner, rows: np.ndarray) -> np.ndarray:
    """The exact inner product of each pair of these rows. Keep them to a few thousand."""
    vectors = learner.matrix[rows].astype(np.float32, copy=False)
    vectors.data *= learner.scales.take(vectors.indices)
    vectors.eliminate_zeros()
    by_column = vectors.tocsc()
    is_dense = np.diff(by_column.indptr) > _DENSE_SHARE * len(rows)
    dense = by_column[:, np.flatnonzero(is_dense)].toarray()
    products = dense @ dense.T
    _add_sparse_products(raw(vectors), raw(by_column), is_dense, products)
    return products


@kernel(nogil=True)
def _add_sparse_products(
    by_row: Rows, by_column: Rows, is_dense: np.ndarray, products: np.ndarray
) -> None:
    """Add the other columns' part to the lower triangle, then copy that to the upper one."""
    row_starts, columns, values = by_row
    column_starts, column_rows, column_values = by_column
    for row in range(len(products)):
        for entry in range(row_starts[row], row_starts[row + 1]):
            column, value = columns[entry], values[entry]
            if not is_dense[column]:
                start, stop = np.uintp(column_starts[column]), np.uintp(column_starts[column + 1])
                for other in range(start, stop):
                    if column_rows[other] > row:
                        break
                    products[row, np.uint32(column_rows[other])] += value * column_values[other]
        for earlier in range(row):
            products[earlier, row] = products[row, earlier]
