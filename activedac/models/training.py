"""From utterances and their acts to a calibrated model."""

from collections.abc import Sequence
from datetime import date
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from activedac import __version__
from activedac.dialogue import Utterances
from activedac.errors import UserError
from activedac.features.analysis import analyse
from activedac.features.transformer import DialogueFeatures
from activedac.models.calibration import MAX_SCORES, Calibration
from activedac.models.groups import holdout_groups
from activedac.models.held_out import ENOUGH_HELD_OUT, POOL_SAMPLE, HeldOut, cross_validate
from activedac.models.inputs import UNLABELLED, encode_labels
from activedac.models.known_words import KnownWords
from activedac.models.learner import Learner, check_act_count
from activedac.models.model import Model
from activedac.models.neighbours import Neighbours
from activedac.models.overlap import fingerprints
from activedac.models.record import TrainingRecord
from activedac.models.sequence import SecondStage, learn_second_stage
from activedac.models.settings import ModelSettings

# Labels that were drawn at random seldom seem more selective than this.
_CLEAR_SELECTIVITY = 0.3


def train(
    utterances: Utterances,
    labels: Any,
    settings: ModelSettings,
    *,
    seed: int = 0,
    dense_names: Sequence[str] = (),
    sentences: bool = False,
    abbreviations: Sequence[str] = (),
    random_rows: Sequence[int] | np.ndarray = (),
    sample_weight: np.ndarray | None = None,
    features: DialogueFeatures | None = None,
    matrix: sparse.csr_array | None = None,
    pool_only: bool = False,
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
    dense_names, sentences, abbreviations
        The model remembers these, so that new data can be read alike.
    random_rows : sequence of int
        Rows that are known to have been drawn at random, such as a project's audit sample.
    sample_weight : ndarray, optional
        How much each utterance's label counts.
    features, matrix : optional
        Features that are fitted to `utterances` already, and their matrix for all of them.
    pool_only : bool
        The model will only predict that matrix, so it need not learn which words it has seen.
    """
    acts, classes = encode_labels(labels, len(utterances))
    _check_acts(acts)
    if settings.sequence and sample_weight is not None:
        raise UserError("The second stage would undo the weights. Give weights or `sequence`.")
    rng = np.random.default_rng(seed)
    analysis = None if pool_only and not settings.sequence else analyse(utterances)
    labelled = np.flatnonzero(classes != UNLABELLED)
    # The learner gets the labelled rows, then only those others that training looks at.
    others = rng.permutation(np.flatnonzero(classes == UNLABELLED))[:POOL_SAMPLE]
    neighbours = None
    if analysis and settings.sequence:
        neighbours = Neighbours.of(analysis, labelled, settings.after > 0)
        others = np.union1d(others, np.setdiff1d(neighbours.distinct(), labelled))
    used = np.append(labelled, others)
    features = features or settings.make_features().fit(utterances, analysis=analysis)
    matrix = features.transform(utterances, used, analysis) if matrix is None else matrix[used]
    known_words = KnownWords.learn(analysis) if analysis else None
    del analysis

    rows, classes = np.arange(len(labelled)), classes[labelled]
    talk, places = _dialogues_of(utterances, labelled)
    groups = holdout_groups(talk)[places]
    # The learner orders acts by name, and ours may be numbers.
    names = [f"{number:09}" for number in range(len(acts))]
    weights = None if sample_weight is None else sample_weight[labelled]
    learner = Learner(matrix, settings, features.block_columns)
    learner.fit(rows, classes, names, rng, sample_weight=weights)
    limit = min(ENOUGH_HELD_OUT, MAX_SCORES // len(acts))
    drawn = rows[np.isin(labelled, random_rows)]
    held_out = cross_validate(learner, rows, classes, groups, rng, drawn, limit, weights)
    stage = neighbours and learn_second_stage(learner, neighbours.among(used), classes, groups, rng)
    if stage:
        truth = classes[stage.places]
        calibration = Calibration.learn(stage.scores, truth)
        held_out = HeldOut(stage.places, truth, stage.scores, calibration, held_out.selectivity)
    return Model(
        features,
        learner.weights[:, : len(acts)],
        acts,
        held_out.calibration,
        dense_names=tuple(dense_names),
        settings=settings,
        sentences=sentences,
        abbreviations=tuple(abbreviations),
        second_stage=stage.network if stage else None,
        known_words=known_words,
        record=_record(len(utterances), learner, held_out, stage),
        fingerprints=None if pool_only else fingerprints(talk, places),
    )


def _dialogues_of(utterances: Utterances, rows: np.ndarray) -> tuple[Utterances, np.ndarray]:
    """Only the dialogues that hold `rows`, which are quicker to hash, and the rows' new places."""
    dialogues = pd.factorize(utterances.dialogue)[0]
    kept = np.flatnonzero(np.isin(dialogues, dialogues[rows]))
    return utterances.take(kept), kept.searchsorted(rows)


def _record(
    utterances: int, learner: Learner, held_out: HeldOut, stage: SecondStage | None
) -> TrainingRecord:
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
