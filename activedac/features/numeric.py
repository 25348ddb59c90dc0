"""The block of the user's own numeric columns, such as acoustic measures or an embedding."""

import numpy as np

from activedac.dialogue import Utterances
from activedac.errors import UserError
from activedac.features.analysis import Analysis
from activedac.features.block import Arrays, Block, Transform

_ROW_LENGTH = 0.4


class Numeric(Block):
    """`Utterances.dense`, standardised. A missing value counts as its column's mean."""

    name = "numeric"
    description = "its numeric columns"

    def fit(self, utterances: Utterances, analysis: Analysis, rows: np.ndarray) -> None:
        dense = np.empty((1, 0)) if utterances.dense is None else utterances.dense[rows]
        known = np.ma.masked_invalid(dense.astype(np.float64))
        spread = known.std(axis=0).filled(0) * np.sqrt(dense.shape[1]) / _ROW_LENGTH
        self.centre = known.mean(axis=0).filled(0)
        self.spread = np.where(spread > 1e-12, spread, np.inf)

    @property
    def width(self) -> int:
        return len(self.centre)

    def prepare(self, utterances: Utterances, analysis: Analysis, rows: np.ndarray) -> Transform:
        given = utterances.dense
        if given is None:
            return lambda chunk: np.zeros((len(chunk), self.width), dtype=np.float32)
        if given.shape[1] != self.width:
            raise UserError(
                f"The model was trained with {self.width} dense columns but got {given.shape[1]}. "
                "Give the same columns, or none."
            )

        def standardised(chunk: np.ndarray) -> np.ndarray:
            known = np.where(np.isfinite(given[chunk]), given[chunk], self.centre)
            return (known - self.centre) / self.spread

        return standardised

    def to_arrays(self) -> dict[str, np.ndarray]:
        return {"centre": self.centre, "spread": self.spread}

    def load_arrays(self, arrays: Arrays) -> None:
        self.centre, self.spread = arrays["centre"], arrays["spread"]
