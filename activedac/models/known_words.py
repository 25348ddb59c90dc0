"""The words that a model was trained among. Its scores mean little for text that has none."""

from dataclasses import dataclass

import numpy as np

from activedac.features.analysis import Analysis, Stream

# Familiarity is full while this share of the words is known, and falls to the least below it.
_USUAL_SHARE = 0.6
_LEAST = 0.05


@dataclass(frozen=True, eq=False)
class KnownWords:
    """The sorted hashes of the words of every training utterance, labelled or not."""

    hashes: np.ndarray

    @classmethod
    def learn(cls, analysis: Analysis) -> "KnownWords":
        return cls(np.unique(_words(analysis, np.arange(len(analysis.links)))[0]))

    def familiarity(self, analysis: Analysis, rows: np.ndarray) -> np.ndarray:
        """How far each row's scores can be trusted, up to 1, which a row without words gets."""
        words, counts = _words(analysis, rows)
        unknown = self.hashes.searchsorted(words) == self.hashes.searchsorted(words, "right")
        owners = np.repeat(np.arange(len(rows)), counts)
        known_share = 1 - np.bincount(owners, unknown, len(rows)) / np.maximum(counts, 1)
        return np.interp(known_share, [0, _USUAL_SHARE], [_LEAST, 1])


def _words(analysis: Analysis, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The words of `rows`, one row after another, and how many each row has."""
    streams = len(Stream) * rows + Stream.WORDS
    starts = analysis.starts[streams]
    counts = analysis.starts[streams + 1] - starts
    shifts = np.repeat(starts - (np.cumsum(counts) - counts), counts)
    return analysis.items[np.arange(len(shifts)) + shifts], counts
