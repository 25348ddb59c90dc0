"""modAL's query strategies as ours."""

from collections.abc import Callable
from typing import Any

import numpy as np
from scipy import sparse

from activedac.active.strategies.query import Query, Strategy


class _AsModalLearner:
    """What modAL's query functions ask of an `ActiveLearner`."""

    on_transformed = False

    def __init__(self, query: Query) -> None:
        self._query = query
        self.estimator = self
        self.classes_ = np.array(query.learner.acts)

    @property
    def X_training(self) -> sparse.csr_matrix:
        return self._query.features[self._query.history.labelled()[0]]

    @property
    def y_training(self) -> np.ndarray:
        return self.classes_[self._query.history.labelled()[1]]

    def decision_function(self, X: sparse.csr_matrix) -> np.ndarray:
        return self._query.learner.scores(np.arange(X.shape[0]), sparse.csr_matrix(X))

    def predict_proba(self, X: sparse.csr_matrix) -> np.ndarray:
        return self._query.learner.to_probabilities(self.decision_function(X))

    def predict(self, X: sparse.csr_matrix) -> np.ndarray:
        return self.classes_[self.decision_function(X).argmax(axis=1)]


def from_modal(function: Callable[..., Any]) -> Strategy:
    """Wrap `function(classifier, X, n_instances)`, which returns indices, maybe with scores."""

    def strategy(query: Query) -> np.ndarray:
        pool = query.features[query.candidates]
        chosen = function(_AsModalLearner(query), pool, n_instances=query.size)
        return query.candidates[chosen[0] if isinstance(chosen, tuple) else chosen]

    return strategy
