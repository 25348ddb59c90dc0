import numpy as np
import pytest
from modAL.disagreement import vote_entropy_sampling
from modAL.uncertainty import classifier_margin, margin_sampling
from modAL.utils.combination import make_query_strategy
from modAL.utils.selection import multi_argmin

from activedac import UserError
from activedac.active.strategies import modal, resolve


def one_row(classifier, X):
    return int(classifier_margin(classifier, X).argmin())


def row_and_features(classifier, X):
    return [one_row(classifier, X)], X[one_row(classifier, X)]


def smallest_margins(query):
    gaps = np.diff(np.sort(query.probabilities(query.candidates)))[:, -1]
    return set(query.candidates[np.argsort(gaps)[: query.size]])


@pytest.mark.parametrize(
    "function",
    [
        margin_sampling,
        make_query_strategy(classifier_margin, multi_argmin),
        make_query_strategy(classifier_margin, lambda gaps: gaps.argsort()[:3]),
        one_row,
        row_and_features,
        lambda classifier, X: classifier_margin(classifier, X).argsort(),
        lambda classifier, X, n: classifier_margin(classifier, X).argsort()[:n],
    ],
)
def test_each_form_of_margin_sampling_gives_the_smallest_margins(function, demo_query):
    query = demo_query(200, 10)
    assert set(resolve(function)(query)) == smallest_margins(query)


def test_a_large_pool_is_not_scored_once_for_each_row_of_the_batch(demo_query, monkeypatch):
    monkeypatch.setattr(modal, "_SMALL_POOL", 100)
    query, scored = demo_query(200, 10), []

    def counted(classifier, X):
        scored.append(X.shape[0])
        return one_row(classifier, X)

    assert len(set(resolve(counted)(query)) & smallest_margins(query)) >= 8
    assert sum(scored) < 3 * len(query.candidates)


@pytest.mark.parametrize(
    ("function", "message"),
    [
        (classifier_margin, "must return positions of rows"),
        (lambda classifier, X: [], "must return positions of rows"),
        (lambda classifier, X: X.shape[0], "must return positions of rows"),
        (vote_entropy_sampling, "not a committee"),
        (lambda classifier, X: 1 / 0, "ZeroDivisionError: division by zero"),
    ],
)
def test_the_cause_of_a_failure_is_named(function, message, demo_query):
    with pytest.raises(UserError, match=message):
        resolve(function)(demo_query(100, 5))
