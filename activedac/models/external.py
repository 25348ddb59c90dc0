"""A scikit-learn classifier, the user's own or LinearSVC, fitted to the labels so far."""

import warnings
from typing import Any

import numpy as np
from scipy import sparse
lazy from sklearn.base import clone
lazy from sklearn.exceptions import ConvergenceWarning
lazy from sklearn.multiclass import OneVsRestClassifier

from activedac.errors import UserError


class ExternalClassifier:
    """A clone of `estimator`, with its outputs arranged by act.

    Parameters
    ----------
    estimator : scikit-learn classifier
        It is left unfitted.
    acts : list of str
        The acts that classes are positions in. Some may have no example.
    """

    def __init__(self, estimator: Any, acts: list[str]) -> None:

        self.estimator, self._acts = clone(estimator), acts

    def fit(
        self,
        matrix: sparse.csr_array,
        classes: np.ndarray,
        seed: int,
        sample_weight: np.ndarray | None = None,
    ) -> ExternalClassifier:
        """Learn that row `i` is `acts[classes[i]]`, or has the acts that `classes[i]` marks."""
        self._labels = len(classes)
        self.estimator.set_params(**self._needed_parameters(seed))
        if classes.ndim == 2:
            self.estimator = OneVsRestClassifier(self.estimator)
            self._columns = np.flatnonzero(classes.any(axis=0))
            targets = classes[:, self._columns]
        else:
            # Classes are numbered by name, so the order in which answers came changes nothing.
            by_name = np.argsort(self._acts)
            self._columns = by_name[np.isin(by_name, classes)]
            numbers = np.zeros(len(self._acts), dtype=np.intp)
            numbers[self._columns] = np.arange(len(self._columns))
            targets = numbers[classes]
        weighting = {} if sample_weight is None else {"sample_weight": sample_weight}
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)
            warnings.filterwarnings(
                "ignore", "The number of unique classes|Label .* is present in all"
            )
            try:
                self.estimator.fit(matrix, targets, **weighting)
            except (TypeError, ValueError) as error:
                raise self._explained(error) from error
        return self

    def _needed_parameters(self, seed: int) -> dict[str, Any]:
        """Changes that make it repeatable and let it run, at any depth of a pipeline."""
        changes: dict[str, Any] = {}
        for name, value in self.estimator.get_params().items():
            if name.endswith("random_state") and value is None:
                changes[name] = seed
            elif name.endswith("decision_function_shape"):
                changes[name] = "ovr"  # the same model, with a score for each act and not each pair
            elif name.endswith("n_neighbors") and isinstance(value, int):
                changes[name] = min(value, self._labels)
        return changes

    @property
    def gives_probabilities(self) -> bool:
        """Whether `scores` are probabilities."""
        return hasattr(self.estimator, "predict_proba")

    def scores(self, matrix: sparse.csr_array) -> np.ndarray:
        """Rows by acts: probabilities, else decision values, else 1 for the predicted act."""
        estimator = self.estimator
        if not matrix.shape[0]:
            return np.zeros((0, len(self._acts)), dtype=np.float32)
        try:
            if self.gives_probabilities:
                return self._by_act(estimator.predict_proba(matrix))
            if hasattr(estimator, "decision_function"):
                return self._by_act(estimator.decision_function(matrix))
            return self._by_act(np.eye(len(self._columns))[estimator.predict(matrix)])
        except (TypeError, ValueError) as error:
            raise self._explained(error) from error

    def linear_weights(self) -> np.ndarray:
        """A linear model's weights by acts, with the intercepts as the last row."""
        parts = getattr(self.estimator, "estimators_", [self.estimator])
        # An act that every labelled row has gets no classifier, only a high intercept.
        always = np.r_[np.zeros(self.estimator.n_features_in_), 1][:, None]
        tables = [
            np.vstack([p.coef_.T, p.intercept_]) if hasattr(p, "coef_") else always for p in parts
        ]
        return self._by_act(np.hstack(tables))

    def _by_act(self, values: np.ndarray) -> np.ndarray:
        """Move the estimator's columns to those of the acts.

        For two acts it may give one column, and for one act two: without it, and with it.
        """
        values = values.reshape(len(values), -1)[:, -len(self._columns) :]
        table = np.zeros((len(values), len(self._acts)), dtype=np.float32)
        table[:, self._columns] = (
            values if values.shape[1] == len(self._columns) else np.hstack([-values, values])
        )
        return table

    def _explained(self, error: Exception) -> UserError:
        cause = str(error).strip().partition("\n")[0].rstrip(".")
        if any(word in cause.lower() for word in ("sparse", "dense", "negative")):
            remedy = "The features are sparse and can be negative; choose another classifier"
        else:
            remedy = "Check its parameters or, if it needs more labels, raise `seed_size`"
        name = type(self.estimator).__name__
        return UserError(f"{name} failed with {self._labels:,} labels: {cause}. {remedy}.")
