import numpy as np
import pandas as pd
import pytest
from sklearn.calibration import CalibratedClassifierCV
from sklearn.naive_bayes import GaussianNB, MultinomialNB
from sklearn.neighbors import KNeighborsClassifier
from sklearn.pipeline import make_pipeline
from sklearn.svm import SVC, LinearSVC

from activedac import UserError
from activedac.models.labels import Labels
from activedac.models.learner import Learner


@pytest.fixture
def fitted(demo_matrix, demo_corpus, rng):
    def fit(estimator, rows=range(20)):
        classes, acts = pd.factorize(demo_corpus.acts[list(rows)])
        return Learner(demo_matrix, estimator=estimator).fit(
            Labels(np.array(rows), classes, acts), rng
        )

    return fit


@pytest.mark.parametrize("act_count", [3, 6])
def test_one_against_one_scores_are_by_act(fitted, demo_corpus, act_count):
    acts = pd.Series(demo_corpus.acts[:150])
    rows = np.flatnonzero(acts.isin(acts.value_counts().index[:act_count]))
    pairs = fitted(make_pipeline(SVC(decision_function_shape="ovo")), rows)
    assert np.array_equal(pairs.scores(np.arange(300)), fitted(SVC(), rows).scores(np.arange(300)))


def test_more_neighbours_than_labels_means_all_of_them(fitted):
    learner = fitted(KNeighborsClassifier(25))
    assert np.allclose(learner.scores(np.array([99])), learner.counts / 20)
    assert learner.estimator.n_neighbors == 25


@pytest.mark.parametrize(
    ("estimator", "cause"),
    [
        (GaussianNB(), "features are sparse"),
        (MultinomialNB(), "can be negative"),
        (CalibratedClassifierCV(LinearSVC(), cv=15), "20 labels: .*15.*`seed_size`"),
        (SVC(kernel="none"), "'kernel' parameter.*Check its parameters"),
    ],
)
def test_a_failure_names_its_true_cause(fitted, estimator, cause):
    with pytest.raises(UserError, match=f"{type(estimator).__name__} .*{cause}"):
        fitted(estimator)
