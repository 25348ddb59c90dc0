"""The `X` of the transformer and the classifier, read by scikit-learn's conventions."""

from collections.abc import Mapping
from numbers import Number
from typing import Any

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator
from sklearn.utils import Tags
from sklearn.utils.validation import validate_data

from activedac.dialogue import Corpus, Utterances
from activedac.errors import UserError
from activedac.readers.python_input import Given, as_frame, read_given

NUMBERS_ONLY = "numbers_only"


def read_input(
    estimator: BaseEstimator, X: Any, recipe: Mapping[str, Any], *, fitting: bool
) -> Given:
    """Read X by `recipe`. In fitting, also set `n_features_in_` and `feature_names_in_`.

    A matrix of numbers stands for utterances that have no text, only dense columns.
    """
    if isinstance(X, Utterances):
        return read_given(X, recipe)
    if _is_matrix(X):
        if not (fitting or recipe.get(NUMBERS_ONLY)):
            raise UserError("Expected utterances, got numbers. Give texts, as in training.")
        dense = validate_data(
            estimator, X, reset=fitting, dtype=np.float32, ensure_all_finite="allow-nan"
        )
        names = [f"x{column}" for column in range(dense.shape[1])]
        utterances = Utterances.of([""] * len(dense), dense=np.array(dense, order="C"))
        return Given(
            utterances, np.arange(len(dense)), {"dense_columns": names, NUMBERS_ONLY: True}
        )
    X = X if isinstance(X, Corpus) else as_frame(X)
    if fitting:
        columns = (X.table if isinstance(X, Corpus) else X).columns
        estimator.n_features_in_ = len(columns)
        estimator.feature_names_in_ = np.array([str(name) for name in columns], dtype=object)
    return read_given(X, recipe)


def with_input_tags(tags: Tags) -> Tags:
    """The tags, saying that X may hold text and missing values."""
    tags.input_tags.string = tags.input_tags.allow_nan = True
    return tags


def _is_matrix(X: Any) -> bool:
    if isinstance(X, pd.DataFrame) and any(isinstance(name, str) for name in X.columns):
        return False
    if isinstance(X, list):
        first = X[0] if X and isinstance(X[0], list) else []
    elif isinstance(X, pd.DataFrame) or (hasattr(X, "__array__") and not hasattr(X, "columns")):
        array = np.asarray(X)
        if array.ndim != 2 or array.dtype != object:
            return array.dtype.kind in "biufc" and array.shape != (0,)
        first = array[-1:].ravel().tolist()
    else:
        return False
    return bool(first) and all(isinstance(value, Number) for value in first)
