import numpy as np
import pytest
from sklearn.utils.estimator_checks import check_estimator

from activedac import DialogueFeatures

ABOUT_NUMERIC_MATRICES = """
    check_complex_data check_estimator_sparse_array check_estimator_sparse_matrix
    check_estimator_sparse_tag check_estimators_empty_data_messages check_estimators_nan_inf
    check_fit1d check_fit2d_predict1d check_n_features_in check_n_features_in_after_fitting
    check_transformer_general
"""


class OnNumbers(DialogueFeatures):
    """scikit-learn's checks pass only numbers. This reads each row of them as a text."""

    def fit(self, X, y=None):
        return super().fit(as_texts(X), y)

    def transform(self, X):
        return super().transform(as_texts(X))

    def fit_transform(self, X, y=None):
        return self.fit(X, y).transform(X)

    def __sklearn_tags__(self):
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = False, True
        return tags


def as_texts(X):
    return [str(row.round(1).tolist()) for row in np.asarray(X, dtype=float)]


@pytest.mark.filterwarnings("ignore")
def test_scikit_learns_own_checks():
    not_for_text = dict.fromkeys(ABOUT_NUMERIC_MATRICES.split(), "X is text")
    results = check_estimator(OnNumbers(), expected_failed_checks=not_for_text, on_fail=None)
    failed = {r["check_name"]: r["exception"] for r in results if r["status"] == "failed"}
    assert len(results) > 30 and not failed
