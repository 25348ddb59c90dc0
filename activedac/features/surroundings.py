"""Compiled running means of the vectors of the utterances around a row."""

import numpy as np

from activedac.features.analysis import NEXT, OTHERS_LAST, PREVIOUS, Analysis
from activedac.features.spaces import RANK
from activedac.svm.compiler import kernel

# The spaces of a text's vector, and the parts of a row's surroundings. Each is `RANK` wide.
MANNER, USAGE, TOPIC = range(3)
PARTS = 8
OWN_MANNER, OWN_USAGE, HEARD, OWN_RUN, SHARED_RUN, TOPIC_RUN, OWN_AHEAD, OTHERS_AHEAD = range(PARTS)


@kernel(fastmath=True, nogil=True)
def surroundings(
    vectors: np.ndarray,
    analysis: Analysis,
    rows: np.ndarray,
    window: np.ndarray,
    decays: np.ndarray,
) -> np.ndarray:
    links, speakers = analysis.links, analysis.speakers
    parts = np.zeros((len(rows), PARTS * RANK), dtype=np.float32)
    total = np.empty((PARTS, RANK), dtype=np.float32)

    def add(part: int, scale: float, source: int, space: int) -> None:
        for column in range(RANK):
            total[part, column] += np.float32(scale) * vectors[source, space * RANK + column]

    for position, row in enumerate(rows):
        total[:] = 0
        add(OWN_MANNER, 1.0, row, MANNER)
        add(OWN_USAGE, 1.0, row, USAGE)
        if window[0] and links[row, OTHERS_LAST] >= 0:
            add(HEARD, 1.0, links[row, OTHERS_LAST], MANNER)
        own, shared, topic, source = 1 - decays[0], 1 - decays[1], 1.0, row
        for _ in range(window[0]):
            if speakers[source] == speakers[row]:
                add(OWN_RUN, own, source, MANNER)
                own *= decays[0]
            add(SHARED_RUN, shared, source, MANNER)
            add(TOPIC_RUN, topic, source, TOPIC)
            shared *= decays[1]
            topic *= decays[2]
            source = links[source, PREVIOUS]
            if source < 0:
                break
        length = np.float32(1e-12)
        for column in range(RANK):
            length += total[TOPIC_RUN, column] ** 2
        for column in range(RANK):
            total[TOPIC_RUN, column] /= np.sqrt(length)
        ahead, source = 1.0, row
        for _ in range(window[1]):
            source = links[source, NEXT]
            if source < 0:
                break
            add(
                OWN_AHEAD if speakers[source] == speakers[row] else OTHERS_AHEAD,
                ahead,
                source,
                MANNER,
            )
            ahead *= decays[3]
        for part in range(PARTS):
            for column in range(RANK):
                parts[position, part * RANK + column] = total[part, column]
    return parts


@kernel(fastmath=True, nogil=True)
def project(parts: np.ndarray, components: np.ndarray) -> np.ndarray:
    """`parts @ components`, rounded the same for one row as for many, which BLAS is not."""
    projected = np.zeros((len(parts), components.shape[1]), dtype=np.float32)
    for row in range(len(parts)):
        for inner in range(len(components)):
            scale = parts[row, inner]
            for column in range(components.shape[1]):
                projected[row, column] += scale * components[inner, column]
    return projected
