"""Scores of labelled rows from models that never saw them, and the calibration that they give."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np
import pandas as pd

from activedac.models.calibration import Calibration, selectivity_of
from activedac.models.learner import ABSENT, Learner

# More held-out labels than this would change neither a calibration nor a score.
ENOUGH_HELD_OUT = 10_000
# This many unlabelled rows show how the labelled ones differ from the rest.
POOL_SAMPLE = 3000
_FOLDS = 10
_FEW_DIALOGUES = 4
# What an SVM gives an act of which it has seen only counter-examples.
_UNSEEN_SCORE = -1.0


class HeldOut(NamedTuple):
    """Labelled `rows` with their `classes` and out-of-fold `scores`, which are rows by acts.

    `calibration` turns the scores of the model that saw every label into probabilities.
    `selectivity` is how strongly hard rows were chosen for labelling, from 0 to 1.
    """

    rows: np.ndarray
    classes: np.ndarray
    scores: np.ndarray
    calibration: Calibration
    selectivity: float = 0.0


def cross_validate(
    learner: Learner,
    rows: np.ndarray,
    classes: np.ndarray,
    groups: np.ndarray,
    rng: np.random.Generator,
    random_rows: Sequence[int] | np.ndarray = (),
    limit: int | None = None,
    sample_weight: np.ndarray | None = None,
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
    sample_weight : ndarray, optional
        The weights of `rows`, if the learner was fitted with any.

    Returns
    -------
    HeldOut
        In the order of `rows`. It lacks a fold without which fewer than two acts are left.
    """
    places, scores = out_of_fold_scores(
        learner, rows, classes, groups, rng, _FOLDS, limit, sample_weight
    )
    pool = rng.permutation(np.delete(np.arange(learner.matrix.shape[0]), rows))[:POOL_SAMPLE]
    is_random = np.isin(rows[places], random_rows)
    selectivity = selectivity_of(scores[~is_random], known_scores(learner, pool))
    calibration = Calibration.learn(scores, classes[places], selectivity, is_random)
    return HeldOut(rows[places], classes[places], scores, calibration, selectivity)


def out_of_fold_scores(
    learner: Learner,
    rows: np.ndarray,
    classes: np.ndarray,
    groups: np.ndarray,
    rng: np.random.Generator,
    folds: int,
    limit: int | None = None,
    sample_weight: np.ndarray | None = None,
) -> tuple[np.ndarray, np.ndarray]:
    """Ascending positions in `rows`, and their scores. The parameters are `cross_validate`'s."""
    places, scores = [np.empty(0, dtype=np.intp)], [np.empty((0, len(learner.acts)), np.float32)]
    for held_out in fold_masks(groups, folds, rng):
        kept = ~held_out
        if len(np.unique(classes[kept])) < 2:
            continue
        places.append(rng.permutation(np.flatnonzero(held_out))[:limit])
        weights = None if sample_weight is None else sample_weight[kept]
        other = learner.untrained().fit(rows[kept], classes[kept], learner.acts, rng, None, weights)
        scores.append(known_scores(other, rows[places[-1]]))
        if limit and sum(map(len, places)) >= limit:
            break
    order = np.argsort(np.concatenate(places))
    return np.concatenate(places)[order], np.vstack(scores)[order]


def known_scores(learner: Learner, rows: np.ndarray) -> np.ndarray:
    """The learner's scores, in which an act that it has no example of is merely unlikely."""
    scores = learner.scores(rows)
    return np.where(scores == ABSENT, _UNSEEN_SCORE, scores)


def fold_masks(groups: np.ndarray, count: int, rng: np.random.Generator) -> Iterator[np.ndarray]:
    """Each fold's rows: whole groups or, where a few groups hold it all, stretches of talk."""
    groups = pd.factorize(groups)[0]
    if np.bincount(groups).max() * _FEW_DIALOGUES > len(groups):
        folds = np.argsort(np.argsort(groups, kind="stable")) * count // len(groups)
    else:
        folds = rng.permutation(groups.max() + 1)[groups] % count
    return (folds == fold for fold in np.unique(folds))
