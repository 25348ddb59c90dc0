"""From utterances, their acts and any guesses to a calibrated model."""

import warnings
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np
from scipy import sparse

from activedac.dialogue import Utterances
from activedac.errors import UserError
from activedac.features.analysis import Analysis, analyse
from activedac.features.speaker_names import speaker_keys
from activedac.features.speakers import SpeakerRoles
from activedac.features.transformer import DialogueFeatures
from activedac.guesses import Guesses
from activedac.models.audience import Audience
from activedac.models.building import make_features
from activedac.models.derived_guesses import from_starting_model
from activedac.models.fitting import Fit, fit
from activedac.models.groups import dialogues_of
from activedac.models.head import Guided, Head, act_array
from activedac.models.known_words import KnownWords
from activedac.models.labels import Labels
from activedac.models.learner import check_act_count
from activedac.models.model import Model
from activedac.models.neighbours import Neighbours
from activedac.models.overlap import fingerprints
from activedac.models.pool import Pool, unlabelled_sample
from activedac.models.record import TrainingRecord
from activedac.models.settings import ModelSettings
from activedac.models.start_from import STARTING_MODEL
from activedac.models.targets import Target
from activedac.scheme import Dimension


def train(
    utterances: Utterances,
    answers: Mapping[Dimension, Any],
    settings: ModelSettings,
    *,
    seed: int = 0,
    recipe: Mapping[str, Any] | None = None,
    guesses: Sequence[Guesses] = (),
    applies: Mapping[str, np.ndarray] | None = None,
    random_rows: Sequence[int] | np.ndarray = (),
    sample_weight: np.ndarray | None = None,
    features: DialogueFeatures | None = None,
    matrix: sparse.csr_array | None = None,
) -> Model:
    """Fit features to every utterance, then a head to each dimension's labels and guesses.

    A dimension that has too little to learn from is left out with a warning, unless all are.

    Parameters
    ----------
    utterances : Utterances
    answers : mapping of Dimension to array-like or Labels
        Each utterance's answer; "", None or NaN where it has none.
    settings : ModelSettings
    seed : int
        Decides the order of training and the folds.
    recipe : mapping, optional
        How the data was read. The model remembers it.
    guesses : sequence of Guesses
        Of any dimension. Those of a `start_from` model are added.
    applies : mapping of str to ndarray, optional
        The rows that each dimension applies to. By default the speakers' names decide.
    random_rows : sequence of int
        Rows that are known to have been drawn at random, such as a project's audit sample.
    sample_weight : ndarray, optional
        How much each utterance's label counts.
    features, matrix : optional
        Features that are fitted to `utterances` already, and their matrix for all of them.
    """
    targets = []
    for dimension, given in answers.items():
        mask = applies[dimension.name] if applies else dimension.applies_to(utterances.speaker)
        target = Target.of(dimension, given, mask, guesses)
        targets.append(_with_starting_model(target, utterances, settings))
    targets = _learnable(targets)

    analysis = analyse(utterances)
    features = features or make_features(settings).fit(utterances, analysis=analysis)
    used = np.arange(len(utterances))
    if matrix is None:
        used = _rows_to_build(targets, analysis, settings)
        matrix = features.transform(utterances, used, analysis)
    known_words, audience = KnownWords.learn(analysis), None
    roles: list[np.ndarray | None] = [None] * len(targets)
    if any(target.dimension.speakers for target in targets):
        known = features.roles or SpeakerRoles.learn(utterances, analysis)
        audience = Audience(np.unique(speaker_keys(utterances.speaker)), known)
        roles = [audience.roles_with(target.applies, utterances, analysis) for target in targets]
    del analysis

    pool, heads = Pool(matrix, features.block_columns, utterances, used), []
    for target, own_roles in zip(targets, roles, strict=True):
        labelled = target.labels.rows
        rows = used.searchsorted(labelled)
        labels = Labels(
            rows,
            target.labels.classes,
            [str(act) for act in target.labels.acts],
            random_rows=rows[np.isin(labelled, random_rows)],
            weights=None if sample_weight is None else sample_weight[labelled],
        )
        fitted = fit(
            pool, labels, settings, seed, guesses=target.guesses, applies=target.applies[used]
        )
        heads.append(_head(target, fitted, own_roles))
    recipe = dict(recipe or {})
    if list(answers) != [Dimension()] or "dimensions" in recipe:
        recipe["dimensions"] = [dimension.to_json() for dimension in answers]
    labelled = np.unique(np.concatenate([target.labels.rows for target in targets]))
    return Model(
        features,
        tuple(heads),
        settings,
        recipe,
        known_words,
        fingerprints(*dialogues_of(utterances, labelled)),
        had_speakers=any(utterances.speaker),
        audience=audience,
    )


def _with_starting_model(target: Target, utterances: Utterances, settings: ModelSettings) -> Target:
    """The second stage takes no guesses, so with it a starting model gives only features."""
    guesses, acts = list(target.guesses), [str(act) for act in target.labels.acts]
    if acts and not settings.sequence and all(one.source != STARTING_MODEL for one in guesses):
        found = from_starting_model(settings, utterances, target.dimension, acts)
        guesses += [found.only(rows=target.applies)] if found else []
    return replace(target, guesses=guesses)


def _learnable(targets: list[Target]) -> list[Target]:
    learnable = [target for target in targets if not target.shortage]
    for target in targets:
        check_act_count(len(target.labels.acts))
        if shortage := target.shortage:
            subject = f"The dimension {target.dimension.name!r}" if targets[1:] else "The data"
            if not learnable:
                raise UserError(f"{subject} has {shortage}. Label examples of at least two acts.")
            warnings.warn(f"{subject} has {shortage}, so the model leaves it out.", stacklevel=3)
    return learnable


def _rows_to_build(
    targets: list[Target], analysis: Analysis, settings: ModelSettings
) -> np.ndarray:
    """Only the rows that fitting looks at. With guesses or several acts, that may be any."""
    size, parts = len(targets[0].applies), []
    for target in targets:
        if target.guesses or target.dimension.several:
            return np.arange(size)
        parts += [target.labels.rows, unlabelled_sample(size, target.labels.rows, target.applies)]
    used = np.unique(np.concatenate(parts))
    if settings.sequence:
        return np.union1d(used, Neighbours.of(analysis, used, settings.after > 0).distinct())
    return used


def _head(target: Target, fitted: Fit, roles: np.ndarray | None) -> Head:
    weights, guided = fitted.learner.weights[:, : len(fitted.acts)], None
    if ensemble := fitted.ensemble:
        alone, beside_guess = ensemble.stacks
        weights = ensemble.merged_weights(alone)
        if sources := tuple(source.source for source in ensemble.guesses):
            guided = Guided(sources, ensemble.merged_weights(beside_guess), beside_guess.tables)
    return Head(
        target.dimension,
        act_array(target.labels.acts),
        weights,
        fitted.calibration,
        fitted.choice,
        fitted.second_stage.network if fitted.second_stage else None,
        guided,
        roles if target.dimension.speakers else None,
        TrainingRecord.of(fitted, len(target.applies)),
    )
