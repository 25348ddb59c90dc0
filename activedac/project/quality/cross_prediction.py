"""Probabilities for every row, from models that treat labelled and unlabelled rows alike."""

from collections.abc import Sequence

import numpy as np

from activedac.dialogue import NO_ACT
from activedac.guesses import in_columns
from activedac.models.fitting import Fit, fit
from activedac.models.held_out import UNSEEN_SCORE
from activedac.models.labels import Labels
from activedac.models.learner import ABSENT, chunks
from activedac.project.quality.shares import Shares
from activedac.project.quality.snapshot import Snapshot

_FOLDS = 10


def estimator(snapshot: Snapshot) -> Shares:
    """What the shares of a dimension rest on."""
    acts, several, sample = snapshot.acts, snapshot.dimension.several, snapshot.sample
    labels, is_known = Labels.of(snapshot.labels, several=several), snapshot.labels != NO_ACT
    marks = labels.classes if several else labels.classes[:, None] == np.arange(len(labels.acts))
    targets = np.zeros((len(is_known), len(acts)), dtype=bool)
    targets[labels.rows] = in_columns(marks, labels.acts, acts, False)
    needs_model = (snapshot.applies & ~is_known).any() and (len(labels) or snapshot.guesses)
    if needs_model and (model := snapshot.model()).can_discriminate:
        table = cross_predict(model, acts, sample.turns)
    else:
        counts = targets.sum(axis=0, dtype=np.float32) + 1 / max(len(acts), 1)
        table = np.broadcast_to(counts / (len(labels) + 1), targets.shape)
    return Shares(acts, table, targets, is_known, sample, several)


def cross_predict(model: Fit, acts: Sequence[str], turns: np.ndarray | None = None) -> np.ndarray:
    """Rows by acts. Each row is predicted by a model that learned from no label in its fold.

    Unlabelled rows have a fold too (Zrnic and Candès 2024). If they were predicted by the model of
    all labels, the errors on the sample would be other models' errors, and would miss its bias.
    Rows with the same number in `turns` share a fold.
    """
    size, guesses = len(model.pool), model.ensemble.guesses if model.ensemble else ()
    turns = np.arange(size) if turns is None else turns
    folds = np.random.default_rng(0).integers(_FOLDS, size=turns.max() + 1)[turns]
    if model.applies is not None:
        folds[~model.applies] = -1
    table, settings = np.zeros((size, len(acts)), np.float32), model.learner.settings
    for fold in np.unique(folds[folds >= 0]):
        labels = model.labels.take(folds[model.labels.rows] != fold)
        other = fit(model.pool, labels, settings, guesses=guesses, applies=model.applies)
        for rows in chunks(np.flatnonzero(folds == fold)):
            scores = np.full((len(rows), len(model.acts)), UNSEEN_SCORE)
            if other.can_discriminate:
                scores = np.where((found := other.scores(rows)) == ABSENT, scores, found)
            table[rows] = in_columns(model.calibration.probabilities(scores), model.acts, acts, 0)
    return table
