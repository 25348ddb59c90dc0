"""TF-IDF blocks, for acts that depend on what an utterance is about, such as intents.

Saved models rely on how the keys are made here.
"""

import string
import unicodedata
from abc import abstractmethod
from collections.abc import Iterable
from functools import cache, partial
from typing import Any

import numpy as np

from activedac.dialogue import Utterances
from activedac.features.analysis import NEXT, PREVIOUS, Analysis, Stream, mix, sample_stretches
from activedac.features.block import Arrays, Block, SparseRows, Transform
from activedac.features.cues import SELF, Grams, compile_recipe, cue_keys
from activedac.features.key_index import KeyedRows, KeyIndex, commonest, distinct_columns
from activedac.features.phrases import describe_cues, quoted
from activedac.svm.compiler import kernel

_LIMIT, _SAMPLE_ROWS = 30_000, 50_000
# The Euclidean length of a row, until the block's weight is learned. Content matters little in a
# conversation, and much for texts that stand alone.
_LENGTH_IN_DIALOGUE, _LENGTH_ALONE = 0.4, 1.6
_GRAM = 4
_SPACE = ord(" ")
_normalise = partial(unicodedata.normalize, "NFKC")


class TfIdf(Block):
    """Terms that are present, weighted by inverse document frequency, in rows of equal length."""

    @abstractmethod
    def terms(self, utterances: Utterances, analysis: Analysis, rows: np.ndarray) -> KeyedRows:
        """Each row's terms."""

    def fit(self, utterances: Utterances, analysis: Analysis, rows: np.ndarray) -> None:
        rows = sample_stretches(rows, _SAMPLE_ROWS)
        keys, counts = commonest(self.terms(utterances, analysis, rows).keys, _LIMIT)
        self.index = KeyIndex(keys)
        self.idf = np.log((len(rows) + 1) / (counts.clip(max=len(rows)) + 1), dtype=np.float32) + 1
        alone = np.mean(analysis.links[rows][:, [PREVIOUS, NEXT]].max(axis=1) < 0) > 0.5
        self.row_length = np.array([_LENGTH_ALONE if alone else _LENGTH_IN_DIALOGUE])

    @property
    def width(self) -> int:
        return len(self.index)

    def prepare(self, utterances: Utterances, analysis: Analysis, rows: np.ndarray) -> Transform:
        def transform(chunk: np.ndarray) -> SparseRows:
            indptr, keys, values = self.terms(utterances, analysis, chunk)
            columns = self.index.columns(keys)
            _weigh(indptr, columns, values, self.idf, self.row_length.item())
            return SparseRows(*distinct_columns(indptr, columns, values, self.width))

        return transform

    def to_arrays(self) -> dict[str, np.ndarray]:
        return {"keys": self.index.keys, "idf": self.idf, "row_length": self.row_length}

    def load_arrays(self, arrays: Arrays) -> None:
        self.index, self.idf = KeyIndex(arrays["keys"]), arrays["idf"]
        self.row_length = arrays["row_length"].reshape(1)
        if self.idf.shape != (self.width,) or not (self.idf > 0).all():
            raise ValueError(f"the block {self.name} is malformed")

    def column_names(self) -> list[str]:
        return self.index.names()


class Words(TfIdf):
    """The utterance's words and pairs of words."""

    name = "words"
    recipe = compile_recipe(
        [Grams(1, SELF, Stream.WORDS, 1, scaled=False), Grams(0.7, SELF, Stream.WORDS, 2, False)]
    )

    def terms(self, utterances: Utterances, analysis: Analysis, rows: np.ndarray) -> KeyedRows:
        return KeyedRows(*cue_keys(analysis, self.recipe, rows))

    def describe(
        self, utterances: Utterances, analysis: Analysis, row: int, columns: np.ndarray
    ) -> list[str]:
        return describe_cues(utterances, analysis, self.recipe, row, self.index.keys[columns])


class Characters(TfIdf):
    """Character 4-grams within words, which match across inflections, compounds and typos."""

    name = "characters"
    has_fixed_phrases = False

    def terms(self, utterances: Utterances, analysis: Analysis, rows: np.ndarray) -> KeyedRows:
        return _character_terms(utterances.text[rows])

    def describe(
        self, utterances: Utterances, analysis: Analysis, row: int, columns: np.ndarray
    ) -> list[str]:
        """Each n-gram is credited to the word that holds it."""
        words = [word.strip(string.punctuation) for word in utterances.text[row].split()]
        indptr, keys, _ = _character_terms(words)
        phrases = [f"says {quoted([word.casefold()])}" for word in words]
        holders = dict(
            zip(keys.tolist(), np.repeat(phrases, np.diff(indptr)).tolist(), strict=True)
        )
        return [holders[key] for key in self.index.keys[columns].tolist()]


def _character_terms(given: Iterable[str]) -> KeyedRows:
    texts = list(map(str.casefold, map(_normalise, given)))
    joined = " ".join([*texts, ""]).encode("utf-32-le", "surrogatepass")
    points = np.frombuffer(joined, np.uint32)
    lengths = np.fromiter(map(len, texts), np.int64, len(texts)) + 1
    indptr, keys = _character_grams(points, lengths, _is_letter())
    return KeyedRows(indptr, keys, np.ones(len(keys), dtype=np.float32))


@cache
def _is_letter() -> np.ndarray:
    """By code point: letters, their accents and digits. Higher points than these all count."""
    return np.array([unicodedata.category(chr(point))[0] in "LMN" for point in range(0x3100)])


@kernel(nogil=True)
def _character_grams(
    points: np.ndarray, lengths: np.ndarray, is_letter: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """The n-grams of each word with a space on either side. Each text ends with a space."""
    indptr = np.zeros(len(lengths) + 1, dtype=np.int64)
    keys = np.empty(len(points), dtype=np.int64)
    start = written = 0
    for row, length in enumerate(lengths):
        first, second, third, seen = 0, 0, _SPACE, 1
        for point in points[start : start + length]:
            in_word = point >= len(is_letter) or is_letter[point]
            last: Any = np.int64(point) if in_word else _SPACE
            seen += 1
            if seen >= _GRAM:
                keys[written] = mix(mix(0, first << 32 | second), third << 32 | last)
                written += 1
            first, second, third = second, third, last
            if not in_word:
                seen = 1
        start += length
        indptr[row + 1] = written
    return indptr, keys[:written]


@kernel(nogil=True)
def _weigh(
    indptr: np.ndarray, indices: np.ndarray, data: np.ndarray, idf: np.ndarray, length: float
) -> None:
    """Weight and scale rows in place. An unknown term, in column -1, counts as the rarest one."""
    for row in range(len(indptr) - 1):
        entries, total = range(np.uintp(indptr[row]), np.uintp(indptr[row + 1])), 1e-12
        for entry in entries:
            data[entry] *= idf[indices[entry]]
            total += data[entry] ** 2
        scale = np.float32(length / np.sqrt(total))
        for entry in entries:
            data[entry] *= scale
