"""The words that a model was trained among. Its scores mean little for text that has none."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from activedac.features.analysis import Analysis, Stream

# Familiarity is full while this share of the words is known, and falls to the least below it.
_USUAL_SHARE = 0.6
_LEAST = 0.05


@dataclass(frozen=True, eq=False)
class KnownWords:
    """The sorted hashes of the words and marks of every training utterance, labelled or not."""

    hashes: np.ndarray

    @classmethod
    def learn(cls, analysis: Analysis) -> KnownWords:
        """From the analysis of the training data."""
        return cls(np.sort(pd.unique(analysis.items)))

    def familiarity(self, analysis: Analysis, rows: np.ndarray) -> np.ndarray:
        """How far each row's scores can be trusted, up to 1.

        That follows from its words or, if it has none, from its marks, such as emoji.
        """
        streams = len(Stream) * rows + Stream.WORDS
        has_no_word = analysis.starts[streams] == analysis.starts[streams + 1]
        streams[has_no_word] += Stream.TOKENS - Stream.WORDS
        starts = analysis.starts[streams]
        counts = analysis.starts[streams + 1] - starts
        # All the rows' words in one array, each with the place of its row.
        owners = np.repeat(np.arange(len(rows)), counts)
        words = analysis.items[np.arange(len(owners)) + (starts + counts - counts.cumsum())[owners]]
        unknown = self.hashes.searchsorted(words) == self.hashes.searchsorted(words, "right")
        known_share = 1 - np.bincount(owners, unknown, len(rows)) / np.maximum(counts, 1)
        return np.interp(known_share, [0, _USUAL_SHARE], [_LEAST, 1])
