"""The classifier, in the style of scikit-learn."""

import warnings
from collections.abc import Callable, Mapping, Sequence
from dataclasses import asdict
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from activedac.dialogue import NO_ACT, Corpus, as_strings
from activedac.errors import UserError
from activedac.features.sklearn_input import NUMBERS_ONLY, read_input, with_input_tags
from activedac.models.description import describe_differences, describe_model
from activedac.models.explanation import Explanation, explain
from activedac.models.inputs import (
    UNLABELLED,
    encode_labels,
    given_labels,
    label_weights,
    respelled,
    without_encoded_gaps,
)
from activedac.models.model import Model, Scored
from activedac.models.settings import ModelSettings
from activedac.models.storage import read_model, save_model
from activedac.models.training import train
from activedac.readers.python_input import Given


class DialogueActClassifier(ClassifierMixin, BaseEstimator):
    """A linear SVM over features of each utterance in its dialogue, with calibrated confidence.

    `X` is a table with `text` and maybe `dialogue`, `speaker` and the `dense_columns` (a data
    frame, a dict of columns or a list of dicts), a list of texts that each stand alone, or what
    `load_corpus` returns. Each dialogue's rows are in spoken order, unless a turn or time column
    gives it. Results are in the order of `X`. A matrix of numbers is taken as dense columns
    without any text.

    Parameters
    ----------
    features : {"default", "paper"}
        The feature set.
    before, after : int
        How many earlier and later utterances are context. Only `after=0` can run live.
    cost : float, optional
        The SVM's C. By default it is chosen to suit the data.
    solver : {"warm", "liblinear"}
    dense_columns : sequence of str
        Numeric columns of `X` to learn from as well.
    random_state : int
        Decides the order of training and the held-out folds.
    encoder : str, optional
        The name or folder of a sentence encoder, whose vectors become features.
    start_from : str or Path, optional
        Another model's file, whose scores become features.
    sequence : bool
        Add a second stage over the neighbours' predicted acts, if it helps on held-out dialogues.
    class_weight : dict or "balanced", optional
        How much the labels of each act count. "balanced" gives every act the same total.

    Attributes
    ----------
    classes_ : ndarray
        The acts, sorted.
    coef_, intercept_ : ndarray
        The SVM's weights, acts by features, and its intercepts. Two acts share one row.
    n_features_in_, feature_names_in_
        The number and the names of the columns of `X` in `fit`.
    model_ : Model
        Everything that was learned.

    Examples
    --------
    >>> texts = ["Is it far?", "It is far.", "Is it late?", "It is late."]
    >>> classifier = DialogueActClassifier().fit(texts, ["ask", "tell", "ask", "tell"])
    >>> classifier.predict(["Is it cold?"]).tolist()
    ['ask']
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
        *,
        encoder: str | Path | None = None,
        start_from: str | Path | None = None,
        sequence: bool = ModelSettings.sequence,
        class_weight: Mapping[Any, float] | str | None = None,
    ) -> None:
        self.features = features
        self.before = before
        self.after = after
        self.cost = cost
        self.solver = solver
        self.dense_columns = dense_columns
        self.random_state = random_state
        self.encoder = encoder
        self.start_from = start_from
        self.sequence = sequence
        self.class_weight = class_weight

    @classmethod
    def from_model(cls, model: Model) -> Self:
        """A fitted classifier with the settings that `model` was trained with."""
        classifier = cls(**asdict(model.settings), dense_columns=model.dense_names)
        classifier.model_ = model
        if model.recipe.get(NUMBERS_ONLY):
            classifier.n_features_in_ = len(model.dense_names)
        return classifier

    def fit(
        self,
        X: Any,
        y: Any = None,
        sample_weight: Any = None,
        *,
        random_rows: Sequence[int] | np.ndarray = (),
    ) -> Self:
        """Learn the acts.

        Parameters
        ----------
        X : table, list of str or Corpus
        y : array-like, optional
            Each row's act. A row with "", None or NaN is context only. A `Corpus` brings its own.
        sample_weight : array-like, optional
            How much each row's label counts. A row of weight 0 is context only.
        random_rows : sequence of int
            Positions of rows that were drawn at random, if others were chosen by a strategy.
            They improve the confidence.
        """
        paths = {name: getattr(self, name) for name in ("encoder", "start_from")}
        settings = ModelSettings.of(self, **{n: str(path) for n, path in paths.items() if path})
        names = [self.dense_columns] if isinstance(self.dense_columns, str) else self.dense_columns
        given = read_input(self, X, {"dense_columns": list(names)}, fitting=True)
        utterances, recipe = given.utterances, given.recipe
        if names and (utterances.dense is None or utterances.dense.shape[1] != len(names)):
            raise UserError(f"X lacks the dense columns {', '.join(names)}. Check their names.")
        if isinstance(y, pd.Series) and y.name in list(getattr(self, "feature_names_in_", ())):
            recipe = recipe | {"act_column": y.name}
        if isinstance(X, pd.DataFrame):
            y = without_encoded_gaps(X, y)
        known = pd.unique(X.acts[X.acts != NO_ACT]) if isinstance(X, Corpus) else ()
        labels, weights = given_labels(X, y, given, known), None
        if sample_weight is not None or self.class_weight is not None:
            weights = label_weights(labels[given.places], sample_weight, self.class_weight)
            weights = weights[given.order]
            labels = np.where(weights > 0, labels, NO_ACT)
        self.model_ = train(
            utterances,
            labels,
            settings,
            seed=self.random_state,
            recipe=recipe,
            random_rows=np.flatnonzero(np.isin(given.order, random_rows)),
            sample_weight=weights,
        )
        self._warn_of_gaps(given)
        return self

    @property
    def classes_(self) -> np.ndarray:
        return self._fitted().acts

    @property
    def coef_(self) -> np.ndarray:
        return _one_column_for_two(self._fitted().weights[:-1]).T

    @property
    def intercept_(self) -> np.ndarray:
        return _one_column_for_two(self._fitted().weights[-1:])[0]

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        """The name of each column of `coef_`."""
        return self._fitted().features.get_feature_names_out()

    def predict(self, X: Any) -> np.ndarray:
        """Each row's likeliest act."""
        return self.classes_[self._by_row(X, lambda scored: scored.scores.argmax(axis=1))]

    def predict_with_confidence(self, X: Any) -> tuple[np.ndarray, np.ndarray]:
        """Each row's act and its probability, without ever holding a table of rows by acts."""
        given = self._read(X)
        acts, confidence = self.model_.predict(given.utterances)
        return acts[given.places], confidence[given.places]

    def predict_proba(self, X: Any) -> np.ndarray:
        """Calibrated probabilities, rows by `classes_`."""
        return self._by_row(X, self._fitted().calibrated)

    def decision_function(self, X: Any) -> np.ndarray:
        """Scores, rows by `classes_`. Of two acts, as in scikit-learn, only the second's lead."""
        scores = _one_column_for_two(self._by_row(X, lambda scored: scored.scores))
        return scores[:, 0] if scores.shape[1] == 1 else scores

    def score(self, X: Any, y: Any = None, sample_weight: Any = None) -> float:
        """Accuracy on the rows that have a label. A `Corpus` brings its own."""
        given, learned = self._read(X), self.classes_
        labels = given_labels(X, y, given, learned)
        acts, classes = encode_labels(labels, len(labels))
        known = classes != UNLABELLED
        if not known.any():
            raise UserError("No row has a label, so there is nothing to score.")
        predicted = self.model_.predict(given.utterances)[0][known]
        if object in (acts.dtype, learned.dtype):  # the act 1 is the act "1"
            acts, predicted = respelled(as_strings(acts), learned), as_strings(predicted)
        weights = None if sample_weight is None else np.asarray(sample_weight)[given.order][known]
        return float(np.average(predicted == acts[classes[known]], weights=weights))

    def explain(self, X: Any, rows: Any = None) -> list[Explanation]:
        """Why each row got its act.

        Parameters
        ----------
        X : table, list of str or Corpus
        rows : sequence of int, optional
            The positions to explain, by default all. The other rows are their context.

        Returns
        -------
        list of Explanation
            `because()` gives the strongest cues in words, and `contributions` has them all.
        """
        given = self._read(X)
        places = given.places if rows is None else given.places[rows]
        return explain(self.model_, given.utterances, places)

    def describe(self) -> str:
        """When and on how many labels it was trained, its settings and its held-out accuracy."""
        return "\n".join(describe_model(self._fitted()))

    def save(self, path: str | Path) -> None:
        """Write the model to exactly `path`, whole or not at all."""
        save_model(self._fitted(), path)

    def __sklearn_tags__(self) -> Tags:
        return with_input_tags(super().__sklearn_tags__())

    def _fitted(self) -> Model:
        check_is_fitted(self)
        return self.model_

    def _read(self, X: Any) -> Given:
        given = read_input(self, X, self._fitted().recipe, fitting=False)
        self._warn_of_gaps(given)
        return given

    def _warn_of_gaps(self, given: Given) -> None:
        for difference in describe_differences(self.model_, given.utterances):
            warnings.warn(difference, skip_file_prefixes=(str(Path(__file__).parent),))

    def _by_row(self, X: Any, convert: Callable[[Scored], np.ndarray]) -> np.ndarray:
        given = self._read(X)
        return self.model_.by_row(given.utterances, convert)[given.places]


def _one_column_for_two(by_act: np.ndarray) -> np.ndarray:
    return (by_act[:, 1:] - by_act[:, :1]) / 2 if by_act.shape[1] == 2 else by_act


def load_model(path: str | Path) -> DialogueActClassifier:
    """Open a model that `save`, `activedac train` or `activedac multitask` wrote.

    Parameters
    ----------
    path : str or Path
        The model's file. Nothing in it is executed.

    Returns
    -------
    DialogueActClassifier
        Fitted, with the settings that it was trained with.

    Examples
    --------
    >>> load_model("calls.model").predict(["Can you hear me?"])  # doctest: +SKIP
    """
    return DialogueActClassifier.from_model(read_model(path))
