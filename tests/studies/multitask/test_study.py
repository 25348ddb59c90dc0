from dataclasses import replace
from pathlib import Path
from runpy import run_path

import numpy as np
import pandas as pd
import pytest

from activedac import UserError
from activedac.readers import ReadOptions, load
from activedac.studies.metrics import from_cells
from activedac.studies.multitask.results import MultitaskResults
from activedac.studies.multitask.settings import MultitaskSettings
from activedac.studies.multitask.splits import Splitter
from activedac.studies.multitask.study import MultitaskStudy
from activedac.studies.options import RunOptions
from activedac.studies.runner import run_trials

synthetic_table = run_path(str(Path(__file__).parents[3] / "experiments/synthetic.py"))[
    "synthetic_table"
]
SETTINGS = MultitaskSettings(aux=("helpful", "harmful"), trials=4, test_share=0.25)
QUICK = replace(SETTINGS, trials=2, epochs=12)


def results_of(study, jobs=1):
    return MultitaskResults.of_trials(study.manifest, run_trials(study, RunOptions(jobs)))


def test_the_bandit_favours_the_helpful_task_and_beats_the_others():
    results = results_of(
        MultitaskStudy(load(synthetic_table(1)), replace(SETTINGS, split="utterance"))
    )
    plays = results.epochs.query("method == 'bandit'")["task"].value_counts()
    assert plays["helpful"] > 1.5 * plays["harmful"]
    f1 = results.scores.groupby("method")["macro_f1"].mean()
    assert f1["bandit"] > max(f1["uniform"] + 0.02, f1["single"] + 0.1)


def test_dimensions_are_the_tasks_and_the_first_is_the_primary_one():
    table = synthetic_table(0, 400, 200).rename(columns={"act": "move", "harmful": "emotion"})
    corpus = load(table, ReadOptions(act_column=["helpful", "move"]))
    study = MultitaskStudy(corpus, replace(QUICK, aux=(), trials=1, split="utterance"))
    results = results_of(study)
    assert results.data["tasks"] == ["helpful", "move"]
    assert set(results.epochs["task"]) == {"helpful", "move"}
    assert set(results.data["acts"]) == set(table["helpful"])
    with pytest.raises(UserError, match="'move' is the act or an input"):
        MultitaskStudy(corpus, replace(QUICK, aux=("move",)))


@pytest.mark.parametrize(
    ("reading", "cause"),
    [({"multi_label": True}, "needs one act"), ({"guess_column": "guess"}, "takes no guesses")],
)
def test_several_acts_and_guesses_are_refused(reading, cause):
    table = synthetic_table(0, 400, 200).assign(guess=lambda rows: rows["act"])
    with pytest.raises(UserError, match=cause):
        MultitaskStudy(load(table, ReadOptions(**reading)), QUICK)


def test_workers_change_nothing():
    study = MultitaskStudy(load(synthetic_table(0, 400, 200)), QUICK)
    alone, shared = results_of(study), results_of(study, 2)
    pd.testing.assert_frame_equal(alone.epochs, shared.epochs, check_exact=True)
    pd.testing.assert_frame_equal(alone.classes, shared.classes, check_exact=True)


@pytest.mark.parametrize("refit", [False, True])
def test_no_label_of_a_test_row_shapes_a_prediction(refit):
    table, settings = synthetic_table(0, 400, 200), replace(QUICK, refit=refit)
    study = MultitaskStudy(load(table), settings)
    test, labels = study.splitter.parts(0).test, ["act", "helpful", "harmful"]
    table.loc[test, labels] = np.roll(table.loc[test, labels].to_numpy(), 1, axis=0)
    studies = study, MultitaskStudy(load(table), settings)
    for models in zip(*(one.run_trial({"fold": 0})["models"] for one in studies), strict=True):
        first, second = (from_cells(model["confusion"], 4) for model in models)
        assert models[0]["validation_scores"] == models[1]["validation_scores"]
        assert np.array_equal(first.sum(axis=0), second.sum(axis=0))
        assert not np.array_equal(first, second)


@pytest.mark.parametrize("unit", ["utterance", "dialogue", "site"])
@pytest.mark.parametrize("seed", range(3))
def test_parts_are_disjoint_and_every_row_is_tested_in_turn(unit, seed):
    rows = np.arange(300)
    table = synthetic_table(seed, 300, 300).assign(dialogue=rows // 6, site=rows // 60)
    splitter = Splitter(
        load(table), MultitaskSettings(split=unit, validation_share=0.1, test_share=0.2, seed=seed)
    )
    trials = [splitter.parts(trial) for trial in range(5)]
    assert sorted(np.concatenate([parts.test for parts in trials])) == list(rows)
    for parts in trials:
        assert sorted(np.concatenate(parts)) == list(rows)
        assert list(map(len, parts)) == [210, 30, 60]
        if unit != "utterance":
            assert not set(table[unit][parts.test]) & set(table[unit][parts.untested])
