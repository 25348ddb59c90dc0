import pandas as pd
import pytest

import activedac
from activedac import UserError

QUICK = {"budget": 160, "max_folds": 2}


@pytest.fixture
def first(tmp_path):
    return activedac.compare("demo", strategy="margin", out=tmp_path, **QUICK)


def test_other_settings_or_data_are_refused(first, tmp_path, demo_corpus):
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


def test_a_sweep_may_grow_and_reuses_its_trials(first, tmp_path):
    grown = activedac.compare("demo", out=tmp_path, **QUICK | {"max_folds": 3})
    assert all(trial in grown.trials for trial in first.trials)
    assert len(grown.trials) == 9


def test_overwriting_keeps_nothing_old(first, tmp_path):
    activedac.compare("demo", strategy="random", out=tmp_path, overwrite=True, **QUICK)
    assert set(pd.read_csv(tmp_path / "curves.csv")["strategy"]) == {"random"}
    assert len(list((tmp_path / "trials").iterdir())) == 4


def test_a_damaged_trial_is_run_again(first, tmp_path):
    next((tmp_path / "trials").iterdir()).write_text("{")
    with pytest.raises(UserError, match="unfinished"):
        activedac.load_results(tmp_path)
    assert activedac.compare("demo", strategy="margin", out=tmp_path, **QUICK).curves.equals(
        first.curves
    )


def test_someone_elses_files_are_left_alone(tmp_path):
    (tmp_path / "report.html").write_text("mine")
    with pytest.raises(UserError, match="not an activedac result"):
        activedac.compare("demo", out=tmp_path, overwrite=True, **QUICK)
    assert (tmp_path / "report.html").read_text() == "mine"


def test_a_newer_format_is_refused(tmp_path):
    (tmp_path / "settings.json").write_text('{"format_version": 99, "settings": {}}')
    with pytest.raises(UserError, match="newer"):
        activedac.load_results(tmp_path)


def test_a_relative_folder_follows_the_caller_not_the_workers(tmp_path, monkeypatch):
    for name in ("first", "second"):
        (tmp_path / name).mkdir()
        monkeypatch.chdir(tmp_path / name)
        results = activedac.compare("demo", out="out", jobs=2, **QUICK)
        assert activedac.load_results("out").curves.equals(results.curves)
