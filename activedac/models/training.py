"""Fitting the weights, and calibrating them on dialogues that they were not fitted to."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from activedac.dialogue import Utterances
from activedac.features.analysis import analyse
from activedac.features.transformer import DialogueFeatures
from activedac.models.calibration import MAX_SCORES, Calibration
from activedac.models.groups import holdout_groups
from activedac.models.inputs import UNLABELLED
from activedac.models.learner import ABSENT, Learner
from activedac.models.settings import ModelSettings

_FOLDS = 10
_ENOUGH_ROWS = 10_000
_FEW_DIALOGUES = 4
_POOL_SAMPLE = 3000
_FEW_ROWS = 100
# What an SVM gives an act of which it has seen only counter-examples.
_UNSEEN_SCORE = -1.0


def train(
    features: DialogueFeatures,
    utterances: Utterances,
    classes: np.ndarray,
    settings: ModelSettings,
    seed: int,
) -> tuple[np.ndarray, Calibration]:
    """Fit `features` to every utterance, then weights and their calibration to the labelled."""
    analysis = analyse(utterances)
    labelled = np.flatnonzero(classes != UNLABELLED)
    rng = np.random.default_rng(seed)
    sample = rng.permutation(np.flatnonzero(classes == UNLABELLED))[:_POOL_SAMPLE]
    features.fit(utterances, analysis=analysis)
    matrix = features.transform(utterances, np.append(labelled, sample), analysis)
    del analysis
    classes = classes[labelled]
    names = [f"{number:09}" for number in range(classes.max() + 1)]

    def fitted(rows: np.ndarray) -> Learner:
        learner = Learner(matrix, settings, features.block_columns)
        return learner.fit(rows, classes[rows], names, rng)

    scores, truth = [np.empty((0, len(names)))], [classes[:0]]
    wanted = min(_ENOUGH_ROWS, MAX_SCORES // len(names))
    for held_out in _folds(utterances, labelled, rng):
        if len(np.unique(classes[~held_out])) < 2:
            continue
        rows = rng.permutation(np.flatnonzero(held_out))[:wanted]
        given = fitted(np.flatnonzero(~held_out)).scores(rows)
        scores.append(np.where(given == ABSENT, _UNSEEN_SCORE, given))
        truth.append(classes[rows])
        if sum(map(len, truth)) >= wanted:
            break
    out_of_fold, learner = np.vstack(scores), fitted(np.arange(len(labelled)))
    calibration = Calibration.learn(out_of_fold, np.concatenate(truth))
    if len(sample) >= _FEW_ROWS and len(out_of_fold) >= _FEW_ROWS:
        unlabelled = learner.scores(np.arange(len(labelled), matrix.shape[0]))
        calibration = calibration.allowing_for_selection(out_of_fold, unlabelled)
    return learner.weights[:, : len(names)], calibration


def _folds(
    utterances: Utterances, labelled: np.ndarray, rng: np.random.Generator
) -> Iterator[np.ndarray]:
    """Masks over `labelled`: of whole dialogues or, where a few hold it all, of stretches."""
    groups = pd.factorize(holdout_groups(utterances)[labelled])[0]
    if np.bincount(groups).max() * _FEW_DIALOGUES > len(groups):
        folds = np.argsort(np.argsort(groups, kind="stable")) * _FOLDS // len(groups)
    else:
        folds = rng.permutation(groups.max() + 1)[groups] % _FOLDS
    return (folds == fold for fold in np.unique(folds))
