"""The block of features that a pretrained encoder gives."""

import re
from collections.abc import Iterable

import numpy as np
import pandas as pd
from scipy.special import softmax
lazy from sklearn.cluster import KMeans
lazy from sklearn.preprocessing import normalize

from activedac.dialogue import Utterances
from activedac.features.analysis import Analysis
from activedac.features.block import Arrays, Block, Transform
from activedac.features.pretrained import Encoder
from activedac.features.spaces import principal_components

_COMPONENTS = 192
_SAMPLE_ROWS = 20_000
# With fewer than four texts a cluster, moving towards clusters loses accuracy.
_CLUSTERS, _FEWEST_TEXTS = 512, 2048
# Turns cosines into the log-odds of belonging to each cluster. Saved models rely on it.
_SHARPNESS = 15
# Marks of repairs, fillers and noises, as in Switchboard. An encoder was not trained on them.
_TRANSCRIPTION_MARKS = re.compile(
    r"\{[A-Z] |<+[^<>]{1,200}>+|(?<!\S)(?:[][{}+#/]+|-[-/]|\(\(|\)\))(?!\S)"
)


def without_marks(text: str) -> str:
    """The text as an encoder gets it."""
    return " ".join(_TRANSCRIPTION_MARKS.sub(" ", text).split())


def encode_ahead(name: str, texts: Iterable[str]) -> None:
    """Fill the cache of the encoder `name`, so that folds and workers need not encode again."""
    Encoder.find(name).encode(map(without_marks, set(texts)))


class Encoded(Block):
    """Each utterance's vector from an encoder, standardised and cut to its principal components.

    In a large pool, the vector then moves halfway to the nearest clusters of the pool's texts. So
    unlabelled texts help: one label speaks for the texts that mean the same.
    """

    name = "encoder"
    description = "its meaning, by the encoder"

    def __init__(self, encoder_name: str) -> None:
        self.encoder_name = encoder_name

    def fit(self, utterances: Utterances, analysis: Analysis, rows: np.ndarray) -> None:
        self.encoder = Encoder.find(self.encoder_name)
        texts = utterances.text[rows[:: 1 + len(rows) // _SAMPLE_ROWS]]
        vectors = self._vectors(texts)
        self.centre = vectors.mean(axis=0)
        spread = vectors.std(axis=0) + 1e-4
        directions, variances = principal_components((vectors - self.centre) / spread, _COMPONENTS)
        self.components = directions / spread[:, None] / np.sqrt(max(variances.sum(), 1))
        self.clusters = self.components[:0]
        if len(distinct := pd.unique(texts)) >= _FEWEST_TEXTS:
            means = KMeans(_CLUSTERS, init="random", n_init=1, max_iter=3, random_state=0)
            means.fit(normalize(self._columns(distinct)))
            self.clusters = normalize(means.cluster_centers_)

    @property
    def width(self) -> int:
        return self.components.shape[1]

    def prepare(self, utterances: Utterances, analysis: Analysis, rows: np.ndarray) -> Transform:
        self.encoder.encode(map(without_marks, set(utterances.text[rows])))
        return lambda chunk: self._columns(utterances.text[chunk])

    def _columns(self, texts: np.ndarray) -> np.ndarray:
        vectors = (self._vectors(texts) - self.centre) @ self.components
        if not len(self.clusters):
            return vectors
        vectors = normalize(vectors)
        memberships = softmax(_SHARPNESS * vectors @ self.clusters.T, axis=1)
        return normalize(vectors + memberships @ self.clusters)

    def _vectors(self, texts: np.ndarray) -> np.ndarray:
        positions, distinct = pd.factorize(texts)
        return self.encoder.vectors([without_marks(text) for text in distinct])[positions]

    def to_arrays(self) -> dict[str, np.ndarray]:
        names = {
            key: np.frombuffer(text.encode(), "u1") for key, text in vars(self.encoder).items()
        }
        return names | {key: getattr(self, key) for key in ("centre", "components", "clusters")}

    def load_arrays(self, arrays: Arrays) -> None:
        self.encoder = Encoder(*(arrays[key].tobytes().decode() for key in ("name", "revision")))
        self.centre, self.components = arrays["centre"], arrays["components"]
        self.clusters = arrays.get("clusters", self.components[:0])  # format 2 has none
        expected = (*self.centre.shape, *self.clusters.shape[1:])
        if self.components.ndim != 2 or self.components.shape != expected:
            raise ValueError("the encoder's components are malformed")
