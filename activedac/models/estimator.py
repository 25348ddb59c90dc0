"""The classifier, in the style of scikit-learn."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils.validation import check_is_fitted

from activedac.dialogue import Corpus, Utterances
from activedac.errors import UserError
from activedac.features.transformer import DialogueFeatures
from activedac.models.inputs import UNLABELLED, encode_labels
from activedac.models.learner import check_act_count
from activedac.models.model import Model
from activedac.models.settings import ModelSettings
from activedac.models.storage import read_model, save_model
from activedac.models.training import train
from activedac.readers.python_input import as_utterances


class DialogueActClassifier(ClassifierMixin, BaseEstimator):
    """A linear SVM over features of each utterance in its dialogue, with calibrated confidence.

    X is a data frame (`text`, maybe `dialogue`, `speaker` and the `dense_columns`), a list of
    texts, `Utterances` or a `Corpus`. Each dialogue's rows are in spoken order.
    """

    def __init__(
        self,
        features: str = ModelSettings.features,
        before: int = ModelSettings.before,
        after: int = ModelSettings.after,
        cost: float | None = ModelSettings.cost,
        solver: str = ModelSettings.solver,
        dense_columns: Sequence[str] = (),
        random_state: int = 0,
    ) -> None:
        self.features = features
        self.before = before
        self.after = after
        self.cost = cost
        self.solver = solver
        self.dense_columns = dense_columns
        self.random_state = random_state

    def fit(self, X: Any, y: Any = None) -> Self:
        """A row whose `y` is "", None or NaN is context only. A `Corpus` brings its own `y`."""
        settings = ModelSettings.of(self)
        names = self.dense_columns
        names = (names,) if isinstance(names, str) else tuple(names)
        if isinstance(X, Corpus):
            names, y = names or X.dense_names, X.acts if y is None else y
        utterances = as_utterances(X, names)
        if names and (utterances.dense is None or utterances.dense.shape[1] != len(names)):
            raise UserError(f"X lacks the dense columns {', '.join(names)}. Check their names.")
        acts, classes = encode_labels(y, len(utterances))
        if len(acts) < 2:
            found = f"only the act {acts.tolist()[0]!r}" if len(acts) else "no labelled utterance"
            raise UserError(f"The data has {found}. Label examples of at least two acts.")
        check_act_count(len(acts))
        features = DialogueFeatures.from_settings(settings)
        weights, calibration = train(features, utterances, classes, settings, self.random_state)
        self.model_ = Model(features, weights, acts, calibration, names, self.cost, self.solver)
        return self

    @property
    def classes_(self) -> np.ndarray:
        return self._fitted().acts

    def predict(self, X: Any) -> np.ndarray:
        utterances = self._utterances(X)
        best = self._by_row(utterances, lambda scores: scores.argmax(axis=1), (), np.intp)
        return self.classes_[best]

    def predict_with_confidence(self, X: Any) -> tuple[np.ndarray, np.ndarray]:
        """Each row's act and its probability, without ever holding a table of rows by acts."""
        return self._fitted().predict(self._utterances(X))

    def predict_proba(self, X: Any) -> np.ndarray:
        """Calibrated probabilities, rows by `classes_`."""
        calibrated = self._fitted().calibration.probabilities
        return self._by_row(self._utterances(X), calibrated, self.classes_.shape, np.float64)

    def decision_function(self, X: Any) -> np.ndarray:
        """Scores, rows by `classes_`. Of two acts, as in scikit-learn, only the second's lead."""
        scores = self._by_row(self._utterances(X), np.asarray, self.classes_.shape, np.float32)
        return (scores[:, 1] - scores[:, 0]) / 2 if scores.shape[1] == 2 else scores

    def score(self, X: Any, y: Any, sample_weight: Any = None) -> float:
        """Accuracy on the rows that have a label."""
        predicted = self.predict(X)
        acts, classes = encode_labels(y, len(predicted))
        known = classes != UNLABELLED
        if not known.any():
            raise UserError("No row has a label, so there is nothing to score.")
        weights = None if sample_weight is None else np.asarray(sample_weight)[known]
        return float(np.average(predicted[known] == acts[classes[known]], weights=weights))

    def save(self, path: str | Path) -> None:
        """Write the model to exactly `path`, whole or not at all."""
        save_model(self._fitted(), path)

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = True, False
        return tags

    def _fitted(self) -> Model:
        check_is_fitted(self)
        return self.model_

    def _utterances(self, X: Any) -> Utterances:
        return as_utterances(X, self._fitted().dense_names)

    def _by_row(
        self,
        utterances: Utterances,
        convert: Callable[[np.ndarray], np.ndarray],
        row_shape: tuple[int, ...],
        dtype: type,
    ) -> np.ndarray:
        result: np.ndarray = np.empty((len(utterances), *row_shape), dtype)
        for rows, scores in self.model_.scores_in_chunks(utterances):
            result[rows] = convert(scores)
        return result


def load_model(path: str | Path) -> DialogueActClassifier:
    """The fitted classifier that `save`, `activedac train` or `activedac multitask` wrote."""
    model = read_model(path)
    classifier = DialogueActClassifier(
        **{n: getattr(model.features, n) for n in ("features", "before", "after")},
        cost=model.cost,
        solver=model.solver,
        dense_columns=model.dense_names,
    )
    classifier.model_ = model
    return classifier
