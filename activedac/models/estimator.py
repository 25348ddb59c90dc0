"""The classifier, in the style of scikit-learn."""

import warnings
from collections.abc import Callable, Mapping, Sequence
from contextlib import nullcontext
from dataclasses import asdict
from os import stat_result
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, ClassifierMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from activedac.dialogue import Corpus
from activedac.errors import UserError
from activedac.features.sklearn_input import NUMBERS_ONLY, read_input, with_input_tags
from activedac.files import as_private_as
from activedac.models.choice import SeveralActs
from activedac.models.description import describe_differences, describe_model
from activedac.models.explanation import explain
from activedac.models.given_answers import are_right, as_given, given_answers
from activedac.models.given_guesses import new_guesses, training_guesses
from activedac.models.head import Head, Scored, check_min_confidence
from activedac.models.inputs import label_weights, with_weight, without_encoded_gaps
from activedac.models.model import Model
from activedac.models.settings import ModelSettings
from activedac.models.storage import read_model, save_model
from activedac.models.training import train
from activedac.readers.guess_columns import KnownActs
from activedac.readers.python_input import Given
from activedac.scheme import Dimension
from activedac.wording import listed


class DialogueActClassifier(ClassifierMixin, BaseEstimator):
    """A linear SVM over features of each utterance in its dialogue, with calibrated confidence.

    `X` is a table with `text` and maybe `dialogue`, `speaker` and the `dense_columns` (a data
    frame, a dict of columns or a list of dicts), a list of texts that each stand alone, or what
    `load_corpus` returns. Each dialogue's rows are in spoken order, unless a turn or time column
    gives it. Results are in the order of `X`. A matrix of numbers is taken as dense columns
    without any text.

    `y` has an act for each row. For several acts it is a list of sets or an indicator matrix, and
    predictions have the same form. A data frame of several columns is a dimension for each: then
    predictions are such a frame, and whatever else has a column for each act is a list.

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
    multi_label : bool
        The strings in `y` may hold several acts, as in "ask+thank".
    guess_column : str or sequence of str
        Columns of `X` with guessed acts to learn from. With them or `rules`, `y` may be left out.
    rules : str or Path, optional
        A table of act, pattern and speaker, whose matches are guesses.
    min_confidence : float
        Below it, a prediction looks as an unlabelled row does in `y`: "", None or a row of -1.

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

    _source: stat_result | None = None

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
        multi_label: bool = False,
        guess_column: str | Sequence[str] = (),
        rules: str | Path | None = None,
        min_confidence: float = 0.0,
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
        self.multi_label = multi_label
        self.guess_column = guess_column
        self.rules = rules
        self.min_confidence = min_confidence

    @classmethod
    def from_model(cls, model: Model, private_as: Path | None = None) -> Self:
        """A fitted classifier with the settings that `model` was trained with.

        Whoever can't read the file `private_as` can't read what `save` writes.
        """
        classifier = cls(**asdict(model.settings), dense_columns=model.dense_names)
        classifier.model_, classifier._source = model, private_as.stat() if private_as else None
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
            Each row's act. A row with "", None or NaN is context only. A `Corpus` brings its own,
            with its dimensions and guesses.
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
        if y is None and (self.guess_column or self.rules) and not isinstance(X, Corpus):
            y = [None] * len(utterances)
        answers, weights = given_answers(X, y, given, self._expected(X)), None
        if sample_weight is not None or self.class_weight is not None:
            if self.class_weight is not None and (answers[1:] or answers[0].dimension.several):
                raise UserError("`class_weight` needs one act an utterance. Use `sample_weight`.")
            weights = label_weights(answers[0].labels, given, sample_weight, self.class_weight)
            answers = [one._replace(labels=with_weight(one.labels, weights)) for one in answers]
        given = given._replace(recipe=recipe)
        guesses, recipe = training_guesses(given, answers, self.guess_column, self.rules)
        if forms := {one.dimension.name: one.form for one in answers if one.form}:
            recipe = recipe | {"answer_forms": forms}
        self.model_ = train(
            utterances,
            {one.dimension: one.labels for one in answers},
            settings,
            seed=self.random_state,
            recipe=recipe,
            guesses=guesses,
            random_rows=np.flatnonzero(np.isin(given.order, random_rows)),
            sample_weight=weights,
        )
        self._warn_of_gaps(given)
        return self

    def _expected(self, X: Any) -> dict[Dimension, Sequence[str]]:
        """The dimensions that `y` is taken to have. Whom they apply to follows from `y` alone."""
        if not isinstance(X, Corpus):
            return {Dimension(several=self.multi_label): ()}
        acts = KnownActs.in_answers(X.dimensions, X.answers).acts
        return {
            Dimension(one.name, None, one.several or self.multi_label): acts[one.name]
            for one in X.dimensions
        }

    @property
    def classes_(self) -> Any:
        return _one_or_all([head.acts for head in self._fitted().heads])

    @property
    def coef_(self) -> Any:
        heads = self._fitted().heads
        return _one_or_all([_one_column_for_two(head, head.weights[:-1]).T for head in heads])

    @property
    def intercept_(self) -> Any:
        heads = self._fitted().heads
        return _one_or_all([_decision_values(head, head.weights[-1:])[0] for head in heads])

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        """The name of each column of `coef_`."""
        return self._fitted().features.get_feature_names_out()

    def predict(self, X: Any, min_confidence: float | None = None) -> Any:
        """Each row's likeliest act or acts. `min_confidence` overrules the classifier's own."""
        return self._predict(X, min_confidence, needs_confidence=False)[0]

    def predict_with_confidence(
        self, X: Any, min_confidence: float | None = None
    ) -> tuple[Any, Any]:
        """`predict`, and the chance that each prediction is right. It needs little memory."""
        return self._predict(X, min_confidence, needs_confidence=True)

    def _predict(self, X: Any, least: float | None, needs_confidence: bool) -> tuple[Any, Any]:
        check_min_confidence(least := self.min_confidence if least is None else least)
        given, model = self._read(X), self.model_
        decide = Head.decide if needs_confidence or least else _decide_only
        decided, acts, chances = model.by_row(given.utterances, decide, given.guesses), {}, {}
        for head, columns in zip(model.heads, decided, strict=True):
            name, (decisions, chance) = head.dimension.name, (c[given.places] for c in columns)
            form = model.recipe.get("answer_forms", {}).get(name, "")
            acts[name], chances[name] = as_given(head, form, decisions, chance >= least), chance
        if len(model.heads) == 1:
            return acts[name], chances[name]
        return pd.DataFrame(acts, given.row_index), pd.DataFrame(chances, given.row_index)

    def predict_proba(self, X: Any) -> Any:
        """Calibrated probabilities, rows by `classes_`, or 0 where a dimension doesn't apply."""
        return self._by_row(X, Head.probabilities)

    def decision_function(self, X: Any) -> Any:
        """Scores, rows by `classes_`. Of two acts, as in scikit-learn, only the second's lead."""

        def values(head: Head, scored: Scored) -> np.ndarray:
            table = _decision_values(head, scored.scores)
            return table if table.shape[1] == len(head.acts) else table[:, 0]

        return self._by_row(X, values)

    def score(self, X: Any, y: Any = None, sample_weight: Any = None) -> float:
        """The share of labels that it predicts exactly. A `Corpus` brings its own."""
        given, heads = self._read(X), self.model_.heads
        answers = given_answers(X, y, given, {head.dimension: head.names for head in heads})
        by_name = {one.dimension.name: one for one in answers}
        weights = np.ones(len(given.order)) if sample_weight is None else np.asarray(sample_weight)
        predictions, right, total = self.model_.predict(given.utterances, given.guesses), 0.0, 0.0
        for head, (predicted, confidence) in zip(heads, predictions, strict=True):
            if (
                own := answers[0]
                if len(heads) == len(answers) == 1
                else by_name.get(head.dimension.name)
            ):
                rows = own.labels.rows
                counted = weights[given.order[rows]] * ~np.isnan(confidence[rows])
                right += counted @ are_right(head, own, predicted)
                total += counted.sum()
        if not total:
            raise UserError("No row has a label, so there is nothing to score.")
        return float(right / total)

    def explain(self, X: Any, rows: Any = None, dimension: str | None = None) -> list[Any]:
        """Why each row got its act.

        Parameters
        ----------
        X : table, list of str or Corpus
        rows : sequence of int, optional
            The positions to explain, by default all. The other rows are their context.
        dimension : str, optional
            By default the first.

        Returns
        -------
        list of Explanation
            `because()` gives the strongest cues in words, and `contributions` has them all. With
            several acts each row has a list, and where the dimension doesn't apply it has None.
        """
        given, names = self._read(X), list(self.model_.tag_sets)
        if dimension not in (None, *names):
            raise UserError(f"There is no dimension {dimension!r}. Use one of: {listed(names)}.")
        head = self.model_.heads[names.index(dimension) if dimension else 0]
        places = given.places if rows is None else given.places[rows]
        found = explain(self.model_, head, given.utterances, places, given.guesses)
        return [(each if head.dimension.several else each[0]) if each else None for each in found]

    def describe(self) -> str:
        """When and on how many labels it was trained, its settings and its held-out accuracy."""
        return "\n".join(describe_model(self._fitted()))

    def save(self, path: str | Path) -> None:
        """Write the model to exactly `path`, whole or not at all."""
        with as_private_as(self._source) if self._source else nullcontext():
            save_model(self._fitted(), path)

    def __sklearn_tags__(self) -> Tags:
        tags = with_input_tags(super().__sklearn_tags__())
        tags.classifier_tags.multi_label = True
        return tags

    def _fitted(self) -> Model:
        check_is_fitted(self)
        return self.model_

    def _read(self, X: Any) -> Given:
        given = read_input(self, X, self._fitted().recipe, fitting=False)
        self._warn_of_gaps(given)
        guesses = new_guesses(self.model_, given.utterances, given.table, given.guesses)
        return given._replace(guesses=guesses)

    def _warn_of_gaps(self, given: Given) -> None:
        for difference in describe_differences(self.model_, given.utterances):
            warnings.warn(difference, skip_file_prefixes=(str(Path(__file__).parent),))

    def _by_row(self, X: Any, convert: Callable[[Head, Scored], np.ndarray]) -> Any:
        given = self._read(X)
        tables = self.model_.by_row(given.utterances, lambda *of: (convert(*of),), given.guesses)
        return _one_or_all([table[given.places] for (table,) in tables])


def _one_or_all(by_head: list[np.ndarray]) -> Any:
    return by_head if by_head[1:] else by_head[0]


def _decide_only(head: Head, scored: Scored) -> tuple[np.ndarray, np.ndarray]:
    return head.choice.decide(scored.scores), np.where(scored.applies, 1, np.nan)


def _one_column_for_two(head: Head, by_act: np.ndarray) -> np.ndarray:
    is_binary = len(head.acts) == 2 and not head.dimension.several
    return (by_act[:, 1:] - by_act[:, :1]) / 2 if is_binary else by_act


def _decision_values(head: Head, scores: np.ndarray) -> np.ndarray:
    """As scikit-learn has them: with several acts, one is given where its value is above 0."""
    if isinstance(head.choice, SeveralActs):
        return scores - head.choice.thresholds
    return _one_column_for_two(head, scores)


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
