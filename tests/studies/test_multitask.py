from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from scipy.stats import ttest_ind

from activedac.readers import load
from activedac.studies.multitask import MultitaskSettings, MultitaskStudy
from activedac.studies.multitask_results import welch_p_value
from activedac.studies.multitask_splits import Splitter
from activedac.studies.multitask_synthetic import synthetic_table

SETTINGS = MultitaskSettings(auxiliary=("helpful", "harmful"), trials=4, test_share=0.25)
QUICK = replace(SETTINGS, trials=2, epochs=12)


def test_the_bandit_favours_the_helpful_task_and_beats_the_others():
    results = MultitaskStudy(load(synthetic_table(1)), replace(SETTINGS, split="utterance")).run(1)
    plays = results.epochs.query("method == 'bandit'")["task"].value_counts()
    assert plays["helpful"] > 1.5 * plays["harmful"]
    f1 = results.scores.groupby("method")["macro_f1"].mean()
    assert f1["bandit"] > max(f1["uniform"] + 0.02, f1["single"] + 0.1)


def test_workers_change_nothing():
    study = MultitaskStudy(load(synthetic_table(0, 400, 200)), QUICK)
    alone, shared = study.run(1), study.run(2)
    pd.testing.assert_frame_equal(alone.epochs, shared.epochs, check_exact=True)
    pd.testing.assert_frame_equal(alone.classes, shared.classes, check_exact=True)


@pytest.mark.parametrize("refit", [False, True])
def test_no_label_of_a_test_row_shapes_a_prediction(refit):
    table, settings = synthetic_table(0, 400, 200), replace(QUICK, refit=refit)
    study = MultitaskStudy(load(table), settings)
    test, labels = study.splitter.parts(0).test, ["act", "helpful", "harmful"]
    table.loc[test, labels] = np.roll(table.loc[test, labels].to_numpy(), 1, axis=0)
    for run, other in zip(
        study.trial(0), MultitaskStudy(load(table), settings).trial(0), strict=True
    ):
        assert run["validation_scores"] == other["validation_scores"]
        assert np.array_equal(run["confusion"].sum(axis=0), other["confusion"].sum(axis=0))
        assert not np.array_equal(run["confusion"], other["confusion"])


@pytest.mark.parametrize("unit", ["utterance", "dialogue", "site"])
@pytest.mark.parametrize("seed", range(3))
def test_parts_are_disjoint_and_every_row_is_tested_in_turn(unit, seed):
    rows = np.arange(300)
    table = synthetic_table(seed, 300, 300).assign(dialogue=rows // 6, site=rows // 60)
    splitter = Splitter(load(table), unit, 0.1, 0.2, seed)
    trials = [splitter.parts(trial) for trial in range(5)]
    assert sorted(np.concatenate([parts.test for parts in trials])) == list(rows)
    for parts in trials:
        assert sorted(np.concatenate(parts)) == list(rows)
        assert list(map(len, parts)) == [210, 30, 60]
        if unit != "utterance":
            assert not set(table[unit][parts.test]) & set(table[unit][parts.untested])


def test_welch_matches_scipy_and_survives_constant_scores():
    first, second = np.array([0.7, 0.72, 0.75]), np.array([0.5, 0.6, 0.8])
    expected = ttest_ind(first, second, equal_var=False).pvalue
    assert welch_p_value(first, second) == pytest.approx(expected)
    assert welch_p_value(np.ones(3), np.ones(3)) == 1
    assert np.isnan(welch_p_value(first[:1], second[:1]))
