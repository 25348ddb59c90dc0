"""A row's features, gathered under the phrases that describe them."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

import numpy as np

from activedac.dialogue import Utterances
from activedac.features.analysis import Analysis, analyse
from activedac.features.transformer import DialogueFeatures

INTERCEPT = "how common the acts are"


class RowCues(NamedTuple):
    """A row's filled `columns`, of which the last is the intercept's, and their `values`."""

    columns: np.ndarray
    values: np.ndarray
    describe: Callable[[np.ndarray], np.ndarray]

    def totals(self, weights: np.ndarray) -> dict[str, float]:
        """What each phrase adds to a score, given a weight for each of `columns`."""
        amounts = self.values * weights
        counted = np.flatnonzero(amounts[:-1])
        totals = {INTERCEPT: float(amounts[-1])}
        phrases = self.describe(self.columns[counted])
        for phrase, amount in zip(phrases, amounts[counted].tolist(), strict=True):
            totals[phrase] = totals.get(phrase, 0) + amount
        return totals


class Phrases:
    """Finds each column's phrase, which takes long, and remembers those that never change."""

    def __init__(self, features: DialogueFeatures) -> None:
        self._features, self._blocks = features, list(features.blocks_.values())
        self._starts = np.cumsum([0, *(block.width for block in self._blocks)])
        self._phrases = np.empty(features.width, dtype=object)
        self._is_known = np.zeros(features.width, dtype=bool)

    def of(self, utterances: Utterances, rows: np.ndarray) -> Iterator[RowCues]:
        """The cues of each of `rows`. The other utterances are their context."""
        analysis = analyse(utterances)
        matrix = self._features.transform(utterances, rows, analysis)
        for place, row in enumerate(rows.tolist()):
            entries = slice(matrix.indptr[place], matrix.indptr[place + 1])
            yield RowCues(
                np.append(matrix.indices[entries], -1),
                np.append(matrix.data[entries], np.float32(1)),
                partial(self._describe, utterances, analysis, row),
            )

    def _describe(
        self, utterances: Utterances, analysis: Analysis, row: int, columns: np.ndarray
    ) -> np.ndarray:
        new = columns[~self._is_known[columns]]
        owners = np.searchsorted(self._starts, new, side="right") - 1
        for number in set(owners.tolist()):
            block, own = self._blocks[number], new[owners == number]
            within = own - self._starts[number]
            self._phrases[own] = block.describe(utterances, analysis, row, within)
            self._is_known[own] = block.has_fixed_phrases
        return self._phrases[columns]
