"""Strategies that rank rows one by one, and the passive baseline."""

from types import SimpleNamespace

import numpy as np

from activedac.active.strategies.query import Query
from activedac.svm import margins


def random(query: Query) -> np.ndarray:
    return query.sample(query.size)


def margin(query: Query) -> np.ndarray:
    """The smallest gap between the two best acts."""
    return query.lowest(margins)


def hyperplane(query: Query) -> np.ndarray:
    """The least distance to any act's hyperplane, in decision values (Schohn and Cohn)."""
    return query.lowest(lambda scores: np.abs(scores).min(axis=1))


def least_confidence(query: Query) -> np.ndarray:
    from modAL.uncertainty import classifier_uncertainty

    return query.lowest(lambda scores: -classifier_uncertainty(_from_scores(query), scores))


def entropy(query: Query) -> np.ndarray:
    from modAL.uncertainty import classifier_entropy

    return query.lowest(lambda scores: -classifier_entropy(_from_scores(query), scores))


def _from_scores(query: Query) -> SimpleNamespace:
    """A classifier for modAL's measures whose input is scores that are already computed."""
    return SimpleNamespace(predict_proba=query.learner.to_probabilities)
