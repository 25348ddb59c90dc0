"""Which rows to get guesses for, when guesses cost money."""

from collections.abc import Sequence

import numpy as np

from activedac.active.dimensions import margins_in
from activedac.models.fitting import Fit
from activedac.models.learner import chunks


def worth_guessing(
    models: Sequence[Fit], candidates: np.ndarray, count: int, rng: np.random.Generator
) -> np.ndarray:
    """The `count` candidates of which the dimensions' models are least sure.

    Until a model can tell two answers apart, they are drawn at random.
    """
    models = [model for model in models if model.can_discriminate]
    if not models or not len(candidates):
        return rng.permutation(candidates)[:count]
    margins = np.concatenate([margins_in(models, rows) for rows in chunks(candidates)])
    return candidates[np.lexsort((rng.random(len(margins)), margins))[:count]]
