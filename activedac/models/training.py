"""From utterances and their acts to a calibrated model."""

from collections.abc import Mapping, Sequence
from datetime import date
from typing import Any

import numpy as np
from scipy import sparse

from activedac.dialogue import Utterances
from activedac.errors import UserError
from activedac.features.analysis import analyse
from activedac.features.transformer import DialogueFeatures
from activedac.models.building import make_features
from activedac.models.fitting import Fit, fit
from activedac.models.groups import dialogues_of
from activedac.models.inputs import UNLABELLED, encode_labels
from activedac.models.known_words import KnownWords
from activedac.models.labels import Labels
from activedac.models.learner import check_act_count
from activedac.models.model import Model
from activedac.models.neighbours import Neighbours
from activedac.models.overlap import fingerprints
from activedac.models.pool import Pool, unlabelled_sample
from activedac.models.record import TrainingRecord
from activedac.models.settings import ModelSettings
from activedac.version import __version__

# Labels that were drawn at random seldom seem more selective than this.
_CLEAR_SELECTIVITY = 0.3


def train(
    utterances: Utterances,
    labels: Any,
    settings: ModelSettings,
    *,
    seed: int = 0,
    recipe: Mapping[str, Any] | None = None,
    random_rows: Sequence[int] | np.ndarray = (),
    sample_weight: np.ndarray | None = None,
    features: DialogueFeatures | None = None,
    matrix: sparse.csr_array | None = None,
) -> Model:
    """Fit features to every utterance, then weights and their calibration to the labelled ones.

    Parameters
    ----------
    utterances : Utterances
    labels : array-like
        Each utterance's act; "", None or NaN where it has none.
    settings : ModelSettings
    seed : int
        Decides the order of training and the folds.
    recipe : mapping, optional
        How the data was read. The model remembers it.
    random_rows : sequence of int
        Rows that are known to have been drawn at random, such as a project's audit sample.
    sample_weight : ndarray, optional
        How much each utterance's label counts.
    features, matrix : optional
        Features that are fitted to `utterances` already, and their matrix for all of them.
    """
    acts, classes = encode_labels(labels, len(utterances))
    _check_acts(acts)
    analysis, labelled = analyse(utterances), np.flatnonzero(classes != UNLABELLED)
    features = features or make_features(settings).fit(utterances, analysis=analysis)
    used = np.arange(len(utterances))
    if matrix is None:  # Of the unlabelled rows, only those that fitting looks at are built.
        used = np.union1d(labelled, unlabelled_sample(len(utterances), labelled))
        if settings.sequence:
            used = np.union1d(used, Neighbours.of(analysis, used, settings.after > 0).distinct())
        matrix = features.transform(utterances, used, analysis)
    known_words = KnownWords.learn(analysis)
    del analysis

    rows = used.searchsorted(labelled)
    known = Labels(
        rows,
        classes[labelled],
        acts.tolist(),
        random_rows=rows[np.isin(labelled, random_rows)],
        weights=None if sample_weight is None else sample_weight[labelled],
    )
    fitted = fit(Pool(matrix, features.block_columns, utterances, used), known, settings, seed)
    return Model(
        features,
        fitted.learner.weights[:, : len(acts)],
        acts,
        fitted.held_out.calibration,
        settings,
        dict(recipe or {}),
        second_stage=fitted.second_stage.network if fitted.second_stage else None,
        known_words=known_words,
        had_speakers=any(utterances.speaker),
        record=_record(len(utterances), fitted),
        fingerprints=fingerprints(*dialogues_of(utterances, labelled)),
    )


def _record(utterances: int, fitted: Fit) -> TrainingRecord:
    learner, held_out, stage = fitted.learner, fitted.held_out, fitted.second_stage
    right = held_out.scores.argmax(axis=1) == held_out.classes
    return TrainingRecord(
        date=date.today().isoformat(),
        release=__version__,
        utterances=utterances,
        labels=int(learner.counts.sum()),
        held_out_accuracy=float(right.mean()) if len(right) else None,
        held_out_labels=len(right),
        hard_labels=held_out.selectivity > _CLEAR_SELECTIVITY,
        sequence_gain=stage.gain if stage else None,
        block_shares=learner.block_shares,
    )


def _check_acts(acts: np.ndarray) -> None:
    remedy = "Label examples of at least two acts."
    if len(acts) == 0:
        raise UserError(f"The data has no labelled utterance. {remedy}")
    if len(acts) == 1:
        raise UserError(f"The data has only the act {acts.item()!r}, so one class. {remedy}")
    check_act_count(len(acts))
