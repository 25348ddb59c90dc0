from dataclasses import replace

import numpy as np
import pytest
from scipy.stats import ttest_rel

from activedac.studies.curves.series import Series
from activedac.studies.curves.summaries import against_baselines, pairs_table, stopping_table


def series(strategy, folds, labels=(100, 200, 300), stops=None, batch_size=100):
    trials = [
        {
            "points": [
                {"labels": count, "accuracy": score, "macro_f1": score, "uar": score}
                for count, score in zip(labels, scores, strict=True)
            ],
            "stops": {"rule": stop},
            "tested": 9999,
        }
        for scores, stop in zip(folds, stops or [None] * len(folds), strict=True)
    ]
    swept = ["strategy"] if batch_size == 100 else ["strategy", "batch_size"]
    return Series({"strategy": strategy, "batch_size": batch_size}, swept, trials, np.array(labels))


ACTIVE = series("margin", [[0.5, 0.7, 0.8], [0.5, 0.8, 0.9]], stops=(200, None))
PASSIVE = series("random", [[0.5, 0.6, 0.7], [0.5, 0.6, 0.7]])


def test_area_error_reduction_and_labels_saved():
    row = against_baselines([ACTIVE, PASSIVE], "random", None).iloc[0]
    assert row["baseline"] == "random"
    assert row[["area", "area_gain", "error_reduction"]].tolist() == pytest.approx(
        [0.7125, 0.1125, 0.5]
    )
    assert row[["labels_needed", "labels_saved"]].tolist() == [200, 100]


def test_final_scores_are_those_at_the_last_budget_that_tables_show():
    longer = series("margin", [[0.5, 0.6, 0.6, 0.9]] * 2, labels=(100, 200, 300, 307))
    row = against_baselines([replace(longer, budgets=PASSIVE.budgets), PASSIVE], "random", None)
    assert row.loc[0, ["accuracy", "accuracy_gain"]].tolist() == pytest.approx([0.6, -0.1])


def test_a_target_that_is_not_reached():
    table = against_baselines([ACTIVE, PASSIVE], "random", 0.85)
    assert table["labels_needed"].tolist() == pytest.approx([300, np.nan], nan_ok=True)
    assert table["labels_saved"].isna().all()


def test_one_target_serves_the_table_and_every_baseline_reaches_it():
    large = series("random", [[0.5, 0.6, 0.7]] * 2, batch_size=50)
    small = series("random", [[0.5, 0.7, 0.8]] * 2, batch_size=10)
    table = against_baselines([small, large], "random", None)
    assert table[["target", "labels_needed"]].values.tolist() == [[0.7, 200], [0.7, 300]]


def test_a_larger_seed_changes_no_area_and_is_compared_where_both_were_scored():
    late = series("random", [[0.6, 0.7]] * 2, labels=(200, 300))
    row = against_baselines([ACTIVE, late], "random", None).iloc[0]
    assert row[["area", "shared_area", "area_gain"]].tolist() == pytest.approx([0.7125, 0.8, 0.15])


def test_p_values_get_holms_correction_and_no_pair_has_two(rng):
    gains = {"a": 0.09, "b": 0.05, "c": 0.02, "random": 0}
    scores = {name: 0.6 + gain + rng.normal(0, 0.01, 6) for name, gain in gains.items()}
    all_series = [series(name, scores[name][:, None], labels=(100,)) for name in gains]

    def corrected(pairs):
        """These pairs' raw p-values are far apart, so each is just multiplied by its rank."""
        raw = np.array([ttest_rel(scores[one], scores[other]).pvalue for one, other in pairs])
        return pytest.approx(np.maximum.accumulate(raw * [3, 2, 1]))

    table = against_baselines(all_series, "random", None)
    for column in ("area_p", "accuracy_p"):
        assert table[column][:3].to_numpy() == corrected((name, "random") for name in "abc")
    pairs = pairs_table(all_series, table).set_index(["ahead", "behind"])["p"]
    assert pairs.xs("random", level="behind").tolist() == table["area_p"][:3].tolist()
    others = pairs.drop("random", level="behind").sort_values()
    assert others.to_numpy() == corrected(others.index)


def test_what_a_stopping_rule_leaves_behind():
    row = stopping_table([ACTIVE]).iloc[0]
    assert row[["folds_stopped", "labels", "accuracy", "left_behind"]].tolist() == pytest.approx(
        [1, 200, 0.7, 0.1]
    )
