"""A linear model that is taught by one source's guesses, as if they were labels."""

from collections.abc import Sequence
from dataclasses import dataclass
from weakref import WeakKeyDictionary

import numpy as np

from activedac.guesses import Guesses
from activedac.models.held_out import known_scores, out_of_fold_scores
from activedac.models.labels import Labels
from activedac.models.learner import Learner
from activedac.models.pool import Pool
from activedac.models.settings import ModelSettings

_FOLDS = 5


@dataclass(frozen=True, eq=False)
class Taught:
    """A `learner`, with out-of-fold `scores` for the ascending `rows` that it learned from.

    Those scores show where a guess differs from the source's guesses for similar rows. The
    source `follows_the_text` if those scores predict its guesses clearly better than chance.
    """

    learner: Learner
    rows: np.ndarray
    scores: np.ndarray
    follows_the_text: bool

    def pool_scores(self, rows: np.ndarray) -> np.ndarray:
        """Scores for rows of the pool, none of which has seen the row's own guess."""
        scores, is_known = known_scores(self.learner, rows), np.isin(rows, self.rows)
        scores[is_known] = self.scores[self.rows.searchsorted(rows[is_known])]
        return scores


# Guesses seldom change, so every fit of a learning curve or a project shares their models.
_TAUGHT: WeakKeyDictionary[Guesses, tuple[Sequence[object], Taught]] = WeakKeyDictionary()


def taught_by(guesses: Guesses, pool: Pool, settings: ModelSettings, several: bool) -> Taught:
    """The model that `guesses` teach."""
    key, settings = (pool, several), ModelSettings(settings.features)
    if guesses not in _TAUGHT or _TAUGHT[guesses][0] != key:
        labels, rng = _as_labels(guesses, several), np.random.default_rng(0)
        learner = Learner(pool.matrix, settings, pool.blocks).fit(labels, rng)
        places, scores = out_of_fold_scores(learner, labels, pool.groups(labels.rows), rng, _FOLDS)
        follows = _beats_chance(scores, labels.take(places))
        _TAUGHT[guesses] = key, Taught(learner, labels.rows[places], scores, follows)
    return _TAUGHT[guesses][1]


def _beats_chance(scores: np.ndarray, labels: Labels) -> bool:
    """Whether the best act is among the guessed ones more often, by three standard errors."""
    if not scores.size:
        return False
    best = scores.argmax(axis=1)
    hits = labels.classes[np.arange(len(best)), best] if labels.several else labels.classes == best
    expected = labels.counts[best].mean()
    return bool(hits.sum() - expected > 3 * np.sqrt(expected))


def _as_labels(guesses: Guesses, several: bool) -> Labels:
    rows = np.flatnonzero(guesses.covered)
    table = guesses.probabilities[rows]
    if several:
        return Labels(rows, (table >= 0.5).toarray(), guesses.acts)
    if not table.nnz:
        return Labels(rows[:0], rows[:0], guesses.acts)
    return Labels(rows, table.argmax(axis=1), guesses.acts, weights=table.max(axis=1).toarray())
