"""A second stage, which corrects an utterance's scores by the scores of its neighbours."""

from typing import NamedTuple

import numpy as np

from activedac.models.held_out import (
    ENOUGH_HELD_OUT,
    fold_masks,
    known_scores,
    out_of_fold_scores,
)
from activedac.models.labels import Labels
from activedac.models.learner import Learner, chunks
from activedac.models.neighbours import Neighbours
from activedac.models.network import Network, averaged, fit_network
from activedac.runtime import one_thread

_FIRST_STAGE_FOLDS = 6
_VALIDATION_FOLDS = 8
_FEWEST_LABELS = 100


class SecondStage(NamedTuple):
    """A `network` that helped, with the evidence.

    `scores` are the corrected scores of the held-out labels at `places`, and `gain` is the
    accuracy that the correction added there.
    """

    network: Network
    places: np.ndarray
    scores: np.ndarray
    gain: float


def corrected(network: Network, scores: np.ndarray, neighbours: Neighbours) -> np.ndarray:
    """The final scores of some utterances, whose `neighbours` are rows of the first `scores`."""
    parts = (neighbours.take(places) for places in chunks(np.arange(len(neighbours.rows))))
    return np.vstack([scores[p.rows[:, 0]] + network.correction(p.inputs(scores)) for p in parts])


@one_thread()
def learn_second_stage(
    learner: Learner,
    labels: Labels,
    neighbours: Neighbours,
    groups: np.ndarray,
    rng: np.random.Generator,
) -> SecondStage | None:
    """Train a second stage, or return None if it doesn't help on held-out dialogues.

    `learner` is fitted to `labels`. For each of those, `neighbours` names rows of the learner's
    matrix, and `groups` has its number from `Pool.groups`.
    """
    rows, classes = labels.rows, labels.classes
    if len(rows) < _FEWEST_LABELS or (neighbours.rows[:, 1:] < 0).all():
        return None
    # The network must learn from scores that are as unsure as those of new data.
    first = known_scores(learner, np.arange(learner.matrix.shape[0]))
    scored, scores = out_of_fold_scores(learner, labels, groups, rng, _FIRST_STAGE_FOLDS)
    first[rows[scored]] = scores

    networks, held_out, final = [], [], []
    for mask in fold_masks(groups, _VALIDATION_FOLDS, rng):
        networks.append(_fit(first, neighbours.take(~mask), classes[~mask], rng))
        held_out.append(np.flatnonzero(mask))
        final.append(corrected(networks[-1], first, neighbours.take(mask)))
        if len(networks) > 1 and sum(map(len, held_out)) >= ENOUGH_HELD_OUT:
            break
    places, scores = np.concatenate(held_out), np.vstack(final)
    before, after = (s.argmax(axis=1) == classes[places] for s in (first[rows[places]], scores))
    # The gain must exceed its standard error.
    if after.sum() - before.sum() <= np.sqrt(np.count_nonzero(after != before)):
        return None
    # Between them, two networks have learned from every label.
    network = averaged(networks[0], networks[-1])
    return SecondStage(network, places, scores, float(after.mean() - before.mean()))


def _fit(
    scores: np.ndarray, neighbours: Neighbours, classes: np.ndarray, rng: np.random.Generator
) -> Network:
    own_scores = scores[neighbours.rows[:, 0]]
    return fit_network(lambda at: neighbours.take(at).inputs(scores), own_scores, classes, rng)
