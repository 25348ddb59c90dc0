"""Strategies that rank rows one by one, and the passive baseline."""

from collections.abc import Callable
from types import SimpleNamespace

import numpy as np
lazy from modAL.uncertainty import classifier_entropy, classifier_uncertainty

from activedac.active.strategies.query import Query

# Keeps the shuffle apart from other draws that start from the same seed.
_STREAM = (2,)


def random(query: Query) -> np.ndarray:
    """The next rows of one shuffle of the pool, so that the batch size changes no choice."""
    history = query.history
    if "shuffled pool" not in query.warm_start:
        rng = np.random.default_rng(np.random.SeedSequence(query.run_seed, spawn_key=_STREAM))
        query.warm_start["shuffled pool"] = rng.permutation(len(history.is_asked))
    enough = query.warm_start["shuffled pool"][: query.size + history.asked_count]
    return enough[~history.is_asked[enough]][: query.size]


def margin(query: Query) -> np.ndarray:
    """The rows that are closest to another decision."""
    return query.close_calls(query.size)


def hyperplane(query: Query) -> np.ndarray:
    """The least distance to any act's hyperplane, in decision values (Schohn and Cohn)."""
    return query.lowest(lambda scores: np.abs(scores).min(axis=1), shortlist="hyperplane")


def least_confidence(query: Query) -> np.ndarray:
    """The lowest probability for the best act."""

    return _most_uncertain(query, classifier_uncertainty)


def entropy(query: Query) -> np.ndarray:
    """The highest entropy over the acts."""

    return _most_uncertain(query, classifier_entropy)


def _most_uncertain(query: Query, uncertainty: Callable[..., np.ndarray]) -> np.ndarray:
    # modAL's measures take a classifier and its input. This one's input is the scores.
    classifier = SimpleNamespace(predict_proba=query.model.to_probabilities)
    return query.lowest(
        lambda scores: -uncertainty(classifier, scores), shortlist=uncertainty.__name__
    )
