import numpy as np
import pandas as pd
import pytest
from sklearn.feature_extraction.text import TfidfVectorizer

import activedac
from activedac.models import fitting
from activedac.models.network import Network
from activedac.models.sequence import SecondStage

QUICK = {"budget": 140, "max_folds": 1}


def test_context_matters_on_the_demo():
    full = activedac.compare("demo", strategy="random", before=[0, 2], budget=100).full
    accuracy = full.groupby("before")["accuracy"].mean()
    assert accuracy[2] > accuracy[0] + 0.05


def test_an_act_seen_only_in_the_test_fold_and_rows_without_labels():
    rows = [
        (d, text, act)
        for d in range(4)
        for text, act in [("hello", "hi"), ("goodbye", "bye"), (f"um {d}", None)]
    ]
    table = pd.DataFrame([*rows, (0, "sorry", "apology")], columns=["dialogue", "text", "act"])
    results = activedac.compare(table, batch_size=1000)
    assert sorted(results.full["accuracy"]) == pytest.approx([2 / 3, 1, 1, 1])
    assert results.confusion(results.series[0]).diagonal().tolist() == [0, 4, 4]
    assert sorted(results.curves["labels"].unique()) == [6, 7]


def test_a_long_curve_is_scored_at_a_bounded_number_of_points():
    labels = activedac.compare(
        "demo", strategy="random", batch_size=1, budget=999, max_folds=1
    ).curves["labels"]
    assert (labels.iloc[0], labels.iloc[-1]) == (100, 999)
    assert len(labels) <= 402


def test_noise_reaches_the_answers_and_never_the_test_rows():
    results = activedac.compare("demo", strategy="random", noise=[0, 1], **QUICK)
    clean, noisy = results.series
    assert np.array_equal(*(results.confusion(one).sum(axis=1) for one in (clean, noisy)))
    for clean, noisy in (results.series, results.whole_pool):
        assert clean.final("accuracy")[0] > 0.5 > 0.1 > noisy.final("accuracy")[0]


@pytest.mark.parametrize(("answer", "thanks_found"), [("cheers", 0), (None, 0), ("thanks", 1)])
def test_an_own_oracle_may_skip_or_name_an_act_that_the_data_lacks(answer, thanks_found):
    def oracle(utterances, gold, rng):
        return [answer if act == "thanks" else act for act in gold]

    results = activedac.compare("demo", strategy="random", oracle=oracle, **QUICK)
    counts, thanks = results.confusion(results.whole_pool[0]), results.acts.index("thanks")
    assert round(counts[thanks, thanks] / counts[thanks].sum()) == thanks_found
    assert len(counts) == len(results.acts) + (answer == "cheers")


def test_an_oracle_that_skips_everything_scores_nothing():
    results = activedac.compare("demo", oracle=lambda _, gold, rng: [None] * len(gold), **QUICK)
    assert results.curves["accuracy"].max() == results.full["accuracy"].max() == 0


def test_own_features_can_be_compared_with_ours():
    features = ["default", TfidfVectorizer()]
    results = activedac.compare("demo", strategy="random", features=features, **QUICK)
    ours, own = results.full["accuracy"]
    assert results.full["features"].tolist() == ["default", "TfidfVectorizer"]
    assert ours > own > 0.5
    assert results.describe_blocks().startswith("Feature blocks by weight: ")


def test_the_second_stage_predicts_for_the_whole_pool_only(monkeypatch):
    always_first = Network(np.zeros((12 * 6 + 5 + 1, 1)), np.eye(12)[[0, 0]] * 100)
    stage = SecondStage(always_first, None, None, 0.1)
    monkeypatch.setattr(fitting, "learn_second_stage", lambda *given: stage)
    results = activedac.compare("demo", strategy="random", sequence=[False, True], **QUICK)
    assert results.statistics["area"].nunique() == 1
    assert results.full["accuracy"][0] > 0.7 > 0.3 > results.full["accuracy"][1]
