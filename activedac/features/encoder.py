"""The block of features that a pretrained encoder gives."""

import re
from collections.abc import Iterable

import numpy as np
import pandas as pd

from activedac.dialogue import Utterances
from activedac.features.analysis import Analysis
from activedac.features.block import Arrays, Block, Transform
from activedac.features.pretrained import Encoder

_COMPONENTS = 192
_SAMPLE_ROWS = 20_000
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
    """Each utterance's vector from an encoder, standardised and cut to its principal components."""

    name = "encoder"
    description = "its meaning, by the encoder"

    def __init__(self, encoder_name: str) -> None:
        self.encoder_name = encoder_name

    def fit(self, utterances: Utterances, analysis: Analysis, rows: np.ndarray) -> None:
        self.encoder = Encoder.find(self.encoder_name)
        vectors = self._vectors(utterances.text[rows[:: 1 + len(rows) // _SAMPLE_ROWS]])
        self.centre = vectors.mean(axis=0)
        spread = vectors.std(axis=0) + 1e-4
        vectors = (vectors - self.centre) / spread
        variances, directions = np.linalg.eigh((vectors.T @ vectors / len(vectors)).astype(float))
        variances, directions = variances[::-1][:_COMPONENTS], directions[:, ::-1][:, :_COMPONENTS]
        scale = np.sqrt(max(variances.sum(), 1))
        self.components = (directions / spread[:, None] / scale).astype(np.float32)

    @property
    def width(self) -> int:
        return self.components.shape[1]

    def prepare(self, utterances: Utterances, analysis: Analysis, rows: np.ndarray) -> Transform:
        self.encoder.encode(map(without_marks, set(utterances.text[rows])))
        return lambda chunk: (self._vectors(utterances.text[chunk]) - self.centre) @ self.components

    def _vectors(self, texts: np.ndarray) -> np.ndarray:
        positions, distinct = pd.factorize(texts)
        return self.encoder.vectors([without_marks(text) for text in distinct])[positions]

    def to_arrays(self) -> dict[str, np.ndarray]:
        names = {
            key: np.frombuffer(text.encode(), "u1") for key, text in vars(self.encoder).items()
        }
        return {**names, "centre": self.centre, "components": self.components}

    def load_arrays(self, arrays: Arrays) -> None:
        self.encoder = Encoder(*(arrays[key].tobytes().decode() for key in ("name", "revision")))
        self.centre, self.components = arrays["centre"], arrays["components"]
        if self.components.ndim != 2 or self.centre.shape != self.components.shape[:1]:
            raise ValueError("the encoder's components are malformed")
