import tracemalloc

import numpy as np
import pytest
from scipy import sparse
from scipy.spatial.distance import cdist

from activedac.active.strategies import STRATEGIES
from activedac.active.strategies.impact import MOST_LABELS, _choose_greedily
from activedac.active.strategies.similarity import inner_products, sketch

impact, core_set, badge = (STRATEGIES[name] for name in ("impact", "core-set", "badge"))


def groups(rng, *centres_and_sizes):
    """A matrix of tight groups of rows, and the group of each row."""
    centres, sizes = zip(*centres_and_sizes, strict=True)
    group = np.repeat(np.arange(len(sizes)), sizes)
    points = np.array(centres)[group] + rng.normal(0, 0.02, (len(group), len(centres[0])))
    return sparse.csr_matrix(points.astype(np.float32)), group


def two_acts(rng, *others):
    """Groups 0 and 1 are acts with five labels each."""
    matrix, group = groups(rng, ([1, 0, 0, 0, 0], 400), ([-1, 0, 0, 0, 0], 400), *others)
    return matrix, group, {row: "ab"[group[row]] for row in range(395, 405)}


def test_inner_products_are_exact_and_sketches_close(demo_query, rng):
    learner, rows = demo_query(100, 1).model.learner, rng.permutation(1000)[:200]
    learner.scales = rng.choice(np.float32([0, 1, 2]), len(learner.scales))
    scaled = learner.matrix[rows].toarray() * learner.scales
    expected, sketches = scaled @ scaled.T, sketch(learner, rows)
    np.testing.assert_allclose(inner_products(learner, rows), expected, atol=1e-3)
    assert abs(sketches @ sketches.T - expected).mean() < 0.07 * expected.diagonal().mean()


def test_the_lazy_greedy_choice_is_the_plain_one_on_separate_groups(rng):
    group = rng.integers(6, size=60)
    covariance = ((group[:, None] == group) * rng.uniform(1, 2, 6)[group]).astype(np.float32)
    doubts = rng.random((60, 3), dtype=np.float32)
    relevance = doubts @ doubts.T
    found = _choose_greedily(covariance.copy(), relevance, 1.0, 12, np.array([7]))
    np.fill_diagonal(relevance, 0)
    expected = []
    for _ in range(12):
        gains = (relevance * covariance**2).sum(axis=1) / (covariance.diagonal() + 1)
        gains[expected] = -1
        expected.append(row := gains.argmax() if expected else 7)
        covariance -= np.outer(covariance[row], covariance[row]) / (covariance[row, row] + 1)
    assert found.tolist() == expected


def test_impact_asks_once_about_each_large_group_of_close_calls(make_query, rng):
    large, smaller, lone = ([0.05, 0, 2, 0, 0], 60), ([0.05, 0, 0, 2, 0], 40), ([0, 3, 0, 0, 0], 1)
    matrix, group, answers = two_acts(rng, large, smaller, lone)
    assert group[impact(make_query(matrix, answers, 2))].tolist() == [2, 3]


def test_impact_prefers_a_doubtful_group_to_a_larger_sure_one(make_query, rng, monkeypatch):
    matrix, group, answers = two_acts(rng, ([0, 0, 2, 0, 0], 30), ([0.9, 0, 0, 2, 0], 100))
    monkeypatch.setitem(impact.__globals__, "_EXPLORING_SHARE", 0)
    assert group[impact(make_query(matrix, answers, 1))].tolist() == [2]


def test_impact_finds_a_group_that_the_model_is_wrongly_sure_of(make_query, rng):
    matrix, group, answers = two_acts(rng, ([0, 0, 0, 0, 0], 900), ([2, 0, 0, 0, 3], 90))
    assert 3 not in group[STRATEGIES["margin"](make_query(matrix, answers, 20))]
    assert 3 in group[impact(make_query(matrix, answers, 20))]


def test_impact_looks_past_the_very_closest_calls(make_query, rng, monkeypatch):
    repeats, other = ([0, 0, 2, 0, 0], 1000), ([0.1, 0, 0, 2, 0], 1000)
    matrix, group, answers = two_acts(rng, repeats, other, ([1, 0, 0, 0, 0], 6000))
    monkeypatch.setitem(impact.__globals__, "_RANDOM_ROWS", 0)
    monkeypatch.setitem(impact.__globals__, "_EXPLORING_SHARE", 0)
    query = make_query(matrix, answers, 2)
    assert set(group[query.close_calls(200)]) == {2}
    assert set(group[impact(query)]) == {2, 3}


@pytest.mark.parametrize("past", [-5, 0])
def test_impact_goes_on_as_margin_when_labels_are_many(past, make_query, rng):
    matrix = sparse.csr_matrix(rng.normal(size=(MOST_LABELS + 500, 4)).astype(np.float32))
    answers = {row: "ab"[row % 2] for row in range(MOST_LABELS + past)}
    chosen = impact(query := make_query(matrix, answers, 20)).tolist()
    assert len(set(chosen)) == 20
    assert set(chosen[-past:]) <= set(query.close_calls(20))


def test_core_set_takes_the_farthest_row_each_time(make_query, rng):
    points = rng.normal(size=(300, 8)).astype(np.float32)
    centres = list(range(10))
    found = core_set(make_query(sparse.csr_matrix(points), {r: "ab"[r % 2] for r in centres}, 15))
    for _ in range(15):
        centres.append(cdist(points, points[centres]).min(axis=1).argmax())
    assert found.tolist() == centres[10:]


def test_badge_takes_doubtful_rows_that_differ(make_query, rng):
    doubtful = ([0, 3, 0, 0, 0], 30), ([0, 0, 2, 0, 0], 30), ([0, 0, 0, 2, 0], 30)
    shifted = [([0.2, *centre[1:]], size) for centre, size in doubtful]
    matrix, group, answers = two_acts(rng, *shifted)
    chosen = group[badge(make_query(matrix, answers, 4))]
    assert chosen[0] == 2
    assert sorted(chosen)[1:] == [2, 3, 4]  # and one for all the rows with no gradient


@pytest.mark.parametrize("strategy", [impact, core_set, badge])
def test_memory_does_not_grow_with_the_square_of_the_pool(strategy, make_query, rng):
    matrix = sparse.csr_matrix(rng.normal(size=(50_000, 4)).astype(np.float32))
    query = make_query(matrix, {row: "ab"[row % 2] for row in range(3000)}, 50)
    strategy(query)  # compiles
    tracemalloc.start()
    strategy(query)
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    assert peak < 40e6
