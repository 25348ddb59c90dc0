"""The one path from labels to scores: for learning curves, models, projects and reports."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from activedac.errors import UserError
from activedac.guesses import Guesses
from activedac.models.calibration import MAX_SCORES, Calibration, selectivity_of
from activedac.models.choice import Choice, OneAct
from activedac.models.ensemble import Ensemble
from activedac.models.held_out import ENOUGH_HELD_OUT, HeldOut, known_scores, out_of_fold_scores
from activedac.models.labels import Labels
from activedac.models.learner import Learner, check_act_count, chunks
from activedac.models.pool import Pool, unlabelled_sample
from activedac.models.sequence import SecondStage, corrected, learn_second_stage
from activedac.models.settings import ModelSettings

_FOLDS = 10
# Each step has a generator of its own, so it doesn't matter which is asked for first.
_FITTING, _HOLDING_OUT, _SECOND_STAGE, _STACKING = range(4)


def fit(
    pool: Pool,
    labels: Labels,
    settings: ModelSettings,
    seed: int | Sequence[int] = 0,
    *,
    guesses: Sequence[Guesses] = (),
    applies: np.ndarray | None = None,
    estimator: Any = None,
    start: Fit | None = None,
) -> Fit:
    """Learn the acts of a pool's rows in one dimension.

    Parameters
    ----------
    pool : Pool
    labels : Labels
        With guesses, there need not be any.
    settings : ModelSettings
    seed : int or sequence of int
        Decides the order of training, and the folds of the held-out scores.
    guesses : sequence of Guesses
        Each source's, with a row for each row of the pool. Pass the same objects again, and the
        models that they teach are reused.
    applies : ndarray of bool, optional
        The rows that the dimension applies to. The default is all.
    estimator : scikit-learn classifier, optional
        Takes the place of the SVM.
    start : Fit, optional
        An earlier fit to the same pool, which must not be used again. Going on from it is far
        quicker, but the result then depends a little on the earlier labels. Without it, the same
        labels and seed always give the same scores.
    """
    guesses = [source for source in guesses if source.covered.any()]
    if settings.sequence and labels.weights is not None:
        raise UserError("The second stage would undo the weights. Give weights or `sequence`.")
    if settings.sequence and (guesses or labels.several):
        raise UserError("`sequence` needs one act an utterance, and no guesses. Leave it out.")
    seeds = np.ravel(seed).tolist()
    learner = start.learner if start else Learner(pool.matrix, settings, pool.blocks, estimator)
    learner.settings = settings
    learner.fit(labels, np.random.default_rng([*seeds, _FITTING]))
    acts = list(dict.fromkeys([*labels.acts, *(act for one in guesses for act in one.acts)]))
    check_act_count(len(acts))
    ensemble = None
    if guesses or labels.several:
        ensemble = Ensemble(pool, labels, learner, guesses, acts, applies, [*seeds, _STACKING])
        ensemble.go_on_from(start.ensemble if start else None)
    return Fit(pool, labels, learner, acts, ensemble, applies, seeds)


@dataclass(frozen=True, eq=False)
class Fit:
    """What `fit` learned. Held-out scores, calibration and a second stage come on first use.

    Attributes
    ----------
    learner : Learner
        The linear model of people's labels alone.
    acts : list of str
        The columns of scores and probabilities: those of the labels, then any other guessed ones.
    ensemble : Ensemble, optional
        Turns the learner's scores into the final ones, if there are guesses or several acts.
    """

    pool: Pool
    labels: Labels
    learner: Learner
    acts: list[str]
    ensemble: Ensemble | None
    applies: np.ndarray | None
    seeds: list[int] = field(repr=False)

    @property
    def can_discriminate(self) -> bool:
        """Whether the labels or the guesses hold two different answers."""
        return (self.ensemble or self.learner).can_discriminate

    @property
    def counts(self) -> np.ndarray:
        """The number of labelled rows of each act."""
        return np.pad(self.learner.counts, (0, len(self.acts) - len(self.learner.counts)))

    @property
    def choice(self) -> Choice:
        """How scores become decisions."""
        return self.ensemble.choice if self.ensemble else OneAct()

    def scores(self, rows: np.ndarray) -> np.ndarray:
        """Decision values for rows of the pool. Take `chunks` of a large pool."""
        if self.second_stage is None:
            return (self.ensemble or self.learner).scores(rows)
        neighbours = self.pool.neighbours(rows, self.learner.settings.after > 0)
        needed = neighbours.distinct()
        first_scores = known_scores(self.learner, needed)
        return corrected(self.second_stage.network, first_scores, neighbours.among(needed))

    def scores_elsewhere(
        self, matrix: sparse.csr_array, rows: np.ndarray, guesses: Sequence[Guesses] = ()
    ) -> np.ndarray:
        """The same for rows of another matrix, with any guesses for it, and no second stage."""
        if self.ensemble:
            return self.ensemble.scores_elsewhere(matrix, rows, guesses)
        return self.learner.scores(rows, matrix)

    def predict(self, rows: np.ndarray) -> np.ndarray:
        """Each row's position in `acts` or, with several acts, a table that marks them."""
        return np.concatenate([self.choice.decide(self.scores(chunk)) for chunk in chunks(rows)])

    def answers(self, rows: np.ndarray) -> np.ndarray:
        """The predictions as they are written in a cell."""
        return self.choice.answers(self.predict(rows), self.acts)

    def probabilities(self, rows: np.ndarray) -> np.ndarray:
        """Calibrated probabilities for rows of the pool. Take `chunks` of a large pool."""
        return self.calibration.probabilities(self.scores(rows))

    def to_probabilities(self, scores: np.ndarray) -> np.ndarray:
        """Probabilities that are good for ranking rows, and need no held-out scores."""
        if self.ensemble:
            return self.calibration.probabilities(scores)
        return self.learner.to_probabilities(scores)

    @property
    def calibration(self) -> Calibration:
        """From scores to probabilities. An ensemble's scores are log-odds already."""
        return (
            Calibration.plain(self.labels.several) if self.ensemble else self.held_out.calibration
        )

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
        return self.cross_validate(min(ENOUGH_HELD_OUT, MAX_SCORES // len(self.acts)))

    def cross_validate(self, limit: int | None = None) -> HeldOut:
        """Score all labelled rows, or about `limit`, by models that never saw their labels."""
        rng = np.random.default_rng([*self.seeds, _HOLDING_OUT])
        groups = self._groups
        places, scores = out_of_fold_scores(self.learner, self.labels, groups, rng, _FOLDS, limit)
        if self.ensemble:
            scores = self.ensemble.held_out_scores(places, scores, groups[places], rng)
        return self._calibrated(places, scores)

    def _calibrated(self, places: np.ndarray, scores: np.ndarray) -> HeldOut:
        labels, margins = self.labels.take(places), self.choice.margins
        is_random = np.isin(labels.rows, labels.random_rows)
        others = unlabelled_sample(len(self.pool), self.labels.rows, self.applies)
        selectivity = selectivity_of(margins(scores[~is_random]), margins(self.scores(others)))
        if self.ensemble:
            classes = self.ensemble.targets(labels) if labels.several else labels.classes
            return HeldOut(labels.rows, classes, scores, self.calibration, selectivity)
        calibration = Calibration.learn(scores, labels.classes, selectivity, is_random)
        return HeldOut(labels.rows, labels.classes, scores, calibration, selectivity)

    @cached_property
    def _groups(self) -> np.ndarray:
        return self.pool.groups(self.labels.rows)
