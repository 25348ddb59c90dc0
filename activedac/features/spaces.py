"""Three low-rank vector spaces, learned from co-occurrence in unlabelled dialogue.

exchange: phrases are close if the same things are said before and after them.
usage: words are close if the same words stand around them.
topic: words are close if they occur in the same dialogues.
"""

import numpy as np
from scipy import sparse
from scipy.sparse.linalg import LinearOperator

from activedac.features.analysis import NEXT, OTHERS_LAST, OWN_LAST, Analysis
from activedac.svm import operator

RANK = 24
# Only this many of the commonest words or phrases serve as the context of others.
_CONTEXT_COLUMNS = 500
_NEARBY = (-2, -1, 1, 2)
# Added to every count, so that rare phrases, whose counts are mostly chance, get short vectors.
_SMOOTHING = 20.0
# A common word's vector is shortened by this power of its count, so that it drowns no others.
_SHORTENING = 0.25
# The vectors and rounds of subspace iteration. Two rounds lose over half a point on intents.
_PROBES, _ITERATIONS = 32, 4


def learn_spaces(
    analysis: Analysis,
    rows: np.ndarray,
    phrases: sparse.csr_array,
    words: sparse.csr_array,
    sequence: np.ndarray,
) -> tuple[np.ndarray, np.ndarray]:
    """Each phrase's exchange vector, and each word's usage and topic vectors side by side.

    `phrases` and `words` have a row for each of `rows`, and nothing else is looked at. `sequence`
    has the columns of `words` in running order, and -1 at each break.
    """
    exchange = _correlate(phrases, _neighbours_cues(analysis, rows, phrases))
    dialogues = np.unique(analysis.dialogues[rows], return_inverse=True)[1]
    one_hot = sparse.eye_array(dialogues.max() + 1, dtype=np.float32, format="csr")[dialogues]
    topic = _correlate(words, one_hot)
    return exchange, np.hstack([_usage(words, sequence), topic])


def principal_components(centred: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray]:
    """The `count` leading directions, as columns, and the variance along each.

    scikit-learn's PCA takes longer to import than this to run, and needs `count` rows or more.
    """
    variances, directions = np.linalg.eigh((centred.T @ centred).astype(float) / len(centred))
    leading = np.s_[: -count - 1 : -1]
    return directions[:, leading].astype(np.float32), variances[leading].astype(np.float32)


def _neighbours_cues(
    analysis: Analysis, rows: np.ndarray, phrases: sparse.csr_array
) -> sparse.csr_array:
    """For each row, the common cues of what each side said last and said next."""
    position = np.full(len(analysis.links) + 1, -1)
    position[rows] = np.arange(len(rows))
    own, other, following = position[analysis.links[rows][:, [OWN_LAST, OTHERS_LAST, NEXT]].T]
    own_next = np.full(len(rows) + 1, -1)
    own_next[own] = np.arange(len(rows))
    reply = np.where(following == own_next[:-1], -1, following)
    common = phrases[:, :_CONTEXT_COLUMNS]
    common.resize(len(rows) + 1, common.shape[1])  # an empty last row, which -1 picks
    # Four rows in turn, each shifted to columns of its own, are one row of the result.
    picked = common[np.column_stack([own, other, own_next[:-1], reply]).ravel()]
    shifts = np.tile(np.arange(4, dtype=np.int32) * common.shape[1], len(rows))
    picked.indices += np.repeat(shifts, np.diff(picked.indptr))
    arrays = picked.data, picked.indices, picked.indptr[::4].copy()
    return sparse.csr_array(arrays, shape=(len(rows), 4 * common.shape[1]))


def _usage(words: sparse.csr_array, sequence: np.ndarray) -> np.ndarray:
    """Vectors that are close for words used between the same words, shorter for common ones."""
    common = np.where(sequence < 0, _CONTEXT_COLUMNS, np.minimum(sequence, _CONTEXT_COLUMNS - 1))
    width, spoken = len(_NEARBY) * (_CONTEXT_COLUMNS + 1), sequence >= 0
    cells = [
        sequence[spoken] * width + place * (_CONTEXT_COLUMNS + 1) + np.roll(common, step)[spoken]
        for place, step in enumerate(_NEARBY)
    ]
    distinct, times = np.unique(np.concatenate(cells), return_counts=True)
    counts = sparse.csr_array(
        (np.sqrt(times, dtype=np.float32), np.divmod(distinct, width)), (words.shape[1], width)
    )
    vectors, _ = _leading_vectors(operator(counts), counts.sum(axis=1) + 1, counts.sum(axis=0) + 1)
    lengths = np.linalg.norm(vectors, axis=1) * (words.sum(axis=0) + 200) ** _SHORTENING
    return (vectors / np.maximum(lengths, 1e-9)[:, None]).astype(np.float32)


def _correlate(cues: sparse.csr_array, context: sparse.csr_array) -> np.ndarray:
    """Directions in `cues` that best predict `context`.

    This is canonical correlation analysis, with each side's covariance taken to be diagonal.
    """
    cue_mass, context_mass = _squared_totals(cues), _squared_totals(context)
    counts = operator(cues).T @ operator(context)
    vectors, singular_values = _leading_vectors(counts, cue_mass, context_mass)
    return (vectors * np.sqrt(singular_values / cue_mass[:, None])).astype(np.float32)


def _squared_totals(matrix: sparse.csr_array) -> np.ndarray:
    squares = sparse.csr_array((matrix.data**2, matrix.indices, matrix.indptr), matrix.shape)
    return squares.sum(axis=0).astype(float) + _SMOOTHING


def _leading_vectors(
    counts: LinearOperator, row_mass: np.ndarray, column_mass: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """`RANK` left singular vectors and values, after the first, which only reflects frequency.

    By subspace iteration, so that `counts`, which is nearly dense, need never be formed.
    """
    vectors = np.zeros((counts.shape[0], RANK), dtype=np.float32)
    singular_values = np.zeros(RANK, dtype=np.float32)
    if min(counts.shape) > 0:
        rows, columns = row_mass[:, None] ** -0.5, column_mass[:, None] ** -0.5
        right = np.random.default_rng(0).normal(size=(counts.shape[1], _PROBES))
        for _ in range(_ITERATIONS):
            left = np.linalg.qr(rows * counts.matmat(columns * right))[0]
            right, values, rotation = np.linalg.svd(columns * counts.rmatmat(rows * left), False)
        kept = np.flatnonzero(values > 1e-4 * values[0])[1 : RANK + 1]
        vectors[:, : len(kept)], singular_values[: len(kept)] = (
            left @ rotation[kept].T,
            values[kept],
        )
    return vectors, singular_values
