"""Scores of labelled rows from models that never saw them."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from activedac.models.calibration import Calibration
from activedac.models.labels import Labels
from activedac.models.learner import ABSENT, Learner

# More held-out labels than this would change neither a calibration nor a score.
ENOUGH_HELD_OUT = 10_000
# With fewer dialogues than this, whole ones would leave too little to learn from.
_FEW_DIALOGUES = 4
# What an SVM gives an act of which it has seen only counter-examples.
UNSEEN_SCORE = -1.0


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


def out_of_fold_scores(
    learner: Learner,
    labels: Labels,
    groups: np.ndarray,
    rng: np.random.Generator,
    folds: int,
    limit: int | None = None,
) -> tuple[np.ndarray, np.ndarray]:
    """Score each labelled row with a model that was fitted to the other folds.

    Parameters
    ----------
    learner : Learner
        Fitted to `labels` already, and left as it is.
    labels : Labels
    groups : ndarray
        A number for each label. Those with the same number are held out together.
    rng : Generator
    folds : int
    limit : int, optional
        Stop after the fold that brings the scored rows to this many.

    Returns
    -------
    places, scores : ndarray
        Ascending positions in `labels`, and their scores. A fold is left out if the others all have
        the same answer.
    """
    places, scores = [np.empty(0, dtype=np.intp)], [np.empty((0, len(learner.acts)), np.float32)]
    for held_out in fold_masks(groups, folds, rng):
        other = learner.untrained().fit(labels.take(~held_out), rng)
        if not other.can_discriminate:
            continue
        places.append(rng.permutation(np.flatnonzero(held_out))[:limit])
        scores.append(known_scores(other, labels.rows[places[-1]]))
        if limit and sum(map(len, places)) >= limit:
            break
    order = np.argsort(np.concatenate(places))
    return np.concatenate(places)[order], np.vstack(scores)[order]


def known_scores(
    learner: Learner, rows: np.ndarray, matrix: sparse.csr_array | None = None
) -> np.ndarray:
    """The learner's scores, in which an act that it has no example of is merely unlikely."""
    scores = learner.scores(rows, matrix)
    return np.where(scores == ABSENT, UNSEEN_SCORE, scores)


def fold_masks(groups: np.ndarray, count: int, rng: np.random.Generator) -> Iterator[np.ndarray]:
    """Each fold's rows: whole groups or, where a few groups hold it all, stretches of talk."""
    groups = pd.factorize(groups)[0]
    if np.bincount(groups).max(initial=1) * _FEW_DIALOGUES > len(groups):
        folds = np.argsort(np.argsort(groups, kind="stable")) * count // max(len(groups), 1)
    else:
        folds = rng.permutation(groups.max() + 1)[groups] % count
    return (folds == fold for fold in np.unique(folds))
