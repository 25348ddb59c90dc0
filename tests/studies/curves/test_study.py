import pandas as pd
import pytest

import activedac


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
