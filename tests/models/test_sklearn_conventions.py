import numpy as np
import pytest
from sklearn.utils import get_tags
from sklearn.utils.estimator_checks import check_estimator

from activedac import DialogueActClassifier, UserError

ABOUT_NUMERIC_MATRICES = """
    check_complex_data check_estimator_sparse_array check_estimator_sparse_matrix
    check_estimator_sparse_tag check_estimators_empty_data_messages check_estimators_nan_inf
    check_fit1d check_fit2d_predict1d check_n_features_in check_n_features_in_after_fitting
    check_classifiers_train
"""
NOT_FOR_TEXT = dict.fromkeys(ABOUT_NUMERIC_MATRICES.split(), "X is text") | {
    "check_classifiers_regression_target": "Codes such as 1.1 can be acts",
    "check_supervised_y_2d": "A table of one column is a plain way to give acts",
    "check_sample_weight_equivalence_on_dense_data": "Repeated rows change the features and folds",
}


class OnNumbers(DialogueActClassifier):
    """scikit-learn's checks pass only numbers. This spells each row of them out as a text."""

    def fit(self, X, y=None, sample_weight=None):
        return super().fit(spelled(X), y, sample_weight)

    def _read(self, X):
        return super()._read(spelled(X))

    def __sklearn_tags__(self):
        tags = super().__sklearn_tags__()
        tags.input_tags.string, tags.input_tags.two_d_array = False, True
        return tags


def spelled(X):
    rows = np.asarray(X, dtype=float) * 2
    return [" ".join(f"c{c}v{v + 50:.0f}" for c, v in enumerate(row)) for row in rows]


@pytest.mark.filterwarnings("ignore")
def test_scikit_learns_own_checks():
    results = check_estimator(OnNumbers("paper", before=0), expected_failed_checks=NOT_FOR_TEXT)
    assert sum(result["status"] == "passed" for result in results) >= 35


def test_the_tags_say_that_it_takes_text():
    tags = get_tags(DialogueActClassifier()).input_tags
    assert tags.string and not tags.two_d_array and not tags.sparse


@pytest.mark.parametrize("two_acts", [False, True])
def test_coefficients_give_the_scores(talk, trained, two_acts):
    if two_acts:
        trained = DialogueActClassifier().fit(talk[:200], talk["text"][:200].str.endswith("?"))
    scores = trained.model_.features.transform(talk) @ trained.coef_.T + trained.intercept_
    assert np.allclose(scores.squeeze(), trained.decision_function(talk), atol=1e-4)
    assert len(set(trained.get_feature_names_out())) == trained.coef_.shape[1]


TEXTS, ACTS = ["yes"] * 8 + ["why?"] * 4, ["agree"] * 6 + ["answer"] * 2 + ["ask"] * 4


@pytest.mark.parametrize("solver", ["warm", "liblinear"])
def test_weights_decide_between_conflicting_labels(solver):
    def act_of_yes(sample_weight=None, class_weight=None):
        classifier = DialogueActClassifier(solver=solver, class_weight=class_weight)
        return classifier.fit(TEXTS, ACTS, sample_weight).predict(["yes"])[0]

    favouring_answer = [1] * 6 + [2] * 2 + [1] * 4
    assert (
        act_of_yes() == act_of_yes(favouring_answer) == act_of_yes(None, {"answer": 2}) == "agree"
    )
    assert act_of_yes(favouring_answer, {"answer": 2}) == "answer"
    assert act_of_yes(favouring_answer, "balanced") == "answer"


def test_a_weight_of_zero_is_no_label():
    weighted = DialogueActClassifier().fit(TEXTS, ACTS, [0] * 6 + [1] * 6)
    unlabelled = DialogueActClassifier().fit(TEXTS, [None] * 6 + ACTS[6:])
    assert np.allclose(weighted.predict_proba(TEXTS), unlabelled.predict_proba(TEXTS))


@pytest.mark.parametrize(
    ("settings", "weights", "cause"),
    [
        ({}, [-1] * 12, "0 or more"),
        ({}, [np.nan] * 12, "0 or more"),
        ({"class_weight": {"ask": -1}}, None, "0 or more"),
        ({"class_weight": "balanced", "sequence": True}, None, "second stage"),
    ],
)
def test_impossible_weights_are_refused(settings, weights, cause):
    with pytest.raises(UserError, match=cause):
        DialogueActClassifier(**settings).fit(TEXTS, ACTS, weights)
