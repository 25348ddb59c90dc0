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
    assert results.full[["cost", "fold"]].values.tolist() == [[0.1, 0], [0.1, 1], [1, 0], [1, 1]]
    for name in ("curves", "words", "batch_size", "cost", "bandit"):
        assert (tmp_path / f"{name}.png").read_bytes().startswith(b"\x89PNG")
        assert b"/FontFile2" in (tmp_path / f"{name}.pdf").read_bytes()
        assert "</text>" in (tmp_path / f"{name}.svg").read_text(encoding="utf-8")
    assert (tmp_path / "table.tex").read_text(encoding="utf-8") == results.to_latex()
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
