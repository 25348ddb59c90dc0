import numpy as np
import pandas as pd
import pytest
from modAL.uncertainty import entropy_sampling
from sklearn.linear_model import LogisticRegression

import activedac
from activedac import UserError

QUICK = {"budget": 160, "max_folds": 2}


def test_margin_beats_random_on_the_demo():
    results = activedac.compare("demo", budget=500)
    margin = results.statistics.iloc[0]
    assert margin["area_gain"] > 0.01
    assert margin["area_p"] < 0.05
    assert results.verdict.startswith("margin did best")


def test_context_matters_on_the_demo():
    full = activedac.compare("demo", strategy="random", before=[0, 2], budget=100).full
    accuracy = full.groupby("before")["accuracy"].mean()
    assert accuracy[2] > accuracy[0] + 0.05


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


def test_a_relative_folder_follows_the_caller_not_the_workers(tmp_path, monkeypatch):
    for name in ("first", "second"):
        (tmp_path / name).mkdir()
        monkeypatch.chdir(tmp_path / name)
        results = activedac.compare("demo", out="out", jobs=2, **QUICK)
        assert activedac.load_results("out").curves.equals(results.curves)


class TestResultsFolder:
    @pytest.fixture
    def first(self, tmp_path):
        return activedac.compare("demo", strategy="margin", out=tmp_path, **QUICK)

    def test_other_settings_or_data_are_refused(self, first, tmp_path, demo_corpus):
        before = (tmp_path / "curves.csv").read_bytes()
        relabelled = demo_corpus.table.replace({"act": {"thanks": "greeting"}})
        for data, changes, named in [
            ("demo", {"seed": 1}, "seed"),
            ("demo", {"strategy": "random"}, "strategy"),
            ("demo", {"max_folds": 1}, "folds_run"),
            (relabelled, {"batch_size": 20}, "data_hash"),
        ]:
            with pytest.raises(UserError, match=f"other settings or data .{named}."):
                activedac.compare(data, out=tmp_path, **QUICK | {"strategy": "margin"} | changes)
        assert (tmp_path / "curves.csv").read_bytes() == before

    def test_a_sweep_may_grow_and_reuses_its_trials(self, first, tmp_path):
        grown = activedac.compare("demo", out=tmp_path, **QUICK | {"max_folds": 3})
        assert all(trial in grown.trials for trial in first.trials)
        assert len(grown.trials) == 9

    def test_overwriting_keeps_nothing_old(self, first, tmp_path):
        activedac.compare("demo", strategy="random", out=tmp_path, overwrite=True, **QUICK)
        assert set(pd.read_csv(tmp_path / "curves.csv")["strategy"]) == {"random"}
        assert len(list((tmp_path / "trials").iterdir())) == 4

    def test_a_damaged_trial_is_run_again(self, first, tmp_path):
        next((tmp_path / "trials").iterdir()).write_text("{")
        with pytest.raises(UserError, match="unfinished"):
            activedac.load_results(tmp_path)
        assert activedac.compare("demo", strategy="margin", out=tmp_path, **QUICK).curves.equals(
            first.curves
        )

    def test_someone_elses_files_are_left_alone(self, tmp_path):
        (tmp_path / "report.html").write_text("mine")
        with pytest.raises(UserError, match="not an activedac result"):
            activedac.compare("demo", out=tmp_path, overwrite=True, **QUICK)
        assert (tmp_path / "report.html").read_text() == "mine"

    def test_a_newer_format_is_refused(self, tmp_path):
        (tmp_path / "settings.json").write_text('{"format_version": 99, "settings": {}}')
        with pytest.raises(UserError, match="newer"):
            activedac.load_results(tmp_path)
