"""What keeping only the surer predictions gives, and the threshold for a wanted accuracy."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

_SHOWN = (0, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99)
_WANTED = (0.7, 0.8, 0.9, 0.95, 0.98, 0.99)
_CANDIDATES = (*(np.arange(100) / 100).tolist(), 0.995, 0.999)
_FEWEST_ROWS = 20


@dataclass(frozen=True, eq=False)
class Outcomes:
    """Each prediction's `confidence`, and whether it was `correct`."""

    confidence: np.ndarray
    correct: np.ndarray

    def coverage(self, thresholds: tuple[float, ...] = _SHOWN) -> pd.DataFrame:
        """For each threshold, the `share` of rows with that `confidence`, and their `accuracy`."""
        kept = ((least, self.correct[self.confidence >= least]) for least in thresholds)
        rows = [(c, len(own) / len(self.correct), own.mean()) for c, own in kept if len(own)]
        return pd.DataFrame(rows, columns=["confidence", "share", "accuracy"], dtype=float)

    def recommended(self, wanted: tuple[float, ...] = _WANTED) -> pd.DataFrame:
        """The lowest `min_confidence` for each `wanted` accuracy that one reaches.

        The lowest one that just reaches it here would often miss it on new data, so the accuracy
        must exceed it by a standard error.
        """
        table = self.coverage(_CANDIDATES).rename(columns={"confidence": "min_confidence"})
        rows = (table["share"] * len(self.correct)).round()
        found = [table[:0].assign(wanted=0.0)]
        for goal in wanted:
            reaches = table["accuracy"] >= goal + np.sqrt(goal * (1 - goal) / rows)
            found.append(table[reaches & (rows >= _FEWEST_ROWS)][:1].assign(wanted=goal))
        return pd.concat(found, ignore_index=True)[["wanted", *table.columns]]
