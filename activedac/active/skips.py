"""Learning what people skip, such as one speaker's turns, so that they are asked less of it."""

import numpy as np
lazy from scipy.stats import fisher_exact

from activedac.active.history import History
from activedac.models.fitting import Fit, fit
from activedac.models.labels import Labels
from activedac.models.pool import Pool
from activedac.models.settings import ModelSettings

_ANSWERED, _SKIPPED = 0, 1
_FOLDS = 5
# The test is repeated as answers come in, so it is strict.
_SIGNIFICANCE = 0.001
# These two bound the time: examples of each kind, and the growth in either that brings a new fit.
_MOST_EXAMPLES, _GROWTH = 300, 1.1


class SkipModel:
    """A second classifier on the pool's features, which tells skipped rows from answered ones.

    It is used only while it predicts held-out skips better than chance. So skips that are few,
    or follow no pattern, change nothing.
    """

    def __init__(self, pool: Pool) -> None:
        self._pool = pool
        self._counts = np.zeros(2)
        self._likely_skips = np.empty(0, dtype=np.intp)

    def without_likely_skips(self, history: History) -> History:
        """The history with the rows that would be skipped ruled out, unless no others are left."""
        if len(history.skipped) < _FOLDS:
            return history
        # The random sample counts too: it shows when people start to answer a kind of row again.
        answered = history.answered_rows()
        skipped = np.array(sorted(history.skipped))
        counts = np.array([len(answered), len(skipped)])
        if ((counts < self._counts) | (counts > _GROWTH * self._counts)).any():
            self._counts, self._likely_skips = counts, self._predict(answered, skipped)
        offered = history.without(self._likely_skips)
        return history if offered.is_asked.all() else offered

    def _predict(self, answered: np.ndarray, skipped: np.ndarray) -> np.ndarray:
        """The rows of the pool that are likelier to be skipped than answered."""
        rng = np.random.default_rng(0)
        kinds = [rng.permutation(rows)[:_MOST_EXAMPLES] for rows in (answered, skipped)]
        rows = np.concatenate(kinds)
        classes = np.repeat([_ANSWERED, _SKIPPED], [len(kind) for kind in kinds])

        def fitted(kept: np.ndarray | slice) -> Fit:
            labels = Labels(rows, classes, ["answered", "skipped"])
            return fit(self._pool, labels.take(kept), ModelSettings())

        confusion, folds = np.zeros((2, 2), dtype=int), np.arange(len(rows)) % _FOLDS
        for held_out in (folds == fold for fold in range(_FOLDS)):
            np.add.at(confusion, (classes[held_out], fitted(~held_out).predict(rows[held_out])), 1)
        if fisher_exact(confusion, alternative="greater").pvalue > _SIGNIFICANCE:
            return rows[:0]
        pool = np.arange(len(self._pool))
        return pool[fitted(slice(None)).predict(pool) == _SKIPPED]
