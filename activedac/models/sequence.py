"""A second stage, which corrects an utterance's scores by the scores of its neighbours."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from activedac.dialogue import Utterances
from activedac.features.analysis import analyse
from activedac.models.groups import holdout_groups
from activedac.models.held_out import (
    ENOUGH_HELD_OUT,
    fold_masks,
    known_scores,
    out_of_fold_scores,
)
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
    accuracy that the correction added there. `first_scores` are what it learned from: the
    out-of-fold scores of every row of the matrix.
    """

    network: Network
    places: np.ndarray
    scores: np.ndarray
    gain: float
    first_scores: np.ndarray


def corrected(network: Network, scores: np.ndarray, neighbours: Neighbours) -> np.ndarray:
    """The final scores of some utterances, whose `neighbours` are rows of the first `scores`."""
    parts = (neighbours.take(places) for places in chunks(np.arange(len(neighbours.rows))))
    return np.vstack([scores[p.rows[:, 0]] + network.correction(p.inputs(scores)) for p in parts])


@one_thread()
def learn_second_stage(
    learner: Learner,
    neighbours: Neighbours,
    classes: np.ndarray,
    groups: np.ndarray,
    rng: np.random.Generator,
) -> SecondStage | None:
    """Train a second stage, or return None if it doesn't help on held-out dialogues.

    `learner` is fitted to some rows of its matrix. For each of those, `neighbours` names rows of
    the matrix, `classes` gives its act, and `groups` its number from `holdout_groups`.
    """
    rows = neighbours.rows[:, 0]
    if len(rows) < _FEWEST_LABELS or (neighbours.rows[:, 1:] < 0).all():
        return None
    # The network must learn from scores that are as unsure as those of new data.
    first = known_scores(learner, np.arange(learner.matrix.shape[0]))
    scored, scores = out_of_fold_scores(learner, rows, classes, groups, rng, _FIRST_STAGE_FOLDS)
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
    return SecondStage(network, places, scores, float(after.mean() - before.mean()), first)


def _fit(
    scores: np.ndarray, neighbours: Neighbours, classes: np.ndarray, rng: np.random.Generator
) -> Network:
    own_scores = scores[neighbours.rows[:, 0]]
    return fit_network(lambda at: neighbours.take(at).inputs(scores), own_scores, classes, rng)


def predict_with_sequence(
    learner: Learner,
    classes: np.ndarray,
    test_matrix: sparse.csr_array,
    utterances: Utterances,
    pool_rows: np.ndarray,
    test_rows: np.ndarray,
    rng: np.random.Generator,
) -> np.ndarray:
    """Each test row's act after a second stage, where one helps, as a position in `learner.acts`.

    `learner` is fitted to every row of its matrix and their `classes`. The rows of that matrix
    are `pool_rows` of `utterances`, and those of `test_matrix` are `test_rows`.
    """
    analysis, look_ahead = analyse(utterances), learner.settings.after > 0
    pool = Neighbours.of(analysis, pool_rows, look_ahead).among(pool_rows)
    stage = learn_second_stage(learner, pool, classes, holdout_groups(utterances)[pool_rows], rng)
    scores = learner.scores(np.arange(len(test_rows)), test_matrix)
    if stage:
        # Where single utterances are held out, their neighbours are in the pool.
        test = Neighbours.of(analysis, test_rows, look_ahead).among(np.r_[pool_rows, test_rows])
        scores = corrected(stage.network, np.vstack([stage.first_scores, scores]), test)
    return scores.argmax(axis=1)
