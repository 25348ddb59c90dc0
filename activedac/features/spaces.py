"""Three low-rank spaces learned from unlabelled dialogue, by what occurs with what."""

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator

from activedac.features.analysis import NEXT, OTHERS_LAST, OWN_LAST, Analysis
from activedac.svm import operator

RANK = 24
_COMPANY_COLUMNS = 1500
_SMOOTHING = 20.0
_PROBES, _ITERATIONS = 32, 4


def learn_spaces(
    analysis: Analysis,
    rows: np.ndarray,
    gists: sparse.csr_matrix,
    words: sparse.csr_matrix,
    spoken: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """Projections: from gist cues to `manner`, and from words to `usage` and `topic`.

    `gists` and `words` have a row for each of `rows`, and nothing else is looked at. `spoken`
    has the columns of `words` in running order, and -1 at each break.
    """
    manner = _correlate(gists, _neighbours_cues(analysis, rows, gists))
    dialogues = np.unique(analysis.dialogues[rows], return_inverse=True)[1]
    topic = _correlate(words, _one_hot(dialogues, dialogues.max() + 1))
    return manner, np.hstack([_usage(words, spoken), topic])


def _one_hot(columns: np.ndarray, width: int) -> sparse.csr_matrix:
    """A row for each entry of `columns`, empty where that is negative."""
    kept = columns >= 0
    indptr = np.concatenate([[0], np.cumsum(kept)])
    ones = np.ones(indptr[-1], dtype=np.float32)
    return sparse.csr_matrix((ones, columns[kept], indptr), shape=(len(columns), width))


def _neighbours_cues(
    analysis: Analysis, rows: np.ndarray, gists: sparse.csr_matrix
) -> sparse.csr_matrix:
    """For each row, the common cues of what each side said last and said next."""
    position = np.full(len(analysis.links) + 1, -1)
    position[rows] = np.arange(len(rows))
    own, other, following = position[analysis.links[rows][:, [OWN_LAST, OTHERS_LAST, NEXT]].T]
    own_next = np.full(len(rows) + 1, -1)
    own_next[own] = np.arange(len(rows))
    reply = np.where(following == own_next[:-1], -1, following)
    common = gists[:, :_COMPANY_COLUMNS]
    common.resize(len(rows) + 1, common.shape[1])  # an empty last row, which -1 picks
    neighbours = (own, other, own_next[:-1], reply)
    return sparse.hstack([common[neighbour] for neighbour in neighbours], format="csr")


def _usage(words: sparse.csr_matrix, spoken: np.ndarray) -> np.ndarray:
    """Vectors that are close for words used between the same words, shorter for common ones."""
    common = np.where(spoken < 0, _COMPANY_COLUMNS, np.minimum(spoken, _COMPANY_COLUMNS - 1))
    around = [_one_hot(np.roll(common, step), _COMPANY_COLUMNS + 1) for step in (-2, -1, 1, 2)]
    counts = (_one_hot(spoken, words.shape[1]).T @ sparse.hstack(around, format="csr")).sqrt()
    vectors = _leading_vectors(
        operator(counts.tocsr()), _totals(counts, 1) + 1, _totals(counts, 0) + 1
    )[0]
    lengths = np.linalg.norm(vectors, axis=1) * (_totals(words, 0) + 200) ** 0.25
    return (vectors / np.maximum(lengths, 1e-9)[:, None]).astype(np.float32)


def _correlate(cues: sparse.csr_matrix, company: sparse.csr_matrix) -> np.ndarray:
    """Directions in `cues` that best predict `company`: canonical correlation, done diagonally."""
    cue_mass, company_mass = (
        np.bincount(matrix.indices, matrix.data**2, matrix.shape[1]) + _SMOOTHING
        for matrix in (cues, company)
    )
    counts = operator(cues).T @ operator(company)
    vectors, strengths = _leading_vectors(counts, cue_mass, company_mass)
    return (vectors * np.sqrt(strengths / cue_mass[:, None])).astype(np.float32)


def _totals(matrix: sparse.csr_matrix, axis: int) -> np.ndarray:
    return np.asarray(matrix.sum(axis=axis)).ravel()


def _leading_vectors(
    counts: LinearOperator, row_mass: np.ndarray, column_mass: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """`RANK` left singular vectors and values, after the first, which only reflects frequency.

    By subspace iteration, so that `counts`, which is nearly dense, need never be formed.
    """
    vectors = np.zeros((counts.shape[0], RANK), dtype=np.float32)
    strengths = np.zeros(RANK, dtype=np.float32)
    if min(counts.shape) > 0:
        rows, columns = row_mass[:, None] ** -0.5, column_mass[:, None] ** -0.5
        right = np.random.default_rng(0).normal(size=(counts.shape[1], _PROBES))
        for _ in range(_ITERATIONS):
            left = np.linalg.qr(rows * counts.matmat(columns * right))[0]
            right, values, turn = np.linalg.svd(columns * counts.rmatmat(rows * left), False)
        kept = np.flatnonzero(values > 1e-4 * values[0])[1 : RANK + 1]
        vectors[:, : len(kept)], strengths[: len(kept)] = left @ turn[kept].T, values[kept]
    return vectors, strengths
