"""The block of dense columns that is learned from the unlabelled pool."""

import numpy as np

from activedac.dialogue import Utterances
from activedac.features.analysis import REACH, Analysis, sample_stretches
from activedac.features.block import Arrays, Block, Transform, under_prefix, with_prefix
from activedac.features.recipes import phrase_recipe, word_recipe
from activedac.features.spaces import RANK, learn_spaces, principal_components
from activedac.features.surroundings import PARTS, add_vectors, project, standardise, surroundings
from activedac.features.vocabulary import Vocabulary

_WIDTH = 64
_CHUNK_ROWS = 4096
_VOCABULARY_LIMIT = 8000
# More rows gain nothing. With half as many, Switchboard loses a third of a point.
_SAMPLE_ROWS, _COMPONENT_ROWS = 120_000, 20_000

# The standard deviation of each part of a row's surroundings. The block's is then about 1.
_PART_SPREAD = 0.42
# How much of a running mean is left after a step: over the speaker's own utterances, over
# everyone's, over the topic, and over later utterances.
_DECAYS = np.array([0.65, 0.85, 0.98, 0.7], dtype=np.float32)
_SAVED = (
    "phrase_vectors",
    "word_vectors",
    "text_centre",
    "window",
    "decays",
    "centre",
    "components",
)


class Embedding(Block):
    """Principal components of an utterance's vector and of running means over its dialogue.

    An utterance's vector is the sum of those of its words and short phrases, which come from
    co-occurrence in the pool (see `spaces`).

    Parameters
    ----------
    before : int
        If it is 0, no earlier utterance is used; otherwise up to `REACH` are.
    after : int
        How many later utterances are used.
    """

    name = "embedding"
    description = "its likeness to other utterances"

    def __init__(self, before: int, after: int) -> None:
        self.window = np.array([REACH if before else 0, after], dtype=np.int64)
        self.decays = _DECAYS

    def fit(self, utterances: Utterances, analysis: Analysis, rows: np.ndarray) -> None:
        rows = sample_stretches(rows, _SAMPLE_ROWS)
        self.phrases = Vocabulary.learn(phrase_recipe(), analysis, rows, _VOCABULARY_LIMIT)
        self.words = Vocabulary.learn(word_recipe(), analysis, rows, _VOCABULARY_LIMIT)
        phrases, words = self.phrases.matrix(analysis, rows), self.words.matrix(analysis, rows)
        self.phrase_vectors, self.word_vectors = learn_spaces(
            analysis, rows, phrases, words, self.words.sequence(analysis, rows)
        )
        uncentred = self._text_vectors(analysis, rows)
        self.text_centre = uncentred.mean(axis=0, dtype=np.float64).astype(np.float32)
        # Only `rows` get a vector here, so that held-out text shapes nothing.
        vectors = np.zeros((len(utterances), 3 * RANK), dtype=np.float32)
        vectors[rows] = standardise(uncentred, self.text_centre)
        spaced = rows[:: 1 + len(rows) // _COMPONENT_ROWS].copy()
        self._fit_components(surroundings(vectors, analysis, spaced, self.window, self.decays))

    def _fit_components(self, parts: np.ndarray) -> None:
        self.centre = parts.mean(axis=0)
        parts -= self.centre
        spread = np.sqrt(parts.var(axis=0).reshape(PARTS, RANK).sum(axis=1))
        scale = np.repeat(_PART_SPREAD / np.maximum(spread, 0.01), RANK)
        directions, variances = principal_components(parts * scale, _WIDTH)
        self.components = np.ascontiguousarray(scale[:, None] * directions * (variances > 1e-9))

    @property
    def width(self) -> int:
        return self.components.shape[1]

    def prepare(self, utterances: Utterances, analysis: Analysis, rows: np.ndarray) -> Transform:
        vectors = self._text_vectors(analysis, np.arange(len(utterances)))
        standardise(vectors, self.text_centre)

        def transform(chunk: np.ndarray) -> np.ndarray:
            parts = surroundings(vectors, analysis, chunk, self.window, self.decays)
            return project(parts - self.centre, self.components)

        return transform

    def _text_vectors(self, analysis: Analysis, rows: np.ndarray) -> np.ndarray:
        vectors = np.zeros((len(rows), 3 * RANK), dtype=np.float32)
        for start in range(0, len(rows), _CHUNK_ROWS):
            chunk, sums = rows[start : start + _CHUNK_ROWS], vectors[start:]
            add_vectors(*self.phrases.sparse_rows(analysis, chunk), self.phrase_vectors, sums, 0)
            add_vectors(*self.words.sparse_rows(analysis, chunk), self.word_vectors, sums, RANK)
        return vectors

    def to_arrays(self) -> dict[str, np.ndarray]:
        return {
            **with_prefix("phrases", self.phrases.to_arrays()),
            **with_prefix("words", self.words.to_arrays()),
            **{name: getattr(self, name) for name in _SAVED},
        }

    def load_arrays(self, arrays: Arrays) -> None:
        self.phrases = Vocabulary.from_arrays(under_prefix("phrases", arrays))
        self.words = Vocabulary.from_arrays(under_prefix("words", arrays))
        vars(self).update({name: arrays[name] for name in _SAVED})
        # Compiled code checks no bounds.
        if not (
            self.phrase_vectors.shape == (len(self.phrases), RANK)
            and self.word_vectors.shape == (len(self.words), 2 * RANK)
            and self.components.shape == (PARTS * RANK, _WIDTH)
            and self.text_centre.shape == (3 * RANK,)
            and self.window.shape == (2,)
            and self.decays.shape == _DECAYS.shape
        ):
            raise ValueError("the embedding is malformed")
