"""The one path from labels to scores: for learning curves, models, projects and reports."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from activedac.errors import UserError
from activedac.models.calibration import MAX_SCORES, Calibration, selectivity_of
from activedac.models.held_out import ENOUGH_HELD_OUT, HeldOut, known_scores, out_of_fold_scores
from activedac.models.labels import Labels
from activedac.models.learner import Learner, chunks
from activedac.models.pool import Pool, unlabelled_sample
from activedac.models.sequence import SecondStage, corrected, learn_second_stage
from activedac.models.settings import ModelSettings
from activedac.svm import best_classes

_FOLDS = 10
# Each step has a generator of its own, so it doesn't matter which is asked for first.
_FITTING, _HOLDING_OUT, _SECOND_STAGE = range(3)


def fit(
    pool: Pool,
    labels: Labels,
    settings: ModelSettings,
    seed: int | Sequence[int] = 0,
    *,
    estimator: Any = None,
    start: Fit | None = None,
) -> Fit:
    """Learn the acts of a pool's rows.

    Parameters
    ----------
    pool : Pool
    labels : Labels
    settings : ModelSettings
    seed : int or sequence of int
        Decides the order of training, and the folds of the held-out scores.
    estimator : scikit-learn classifier, optional
        Takes the place of the SVM.
    start : Fit, optional
        An earlier fit to the same pool, which must not be used again. Going on from it is far
        quicker, but the result then depends a little on the earlier labels. Without it, the same
        labels and seed always give the same scores.
    """
    if settings.sequence and labels.weights is not None:
        raise UserError("The second stage would undo the weights. Give weights or `sequence`.")
    seeds = np.ravel(seed).tolist()
    learner = start.learner if start else Learner(pool.matrix, settings, pool.blocks, estimator)
    learner.settings = settings
    learner.fit(labels, np.random.default_rng([*seeds, _FITTING]))
    return Fit(pool, labels, learner, seeds)


@dataclass(frozen=True, eq=False)
class Fit:
    """What `fit` learned. Held-out scores, calibration and a second stage come on first use.

    Scores and probabilities have a column for each of `labels.acts`. `learner` is the linear
    model alone, without the second stage.
    """

    pool: Pool
    labels: Labels
    learner: Learner
    seeds: list[int]

    def scores(self, rows: np.ndarray) -> np.ndarray:
        """Decision values for rows of the pool. Take `chunks` of a large pool."""
        if self.second_stage is None:
            return self.learner.scores(rows)
        neighbours = self.pool.neighbours(rows, self.learner.settings.after > 0)
        needed = neighbours.distinct()
        first_scores = known_scores(self.learner, needed)
        return corrected(self.second_stage.network, first_scores, neighbours.among(needed))

    def predict(self, rows: np.ndarray) -> np.ndarray:
        """The position in `labels.acts` of each row's likeliest act."""
        return np.concatenate([best_classes(self.scores(chunk)) for chunk in chunks(rows)])

    def probabilities(self, rows: np.ndarray) -> np.ndarray:
        """Calibrated probabilities for rows of the pool. Take `chunks` of a large pool."""
        return self.held_out.calibration.probabilities(self.scores(rows))

    @cached_property
    def second_stage(self) -> SecondStage | None:
        """The correction by the neighbours' scores, if the settings ask for one and it helps."""
        settings = self.learner.settings
        if not settings.sequence or not self.learner.can_discriminate:
            return None
        neighbours = self.pool.neighbours(self.labels.rows, settings.after > 0)
        rng = np.random.default_rng([*self.seeds, _SECOND_STAGE])
        return learn_second_stage(self.learner, self.labels, neighbours, self._groups, rng)

    @cached_property
    def held_out(self) -> HeldOut:
        """Enough held-out scores to calibrate the model, and to tell its accuracy."""
        if stage := self.second_stage:
            return self._calibrated(stage.places, stage.scores)
        return self.cross_validate(min(ENOUGH_HELD_OUT, MAX_SCORES // len(self.labels.acts)))

    def cross_validate(self, limit: int | None = None) -> HeldOut:
        """Score all labelled rows, or about `limit`, by linear models that never saw them."""
        rng = np.random.default_rng([*self.seeds, _HOLDING_OUT])
        return self._calibrated(
            *out_of_fold_scores(self.learner, self.labels, self._groups, rng, _FOLDS, limit)
        )

    def _calibrated(self, places: np.ndarray, scores: np.ndarray) -> HeldOut:
        labels = self.labels.take(places)
        is_random = np.isin(labels.rows, labels.random_rows)
        others = unlabelled_sample(len(self.pool), self.labels.rows)
        selectivity = selectivity_of(scores[~is_random], self.scores(others))
        calibration = Calibration.learn(scores, labels.classes, selectivity, is_random)
        return HeldOut(labels.rows, labels.classes, scores, calibration, selectivity)

    @cached_property
    def _groups(self) -> np.ndarray:
        return self.pool.groups(self.labels.rows)
