import numpy as np
import pytest

from activedac.active.strategies import STRATEGIES
from activedac.svm import margins


def entropies(query, rows):
    probabilities = query.probabilities(rows)
    return -(probabilities * np.log(probabilities)).sum(axis=1)


@pytest.mark.parametrize(
    ("name", "measure"),
    [
        ("margin", lambda query, rows: np.diff(np.sort(query.scores(rows)))[:, -1]),
        ("hyperplane", lambda query, rows: abs(query.scores(rows)).min(axis=1)),
        ("least-confidence", lambda query, rows: query.probabilities(rows).max(axis=1)),
        ("entropy", lambda query, rows: -entropies(query, rows)),
    ],
)
def test_uncertainty_strategies_take_the_lowest_measure(name, measure, demo_query):
    query = demo_query(200, 10)
    expected = np.sort(measure(query, query.candidates))[:10]
    np.testing.assert_allclose(
        np.sort(measure(query, STRATEGIES[name](query))), expected, atol=1e-6
    )


def test_rare_finds_more_rare_acts_than_margin(demo_query, demo_corpus):
    query = demo_query(600, 50)
    counts = dict(zip(query.learner.acts, query.learner.counts, strict=True))
    usual = {
        n: np.mean([counts[a] for a in demo_corpus.acts[STRATEGIES[n](query)]])
        for n in ("rare", "margin")
    }
    assert usual["rare"] < usual["margin"]


def test_committee_takes_the_close_calls_that_its_members_dispute(demo_query):
    query = demo_query(200, 20)
    chosen = STRATEGIES["committee"](query)
    passed_over = np.setdiff1d(query.close_calls(100), chosen)

    def votes(rows):
        members = query.warm_start["committee"].values()
        return sum(member.predict(rows) == query.learner.predict(rows) for member in members)

    assert len(passed_over) == 80
    assert votes(chosen).max() <= votes(passed_over).min()
    assert votes(chosen).mean() < votes(passed_over).mean() - 1


def test_diverse_prefers_small_margins_among_its_candidates(demo_query):
    query = demo_query(100, 40)
    chosen = margins(query.scores(STRATEGIES["diverse"](query)))
    assert chosen.mean() < np.quantile(margins(query.scores(query.candidates)), 0.25)


def test_diverse_spreads_over_more_sets_of_acts_than_without_its_penalty(demo_query, monkeypatch):
    def act_sets():
        query = demo_query(600, 40)
        best = np.argsort(query.scores(STRATEGIES["diverse"](query)))[:, -3:]
        return len(np.unique(np.sort(best), axis=0))

    usual = act_sets()
    monkeypatch.setitem(STRATEGIES["diverse"].__globals__, "_REPEAT_PENALTY", 0)
    assert usual > act_sets()
