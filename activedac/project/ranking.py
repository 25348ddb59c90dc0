"""The order in which an item's acts are suggested."""

from collections.abc import Mapping

import numpy as np

from activedac.dialogue import Utterances
from activedac.features.settings import MAX_WINDOW
from activedac.models.fitting import Fit
from activedac.models.settings import ModelSettings
from activedac.project.records import Act
lazy from activedac.models.first_suggestions import suggest_acts

_RANKED_ACTS = 10
# With fewer labels than this, a starting model or an encoder ranks better than our own model.
_FEW_LABELS = 30


def rank_acts(
    model: Fit,
    settings: ModelSettings,
    utterances: Utterances,
    positions: np.ndarray,
    tag_set: Mapping[int, Act],
) -> list[list[int]]:
    """The ids of each utterance's likeliest acts. Empty while nothing speaks for any act."""
    scores, names = None, [act.name for act in tag_set.values()]
    if len(positions) and len(model.labels) < _FEW_LABELS:
        scores = _before_labels(settings, utterances, positions, tag_set)
    if scores is None and len(positions) and model.learner.can_discriminate:
        scores, names = model.scores(positions), list(model.labels.acts)
    if scores is None:
        return []
    ids = {act.name: id_ for id_, act in tag_set.items()}
    best = np.argsort(-scores, kind="stable")[:, :_RANKED_ACTS]
    return [[ids.get(names[column], 0) for column in columns] for columns in best]


def _before_labels(
    settings: ModelSettings,
    utterances: Utterances,
    positions: np.ndarray,
    tag_set: Mapping[int, Act],
) -> np.ndarray | None:
    if not settings.start_from and not settings.encoder:
        return None
    reach = np.arange(-MAX_WINDOW, MAX_WINDOW + 1)
    around = np.unique(np.add.outer(positions, reach).clip(0, len(utterances) - 1))
    descriptions = {act.name: act.explanation for act in tag_set.values()}
    places = np.searchsorted(around, positions)
    return suggest_acts(settings, utterances.take(around), places, descriptions)
