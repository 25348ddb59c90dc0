"""The model of people's labels, the guesses, and the models that they teach, scored as one."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy import sparse

from activedac.guesses import Guesses, guess_tables, in_columns
from activedac.models.calibration import MAX_SCORES
from activedac.models.choice import Choice, OneAct, SeveralActs
from activedac.models.held_out import UNSEEN_SCORE, fold_masks, known_scores, out_of_fold_scores
from activedac.models.labels import Labels
from activedac.models.learner import Learner
from activedac.models.pool import Pool, unlabelled_sample
from activedac.models.stack import Stack
from activedac.models.teaching import Taught, taught_by
from activedac.runtime import one_thread

_FOLDS = 5
# The stacks have few parameters, so they need only this many labels,
_ENOUGH_LABELS = 2000
# and a warm start keeps them until the labels have grown by this factor.
_GROWTH = 1.2


@dataclass(eq=False)
class Ensemble:
    """Scores that are log-odds. A row with a guess and a row with none have different stacks.

    The attributes are as in `fit` and `Fit`.
    """

    pool: Pool
    labels: Labels
    learner: Learner
    guesses: Sequence[Guesses]
    acts: list[str]
    applies: np.ndarray | None
    seeds: list[int]

    def __post_init__(self) -> None:
        self._labels_stacked = len(self.labels)

    def go_on_from(self, earlier: Ensemble | None) -> None:
        """Keep an earlier fit's stacks, if they were learned from nearly the same labels."""
        if (
            earlier
            and (earlier.acts, earlier.guesses) == (self.acts, self.guesses)
            and earlier._labels_stacked <= len(self.labels) < _GROWTH * earlier._labels_stacked
        ):
            self.stacks, self._labels_stacked = earlier.stacks, earlier._labels_stacked

    @property
    def can_discriminate(self) -> bool:
        """Whether any of the linear models can."""
        return any(learner.can_discriminate for learner in self._learners)

    @property
    def can_doubt_guesses(self) -> bool:
        """Whether it can tell, before any label, which guesses are likeliest to be wrong."""
        return any(taught.follows_the_text for taught in self._taught)

    @cached_property
    def stacks(self) -> tuple[Stack, Stack]:
        """The stack for rows without a guess, and the one for rows with a guess."""
        rng, limit = np.random.default_rng(self.seeds), MAX_SCORES // max(len(self.acts), 1)
        groups = self.pool.groups(self.labels.rows)
        return self._learn_stacks(
            *out_of_fold_scores(
                self.learner, self.labels, groups, rng, _FOLDS, min(limit, _ENOUGH_LABELS)
            )
        )

    @cached_property
    def choice(self) -> Choice:
        """How scores become decisions."""
        if not self.labels.several:
            return OneAct()
        rows = unlabelled_sample(len(self.pool), self.labels.rows[:0], self.applies)
        empty = [~self.labels.classes.any(axis=1)]
        empty += [one.covered & (one.probabilities.sum(axis=1) == 0) for one in self.guesses]
        return SeveralActs.learn(self.scores(rows), any(map(np.any, empty)))

    def scores(self, rows: np.ndarray) -> np.ndarray:
        """Rows by acts, for rows of the pool."""
        models = self._model_scores(rows, known_scores(self.learner, rows))
        return self._combined(self.stacks, models, rows, self.guesses)

    def scores_elsewhere(
        self, matrix: sparse.csr_array, rows: np.ndarray, guesses: Sequence[Guesses]
    ) -> np.ndarray:
        """The same for rows of another matrix, with the guesses for it of any of our sources."""
        models = [self._aligned(known_scores(one, rows, matrix), one) for one in self._learners]
        return self._combined(self.stacks, models, rows, guesses)

    def held_out_scores(
        self, places: np.ndarray, scores: np.ndarray, groups: np.ndarray, rng: np.random.Generator
    ) -> np.ndarray:
        """Final scores from the learner's held-out ones, by stacks that never saw those labels."""
        rows, final = self.labels.rows[places], np.zeros((len(places), len(self.acts)), np.float32)
        for held_out in fold_masks(groups, _FOLDS, rng):
            others = rng.permutation(np.flatnonzero(~held_out))[:_ENOUGH_LABELS]
            stacks = self._learn_stacks(places[others], scores[others])
            models = self._model_scores(rows[held_out], scores[held_out])
            final[held_out] = self._combined(stacks, models, rows[held_out], self.guesses)
        return final

    def merged_weights(self, stack: Stack) -> np.ndarray:
        """The linear weights of one of the `stacks`. The last row is the intercept."""
        tables = []
        for learner in self._learners:
            known = np.flatnonzero(learner.counts * learner.can_discriminate)
            names = [learner.acts[column] for column in known]
            tables.append(table := in_columns(learner.weights[:, known], names, self.acts, 0))
            table[-1, ~np.isin(self.acts, names)] = UNSEEN_SCORE
        return stack.merged(tables)

    def targets(self, labels: Labels) -> np.ndarray:
        """Rows by acts: whether each of these labels has each act."""
        if not labels.several:
            return labels.classes[:, None] == np.arange(len(self.acts))
        return in_columns(labels.classes, labels.acts, self.acts, False)

    @cached_property
    def _taught(self) -> list[Taught]:
        settings, several = self.learner.settings, self.labels.several
        return [taught_by(source, self.pool, settings, several) for source in self.guesses]

    @property
    def _learners(self) -> list[Learner]:
        return [self.learner, *(taught.learner for taught in self._taught)]

    def _model_scores(self, rows: np.ndarray, own: np.ndarray) -> list[np.ndarray]:
        taught = (self._aligned(one.pool_scores(rows), one.learner) for one in self._taught)
        return [self._aligned(own, self.learner), *taught]

    def _aligned(self, scores: np.ndarray, learner: Learner) -> np.ndarray:
        if not learner.can_discriminate:
            return np.full((len(scores), len(self.acts)), UNSEEN_SCORE, np.float32)
        if learner.acts == self.acts:
            return scores
        return in_columns(scores, learner.acts, self.acts, UNSEEN_SCORE)

    def _guessed(self, rows: np.ndarray, given: Sequence[Guesses]) -> tuple[np.ndarray, np.ndarray]:
        """Our sources by rows by acts, and whether each row has any guess."""
        sources = [source.source for source in self.guesses]
        return guess_tables(given, sources, rows, self.acts)

    def _combined(
        self,
        stacks: tuple[Stack, Stack],
        models: list[np.ndarray],
        rows: np.ndarray,
        given: Sequence[Guesses],
    ) -> np.ndarray:
        guesses, covered = self._guessed(rows, given)
        scores = stacks[0].scores(models)
        if covered.any():
            scores[covered] = stacks[1].scores(models, list(guesses))[covered]
        return scores

    @one_thread()
    def _learn_stacks(self, places: np.ndarray, scores: np.ndarray) -> tuple[Stack, Stack]:
        labels = self.labels.take(places)
        models, targets = np.array(self._model_scores(labels.rows, scores)), self.targets(labels)
        guesses, covered = self._guessed(labels.rows, self.guesses)
        choice = SeveralActs if labels.several else OneAct
        guided = Stack.learn(models[:, covered], guesses[:, covered], targets[covered], choice)
        # The labelled rows with a guess were asked because it was in doubt, so they are untypical.
        # A sample of the guessed rows takes their place, with the acts that `guided` gives them.
        rows = self._guessed_sample((~covered).sum())
        sampled = np.array(self._model_scores(rows, known_scores(self.learner, rows)))
        scores = guided.scores(list(sampled), list(self._guessed(rows, self.guesses)[0]))
        likely = scores > 0 if labels.several else scores == scores.max(axis=1, keepdims=True)
        if not len(rows):  # Every guessed row has a label, so those are typical after all.
            covered[:] = False
        models, targets = (
            np.hstack([models[:, ~covered], sampled]),
            np.r_[targets[~covered], likely],
        )
        return Stack.learn(models, models[:0], targets, choice), guided

    def _guessed_sample(self, labels_without_guess: int) -> np.ndarray:
        """Unlabelled rows with a guess: as many as keep the pool's share of guessed rows."""
        covered = np.zeros(len(self.pool), dtype=bool)
        for source in self.guesses:
            covered |= source.covered
        size = len(self.pool) if self.applies is None else np.count_nonzero(self.applies)
        odds = covered.sum() / max(size - covered.sum(), 1)
        rows = unlabelled_sample(len(self.pool), self.labels.rows, covered)
        count = int(min((labels_without_guess + 1) * odds + 1, _ENOUGH_LABELS / 2))
        return np.random.default_rng(0).permutation(rows)[:count]
