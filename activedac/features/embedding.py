"""A few dense columns that place an utterance, and the talk around it, in the learned spaces."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial

import numpy as np

from activedac.features.analysis import Analysis
from activedac.features.recipes import gist_recipe, word_recipe
from activedac.features.spaces import RANK, learn_spaces
from activedac.features.surroundings import PARTS, project, surroundings
from activedac.features.vocabulary import Vocabulary

WIDTH = 64
_VOCABULARY_LIMIT = 8000
_SAMPLE_ROWS, _COMPONENT_ROWS = 250_000, 20_000

# How much each part of a row's surroundings counts.
_PART_WEIGHTS = np.array([0.6, 0.5, 0.25, 0.35, 0.35, 0.3, 0.3, 0.3], dtype=np.float32)
# How much of a running mean is left after a step: the speaker's own manner, everyone's manner,
# the topic, and what lies ahead.
_DECAYS = np.array([0.65, 0.85, 0.98, 0.7], dtype=np.float32)


@dataclass
class Embedding:
    """Words and cues to vectors, vectors to surroundings, surroundings to `WIDTH` columns."""

    gists: Vocabulary
    words: Vocabulary
    manner: np.ndarray
    word_vectors: np.ndarray
    text_centre: np.ndarray
    window: np.ndarray  # how far to look back and ahead
    decays: np.ndarray
    centre: np.ndarray
    components: np.ndarray

    @classmethod
    def learn(cls, analysis: Analysis, rows: np.ndarray, back: int, ahead: int) -> "Embedding":
        rows = sample_stretches(rows, _SAMPLE_ROWS)
        gists = Vocabulary.learn(gist_recipe(), analysis, rows, _VOCABULARY_LIMIT)
        words = Vocabulary.learn(word_recipe(), analysis, rows, _VOCABULARY_LIMIT)
        gist_rows, word_rows = gists.matrix(analysis, rows), words.matrix(analysis, rows)
        manner, word_vectors = learn_spaces(
            analysis, rows, gist_rows, word_rows, words.sequence(analysis, rows)
        )
        uncentred = np.hstack([gist_rows @ manner, word_rows @ word_vectors])
        text_centre = uncentred.mean(axis=0, dtype=np.float64).astype(np.float32)
        # Only `rows` get a vector here, so that held-out text shapes nothing.
        vectors = np.zeros((len(analysis.links), 3 * RANK), dtype=np.float32)
        vectors[rows] = _standardised(uncentred, text_centre)
        window = np.array([back, ahead], dtype=np.int64)
        spaced = rows[:: 1 + len(rows) // _COMPONENT_ROWS].copy()
        parts = surroundings(vectors, analysis, spaced, window, _DECAYS)
        centre = parts.mean(axis=0)
        parts -= centre
        spread = np.sqrt(parts.var(axis=0).reshape(PARTS, RANK).sum(axis=1))
        scale = np.repeat(_PART_WEIGHTS / np.maximum(spread, 0.01), RANK)
        parts *= scale
        strengths, directions = np.linalg.eigh((parts.T @ parts).astype(np.float64))
        directions = (directions * (strengths > 1e-6))[:, : -WIDTH - 1 : -1]
        components = np.ascontiguousarray(scale[:, None] * directions, dtype=np.float32)
        return cls(
            gists, words, manner, word_vectors, text_centre, window, _DECAYS, centre, components
        )

    def checked(self) -> "Embedding":
        """Compiled code checks no bounds, so arrays from a file are checked here."""
        shapes = [array.shape for array in (self.manner, self.word_vectors, self.components)]
        expected = [(len(self.gists), RANK), (len(self.words), 2 * RANK), (PARTS * RANK, WIDTH)]
        if shapes != expected or self.window.shape != (2,) or self.decays.shape != _DECAYS.shape:
            raise ValueError("the embedding is malformed")
        return self

    def columns(self, analysis: Analysis) -> Callable[[np.ndarray], np.ndarray]:
        """A function from rows of `analysis` to their dense columns."""
        everything = np.arange(len(analysis.links))
        gists, words = (part.matrix(analysis, everything) for part in (self.gists, self.words))
        vectors = np.hstack([gists @ self.manner, words @ self.word_vectors])
        vectors = _standardised(vectors, self.text_centre)
        surround = partial(surroundings, vectors, analysis, window=self.window, decays=self.decays)
        return lambda rows: project(surround(rows) - self.centre, self.components)


def _standardised(vectors: np.ndarray, centre: np.ndarray) -> np.ndarray:
    """Centre texts' vectors in place, and give their manner and their usage length one."""
    vectors -= centre
    for space in (vectors[:, :RANK], vectors[:, RANK : 2 * RANK]):
        space /= np.sqrt(np.einsum("ij,ij->i", space, space))[:, None] + 1e-4
    return vectors


def sample_stretches(rows: np.ndarray, limit: int, stretch: int = 200) -> np.ndarray:
    """About `limit` of `rows`, in evenly spaced runs, so that neighbours stay together."""
    share = min(limit / max(len(rows), 1), 1.0)
    return rows[(np.arange(len(rows)) // stretch * share) % 1 < share]
