"""modAL's query strategies, and others with their signature, as ours."""

import inspect
from annotationlib import Format
from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from activedac.active.naming import strategy_name
from activedac.active.strategies.query import Query, Strategy
from activedac.errors import UserError

# Asking again and again about a large pool is slow. There, the function first picks from each of
# many random parts, and is then asked about those picks.
_SMALL_POOL, _PARTS_PER_ROW = 5000, 5


class _AsModalLearner:
    """What modAL's query functions ask of an `ActiveLearner`."""

    on_transformed = False

    def __init__(self, query: Query) -> None:
        self._query = query
        self.estimator = self
        self.classes_ = np.array(query.model.acts)

    @property
    def X_training(self) -> sparse.csr_array:
        return self._query.features[self._query.history.labelled()[0]]

    @property
    def y_training(self) -> np.ndarray:
        return self.classes_[self._query.history.labelled()[1]]

    def decision_function(self, X: sparse.csr_array) -> np.ndarray:
        return self._query.model.scores_elsewhere(sparse.csr_array(X), np.arange(X.shape[0]))

    def predict_proba(self, X: sparse.csr_array) -> np.ndarray:
        return self._query.model.to_probabilities(self.decision_function(X))

    def predict(self, X: sparse.csr_array) -> np.ndarray:
        return self.classes_[self.decision_function(X).argmax(axis=1)]


def _parameters(function: Callable[..., Any]) -> Mapping[str, inspect.Parameter]:
    # An annotation may use a name that is imported only for type checkers.
    return inspect.signature(function, annotation_format=Format.STRING).parameters


def required_parameters(function: Callable[..., Any]) -> list[str]:
    """The names of the positional parameters that have no default."""
    return [
        name
        for name, parameter in _parameters(function).items()
        if parameter.default is parameter.empty and parameter.kind < parameter.VAR_POSITIONAL
    ]


def from_modal(function: Callable[..., Any]) -> Strategy:
    """Wrap `function(classifier, X)`, which returns positions in X, maybe with their scores.

    If it has `n_instances` or a third required parameter, that gets the batch size. If it returns
    too few rows, it is asked again about the others.
    """
    size_parameter = required_parameters(function)[2:3]
    if "n_instances" in _parameters(function):
        size_parameter = ["n_instances"]

    def choose(query: Query, rows: np.ndarray, count: int) -> np.ndarray:
        options = dict.fromkeys(size_parameter, min(count, len(rows)))
        try:
            returned = function(_AsModalLearner(query), query.features[rows], **options)
        except Exception as error:
            cause = str(error).partition("\n")[0]
            raise UserError(
                f"The strategy {strategy_name(function)!r} raised {type(error).__name__}: {cause}\n"
                "It is given one classifier, not a committee, and the rows as a sparse matrix."
            ) from error
        return rows[_positions(returned, len(rows), strategy_name(function))[:count]]

    def strategy(query: Query) -> np.ndarray:
        chosen = choose(query, query.candidates, query.size)
        rest = np.setdiff1d(query.candidates, chosen, assume_unique=True)
        part_count = _PARTS_PER_ROW * query.size // len(chosen)
        if len(chosen) < query.size and len(rest) > max(_SMALL_POOL, _PARTS_PER_ROW * query.size):
            parts = np.array_split(query.rng.permutation(rest), part_count)
            rest = np.concatenate([choose(query, part, query.size) for part in parts])
        while len(chosen) < query.size:
            chosen = np.r_[chosen, choose(query, rest, query.size - len(chosen))]
            rest = np.setdiff1d(rest, chosen, assume_unique=True)
        return chosen

    return strategy


def _positions(returned: Any, row_count: int, name: str) -> np.ndarray:
    positions = np.ravel(returned[0] if isinstance(returned, tuple) and returned else returned)
    if not (
        len(positions)
        and positions.dtype.kind in "iu"
        and 0 <= positions.min() <= positions.max() < row_count
    ):
        raise UserError(
            f"The strategy {name!r} must return positions of rows in X, as whole numbers. If it "
            "scores rows, join it to a selector with modAL's make_query_strategy."
        )
    return pd.unique(positions)
