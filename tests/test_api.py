import numpy as np
import pandas as pd
from modAL.uncertainty import entropy_sampling
from sklearn.linear_model import LogisticRegression

import activedac

QUICK = {"budget": 160, "max_folds": 2}


def test_margin_beats_random_on_the_demo():
    results = activedac.compare("demo", budget=500)
    margin = results.statistics.iloc[0]
    assert margin["area_gain"] > 0.01
    assert margin["area_p"] < 0.05
    assert results.verdict.startswith("margin did best")


def test_sweeps_give_every_combination_and_figures(tmp_path):
    results = activedac.compare(
        "demo",
        strategy=["bandit", "random"],
        batch_size=np.array([1, 30]),
        cost=[0.1, 1],
        out=tmp_path,
        **QUICK,
    )
    assert len(results.curves.groupby(["strategy", "batch_size", "cost", "fold"])) == 16
    assert results.curves.query("batch_size == 30")["labels"].unique().tolist() == [100, 130, 160]
    assert results.full[["cost", "fold"]].values.tolist() == [[0.1, 0], [0.1, 1], [1, 0], [1, 1]]
    assert len(results.plot("uar").axes[0].get_legend().texts) == 10
    assert len(results.plot_batch_sizes().axes[0].get_legend().texts) == 4
    assert len(results.plot_bandit().axes) == 4
    pd.testing.assert_frame_equal(activedac.load_results(tmp_path).curves, results.curves)


def test_users_own_strategies_and_classifier():
    def first_rows(query):
        return query.candidates[: query.size]

    results = activedac.compare(
        "demo",
        strategy=[first_rows, entropy_sampling],
        classifier=LogisticRegression(),
        jobs=2,
        **QUICK,
    )
    assert results.curves["strategy"].unique().tolist() == ["first_rows", "entropy_sampling"]
    assert (results.full["accuracy"] > 0.7).all()
