import shutil
from pathlib import Path

import pandas as pd
import pytest

import activedac
from activedac import UserError

QUICK = {"budget": 160, "max_folds": 2}


def again(out, **changes):
    return activedac.compare("demo", out=out, **QUICK | {"strategy": "margin"} | changes)


@pytest.fixture(scope="module")
def original(tmp_path_factory):
    again(folder := tmp_path_factory.mktemp("original"))
    return folder


@pytest.fixture
def first(original, tmp_path):
    """The results of a folder that was copied here, as if from another machine."""
    shutil.copytree(original, tmp_path, dirs_exist_ok=True)
    return activedac.load_results(tmp_path)


def test_other_settings_or_data_are_refused(first, tmp_path, demo_corpus):
    before = (tmp_path / "curves.csv").read_bytes()
    relabelled = demo_corpus.table.replace({"act": {"thanks": "greeting"}})
    for data, changes, named in [
        ("demo", {"seed": 1}, "seed"),
        ("demo", {"strategy": "random"}, "strategy"),
        ("demo", {"max_folds": 1}, "folds_run"),
        (relabelled, {"batch_size": 20}, "data_hash"),
    ]:
        with pytest.raises(UserError, match=f"other settings or data .{named}"):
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
    with pytest.raises(UserError, match="report.html exists"):
        activedac.compare("demo", out=tmp_path, overwrite=True, **QUICK)
    assert (tmp_path / "report.html").read_text() == "mine"


def test_an_edited_table_is_replaced_only_by_force(first, tmp_path):
    table = tmp_path / "statistics.csv"
    written = table.read_text()
    table.write_text(written + "my note\n")
    for changes in ({}, {"overwrite": True, "seed": 1}):
        with pytest.raises(UserError, match="(?s)statistics.csv exists.*`force=True`"):
            again(tmp_path, **changes)
    assert table.read_text().endswith("my note\n")
    assert again(tmp_path, force=True).trials == first.trials
    assert table.read_text() == written


def test_a_table_edited_while_the_study_runs_is_kept(tmp_path):
    def meddling(query):
        (tmp_path / "full.csv").write_text("mine")
        return query.sample(query.size)

    with pytest.raises(UserError, match="full.csv exists"):
        again(tmp_path, strategy=meddling)
    assert (tmp_path / "full.csv").read_text() == "mine"


def test_a_folder_of_format_1_is_replaced_only_when_asked(tmp_path):
    shutil.copytree(Path(__file__).parents[1] / "stored/version1/results", out := tmp_path / "out")
    (out / "trials/notes.txt").write_text("mine")
    with pytest.raises(UserError, match="other settings"):
        again(out)
    again(out, overwrite=True)
    assert len(list(out.glob("trials/*.json"))) == 4
    assert (out / "trials/notes.txt").read_text() == "mine"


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
