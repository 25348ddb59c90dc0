"""A dimension as the loop sees it, and how several of them share a batch."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from activedac.guesses import Guesses
from activedac.models.fitting import Fit
from activedac.scheme import Dimension

# A row with a wider margin than this teaches a dimension nothing.
_WIDE_MARGIN = 1.0


@dataclass(frozen=True, eq=False)
class PoolDimension:
    """A dimension, with the rows of a pool that it `applies` to (default: all) and its guesses."""

    dimension: Dimension = Dimension()
    applies: np.ndarray | None = None
    guesses: Sequence[Guesses] = ()


def margins_in(models: Sequence[Fit], rows: np.ndarray) -> np.ndarray:
    """The mean margin of each row in other dimensions. It is wide where they don't apply."""
    total = np.full((len(models), len(rows)), _WIDE_MARGIN, dtype=np.float32)
    for margins, model in zip(total, models, strict=True):
        asked = slice(None) if model.applies is None else model.applies[rows]
        margins[asked] = model.choice.margins(model.scores(rows[asked])).clip(max=_WIDE_MARGIN)
    return total.mean(axis=0)
