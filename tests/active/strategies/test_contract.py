import numpy as np
import pytest
from modAL.uncertainty import margin_sampling
from scipy import sparse

from activedac.active.history import History
from activedac.active.strategies import SEED_STRATEGIES, STRATEGIES, Query, resolve
from activedac.active.strategies.shortlist import Shortlist, lowest
from activedac.models.learner import Learner
from activedac.models.settings import ModelSettings

EVERY = {**STRATEGIES, **SEED_STRATEGIES, "modAL's": resolve(margin_sampling)}


def make_query(matrix, answers, size, solver="warm"):
    history = History(matrix.shape[0])
    for row, act in answers.items():
        history.answer(row, act)
    rng = np.random.default_rng(1)
    learner = Learner(matrix, ModelSettings(solver=solver)).fit(
        *history.labelled(), history.acts, rng
    )
    return Query(size, learner, history, rng)


def check(strategy, matrix, answers, size, solver):
    rows = strategy(make_query(matrix, answers, size, solver))
    assert len(rows) == len(set(rows.tolist())) == size
    assert set(rows.tolist()) <= set(range(matrix.shape[0])) - set(answers)
    assert rows.tolist() == strategy(make_query(matrix, answers, size, solver)).tolist()


@pytest.mark.parametrize("solver", ["warm", "liblinear"])
@pytest.mark.parametrize("name", EVERY)
class TestEveryStrategy:
    @pytest.mark.parametrize("size", [1, 25, 1147])
    def test_on_the_demo(self, name, solver, size, demo_matrix, demo_corpus):
        check(EVERY[name], demo_matrix, dict(enumerate(demo_corpus.acts[:100])), size, solver)

    @pytest.mark.parametrize("size", [1, 5, 8])
    def test_on_ten_rows_with_two_distinct_vectors(self, name, solver, size):
        matrix = sparse.csr_matrix(np.eye(2, dtype=np.float32)[[0, 1] * 5])
        check(EVERY[name], matrix, {0: "yes", 1: "no"}, size, solver)


def entropies(query, rows):
    probabilities = query.probabilities(rows)
    return -(probabilities * np.log(probabilities)).sum(axis=1)


@pytest.mark.parametrize(
    ("name", "measure"),
    [
        ("margin", lambda query, rows: np.diff(np.sort(query.scores(rows)))[:, -1]),
        ("modAL's", lambda query, rows: np.diff(np.sort(query.probabilities(rows)))[:, -1]),
        ("hyperplane", lambda query, rows: abs(query.scores(rows)).min(axis=1)),
        ("least-confidence", lambda query, rows: query.probabilities(rows).max(axis=1)),
        ("entropy", lambda query, rows: -entropies(query, rows)),
    ],
)
def test_uncertainty_strategies_take_the_lowest_measure(name, measure, demo_matrix, demo_corpus):
    query = make_query(demo_matrix, dict(enumerate(demo_corpus.acts[:200])), 10)
    expected = np.sort(measure(query, query.candidates))[:10]
    np.testing.assert_allclose(np.sort(measure(query, EVERY[name](query))), expected, atol=1e-6)


def test_rare_finds_more_rare_acts_than_margin(demo_matrix, demo_corpus):
    query = make_query(demo_matrix, dict(enumerate(demo_corpus.acts[:300])), 100)
    counts = dict(zip(query.learner.acts, query.learner.counts, strict=True))
    usual = {
        n: np.mean([counts[a] for a in demo_corpus.acts[EVERY[n](query)]])
        for n in ("rare", "margin")
    }
    assert usual["rare"] < usual["margin"]


def test_varied_avoids_repeats():
    matrix = sparse.csr_matrix(np.eye(11, dtype=np.float32)[[0] * 30 + list(range(1, 11))])
    assert (EVERY["varied"](make_query(matrix, {}, 10)) < 30).sum() == 1


def test_a_shortlist_is_exact_while_the_measure_stands_still_and_scores_far_less(rng):
    values, is_asked = rng.random(50_000), np.zeros(50_000, dtype=bool)
    shortlist, scored = Shortlist(), []

    def measure(rows):
        scored.append(len(rows))
        return values[rows]

    for expected in np.argsort(values)[:2000].reshape(100, 20):
        rows = shortlist.candidates(is_asked, 1000, 20, 20, measure)
        assert lowest(rows, values[rows], 20).tolist() == expected.tolist()
        is_asked[expected] = True
    assert sum(scored) < 100 * len(values) / 10
