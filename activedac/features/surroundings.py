"""Compiled loops of the embedding: utterances' vectors, and running means around a row."""

import numpy as np

from activedac.features.analysis import NEXT, OTHERS_LAST, PREVIOUS, Analysis
from activedac.features.spaces import RANK
from activedac.svm.compiler import kernel

# The spaces of a text's vector, and the parts of a row's surroundings. Each is `RANK` wide.
EXCHANGE, USAGE, TOPIC = range(3)
PARTS = 8
OWN_EXCHANGE, OWN_USAGE, HEARD, OWN_MEAN, SHARED_MEAN, TOPIC_MEAN = range(6)
OWN_AHEAD, OTHERS_AHEAD = range(6, PARTS)


@kernel(nogil=True)
def add_vectors(
    indptr: np.ndarray,
    indices: np.ndarray,
    data: np.ndarray,
    vectors: np.ndarray,
    sums: np.ndarray,
    first_column: int,
) -> None:
    """Add a CSR matrix times `vectors` to the columns of `sums` from `first_column` on."""
    for row in range(len(indptr) - 1):
        total = sums[row, first_column:]
        for entry in range(indptr[row], indptr[row + 1]):
            scale, vector = data[entry], vectors[indices[entry]]
            for column in range(np.uintp(len(vector))):
                total[column] += scale * vector[column]


@kernel(fastmath=True, nogil=True)
def standardise(vectors: np.ndarray, centre: np.ndarray) -> np.ndarray:
    """Centre utterances' vectors in place, and give them length one in the first two spaces."""
    for vector in vectors:
        for column in range(len(centre)):
            vector[column] -= centre[column]
        for space in (EXCHANGE, USAGE):
            part, squares = vector[space * RANK : (space + 1) * RANK], np.float32(0)
            for column in range(RANK):
                squares += part[column] ** 2
            scale = np.float32(1 / (np.sqrt(squares) + 1e-4))
            for column in range(RANK):
                part[column] *= scale
    return vectors


@kernel(fastmath=True, nogil=True)
def surroundings(
    vectors: np.ndarray,
    analysis: Analysis,
    rows: np.ndarray,
    window: np.ndarray,
    decays: np.ndarray,
) -> np.ndarray:
    """For each of `rows`: its own vector, the other side's last, and fading means around it."""
    links, speakers = analysis.links, analysis.speakers
    back, look_ahead = window
    own_decay, shared_decay, topic_decay, ahead_decay = decays
    parts = np.zeros((len(rows), PARTS * RANK), dtype=np.float32)
    total = np.empty((PARTS, RANK), dtype=np.float32)

    def add(part: int, scale: float, source: int, space: int) -> None:
        for column in range(RANK):
            total[part, column] += np.float32(scale) * vectors[source, space * RANK + column]

    for position, row in enumerate(rows):
        total[:] = 0
        add(OWN_EXCHANGE, 1.0, row, EXCHANGE)
        add(OWN_USAGE, 1.0, row, USAGE)
        if back and links[row, OTHERS_LAST] >= 0:
            add(HEARD, 1.0, links[row, OTHERS_LAST], EXCHANGE)
        own, shared, topic, source = 1 - own_decay, 1 - shared_decay, 1.0, row
        for _ in range(back):
            if speakers[source] == speakers[row]:
                add(OWN_MEAN, own, source, EXCHANGE)
                own *= own_decay
            add(SHARED_MEAN, shared, source, EXCHANGE)
            add(TOPIC_MEAN, topic, source, TOPIC)
            shared *= shared_decay
            topic *= topic_decay
            source = links[source, PREVIOUS]
            if source < 0:
                break
        length = np.float32(1e-12)
        for column in range(RANK):
            length += total[TOPIC_MEAN, column] ** 2
        for column in range(RANK):
            total[TOPIC_MEAN, column] /= np.sqrt(length)
        ahead, source = 1.0, row
        for _ in range(look_ahead):
            source = links[source, NEXT]
            if source < 0:
                break
            part = OWN_AHEAD if speakers[source] == speakers[row] else OTHERS_AHEAD
            add(part, ahead, source, EXCHANGE)
            ahead *= ahead_decay
        for part in range(PARTS):
            for column in range(RANK):
                parts[position, part * RANK + column] = total[part, column]
    return parts


@kernel(fastmath=True, nogil=True)
def project(parts: np.ndarray, components: np.ndarray) -> np.ndarray:
    """`parts @ components`, rounded the same for one row as for many, which BLAS is not."""
    projected = np.zeros((len(parts), components.shape[1]), dtype=np.float32)
    for row in range(len(parts)):
        for first in range(0, len(components), PARTS):  # several at once, for fewer writes
            for column in range(components.shape[1]):
                total = projected[row, column]
                for step in range(PARTS):
                    inner = np.uintp(first + step)
                    total += parts[row, inner] * components[inner, column]
                projected[row, column] = total
    return projected
