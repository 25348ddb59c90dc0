import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import activedac
from activedac.studies.curves import study
from activedac.studies.curves.budgets import common_budgets, most_points

QUICK = {"strategy": "margin", "budget": 300, "max_folds": 2}


@pytest.fixture(scope="module")
def sweep():
    return activedac.compare("demo", batch_size=[30, 100, 1000], **QUICK)


@given(st.integers(1, 10**6), st.integers(1, 10**6), st.integers(1, 10**6))
def test_budgets_fit_every_pool_and_are_neither_few_nor_many(budget, pool, test_rows):
    budgets, end = common_budgets(budget, pool, test_rows, 100), min(budget, pool)
    assert min(end, 10) <= len(budgets) <= most_points(test_rows) + 1
    assert 0.9 * end <= budgets[-1] <= end
    assert budgets[-1] == budget or pool < budget


def test_adding_a_setting_changes_no_other(sweep):
    alone = activedac.compare("demo", batch_size=100, **QUICK)
    assert alone.statistics["area"][0] == sweep.statistics["area"][1]
    assert alone.series[0].trials[0]["points"] == sweep.series[1].trials[0]["points"]


def test_every_setting_is_measured_at_the_same_budgets_and_after_its_own_batches(sweep):
    labels = sweep.curves.query("fold == 1").groupby("batch_size")["labels"].agg(set)
    assert sweep.budgets.tolist() == list(range(100, 301, 20))
    assert labels[100] == labels[1000] == set(sweep.budgets)
    assert labels[30] == {*sweep.budgets, *range(100, 300, 30)}


def test_a_score_in_mid_batch_is_that_of_stopping_there():
    exact = {"strategy": "margin", "batch_size": 1000, "solver": "liblinear", "max_folds": 1}
    long, short = (activedac.compare("demo", budget=n, **exact).curves for n in (300, 160))
    columns = ["accuracy", "macro_f1", "words"]
    assert (long.query("labels == 160")[columns].values == short[columns].values[-1]).all()


def test_scoring_in_mid_batch_changes_no_batch(sweep, monkeypatch):
    monkeypatch.setattr(study, "common_budgets", lambda *_: [300])
    unscored = activedac.compare("demo", batch_size=[30, 100, 1000], **QUICK)
    pd.testing.assert_frame_equal(unscored.asked, sweep.asked)
    assert len(unscored.curves.merge(sweep.curves)) == len(unscored.curves) < len(sweep.curves)


def test_words_are_those_of_the_rows_asked(sweep, demo_corpus):
    asked = sweep.asked.query("batch_size == 100 and fold == 1")
    assert asked["round"].tolist() == [0] * 100 + [1] * 100 + [2] * 100
    words = demo_corpus.table.loc[asked["row"], "text"].str.split().str.len().cumsum().to_numpy()
    curve = sweep.curves.query("batch_size == 100 and fold == 1")
    assert curve["words"].tolist() == words[curve["labels"] - 1].tolist()
