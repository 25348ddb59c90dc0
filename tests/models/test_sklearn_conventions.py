import numpy as np
import pytest
from sklearn.base import clone
from sklearn.model_selection import KFold, cross_val_predict
from sklearn.utils.estimator_checks import check_estimator

from activedac import DialogueActClassifier, DialogueFeatures, UserError, load_model


@pytest.mark.filterwarnings("ignore::sklearn.exceptions.SkipTestWarning")
@pytest.mark.parametrize("estimator", [DialogueActClassifier("paper"), DialogueFeatures("paper")])
def test_scikit_learns_own_checks(estimator):
    expected = {"check_sample_weight_equivalence_on_dense_data": "repeated rows change the folds"}
    results = check_estimator(estimator, expected_failed_checks=expected, on_fail=None)
    assert not {r["check_name"]: r["exception"] for r in results if r["status"] == "failed"}
    assert sum(result["status"] == "passed" for result in results) >= 40


def test_a_fitted_estimator_names_its_columns(talk, trained):
    for fitted in (trained, DialogueFeatures("paper").fit(talk[:20])):
        assert fitted.feature_names_in_.tolist() == list(talk) and fitted.n_features_in_ == 4


def test_a_model_of_texts_refuses_numbers(trained):
    with pytest.raises(UserError, match="got numbers"):
        trained.predict(np.zeros((3, 4)))


def test_a_model_of_numbers_alone_can_be_saved(tmp_path, rng):
    X = rng.normal(size=(60, 2))
    DialogueActClassifier().fit(X, X[:, 0] > 0).save(tmp_path / "model")
    assert load_model(tmp_path / "model").score(X, X[:, 0] > 0) > 0.85


def test_pandas_output_has_the_index_and_survives_cloning(talk):
    frame = talk[:30].set_axis(range(130, 100, -1))
    features = clone(DialogueFeatures("paper").set_output(transform="pandas"))
    table = features.fit_transform(frame)
    assert table.index.equals(frame.index)
    assert table.columns.tolist() == features.get_feature_names_out().tolist()
    matrix = features.set_output(transform="default").transform(frame)
    assert np.array_equal(table.to_numpy(), matrix.toarray())


@pytest.mark.filterwarnings("ignore:Number of classes in training fold")
@pytest.mark.parametrize(("gap", "column"), [("", 0), (None, -1), (np.nan, -1)])
def test_cross_val_predict_learns_no_act_from_empty_cells(talk, gap, column):
    part = talk[:200].assign(act=talk["act"].astype(object).where(talk.index % 2 == 0, gap))
    classifier = DialogueActClassifier("paper")
    probabilities = cross_val_predict(
        classifier, part, part["act"], cv=KFold(2), method="predict_proba"
    )
    assert probabilities.shape[1] == part["act"].nunique(dropna=False)
    assert not probabilities[:, column].any()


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
