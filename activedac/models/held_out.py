"""Scores of labelled rows from models that never saw them, and the calibration that they give."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from activedac.models.calibration import Calibration
from activedac.models.learner import ABSENT, Learner

_FOLDS = 10
_FEW_DIALOGUES = 4
POOL_SAMPLE = 3000
_FEW_ROWS = 100
# What an SVM gives an act of which it has seen only counter-examples.
_UNSEEN_SCORE = -1.0


class HeldOut(NamedTuple):
    """Labelled `rows` with their `classes` and out-of-fold `scores`, which are rows by acts.

    `calibration` turns the scores of the model that saw every label into probabilities.
    """

    rows: np.ndarray
    classes: np.ndarray
    scores: np.ndarray
    calibration: Calibration

    @property
    def accuracy(self) -> float | None:
        """The share of the rows whose best score is their act's, or None if there are none."""
        return (
            float(np.mean(self.scores.argmax(axis=1) == self.classes)) if len(self.rows) else None
        )


def cross_validate(
    learner: Learner,
    rows: np.ndarray,
    classes: np.ndarray,
    groups: np.ndarray,
    rng: np.random.Generator,
    random_rows: Sequence[int] | np.ndarray = (),
    limit: int | None = None,
) -> HeldOut:
    """Score each labelled row with a model that was fitted to the other folds.

    Parameters
    ----------
    learner : Learner
        Fitted to `rows` and `classes` already, and left as it is. The other rows of its matrix
        stand for the unlabelled pool.
    rows, classes : ndarray
        The labelled rows of the learner's matrix, and each one's position in `learner.acts`.
    groups : ndarray
        For each of `rows`, its number from `holdout_groups`.
    rng : Generator
    random_rows : sequence of int
        Rows that are known to have been drawn at random, such as a project's audit sample.
    limit : int, optional
        Stop after the fold that brings the scored rows to this many.

    Returns
    -------
    HeldOut
        In the order of `rows`. It lacks a fold without which fewer than two acts are left.
    """
    places, scores = [np.empty(0, dtype=np.intp)], [np.empty((0, len(learner.acts)), np.float32)]
    folds = assign_folds(groups, _FOLDS, rng)
    for fold in np.unique(folds):
        kept = folds != fold
        if len(np.unique(classes[kept])) < 2:
            continue
        places.append(rng.permutation(np.flatnonzero(~kept))[:limit])
        other = learner.untrained().fit(rows[kept], classes[kept], learner.acts, rng)
        scores.append(known_scores(other, rows[places[-1]]))
        if limit and sum(map(len, places)) >= limit:
            break
    order = np.argsort(np.concatenate(places))
    scored, out_of_fold = np.concatenate(places)[order], np.vstack(scores)[order]
    calibration = Calibration.learn(out_of_fold, classes[scored])
    pool = rng.permutation(np.delete(np.arange(learner.matrix.shape[0]), rows))[:POOL_SAMPLE]
    if min(len(pool), len(scored)) >= _FEW_ROWS:
        calibration = calibration.allowing_for_selection(out_of_fold, known_scores(learner, pool))
    return HeldOut(rows[scored], classes[scored], out_of_fold, calibration)


def known_scores(learner: Learner, rows: np.ndarray) -> np.ndarray:
    """The learner's scores, in which an act that it has no example of is merely unlikely."""
    scores = learner.scores(rows)
    return np.where(scores == ABSENT, _UNSEEN_SCORE, scores)


def assign_folds(groups: np.ndarray, count: int, rng: np.random.Generator) -> np.ndarray:
    """Each row's fold: by whole groups or, where a few groups hold it all, by stretches of talk."""
    groups = pd.factorize(groups)[0]
    if np.bincount(groups).max() * _FEW_DIALOGUES > len(groups):
        return np.argsort(np.argsort(groups, kind="stable")) * count // len(groups)
    return rng.permutation(groups.max() + 1)[groups] % count
