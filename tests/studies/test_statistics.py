import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats
from sklearn import metrics as reference

from activedac.studies import metrics
from activedac.studies.statistics import (
    Series,
    compare_series,
    half_interval,
    holm,
    paired_p_value,
    stopping_table,
)


def series(strategy, folds, labels=(100, 200, 300), stops=(None, None)):
    trials = [
        {
            "points": [
                {"labels": count, "accuracy": score, "macro_f1": score, "uar": score}
                for count, score in zip(labels, scores, strict=True)
            ],
            "stops": {"rule": stop},
        }
        for scores, stop in zip(folds, stops, strict=True)
    ]
    return Series({"strategy": strategy, "batch_size": 100}, ["strategy"], trials)


ACTIVE = series("margin", [[0.5, 0.7, 0.8], [0.5, 0.8, 0.9]], stops=(200, None))
PASSIVE = series("random", [[0.5, 0.6, 0.7], [0.5, 0.6, 0.7]])


@pytest.mark.filterwarnings("ignore::UserWarning")
@given(st.lists(st.tuples(st.integers(0, 4), st.integers(0, 4)), min_size=1))
def test_scores_are_scikit_learns(pairs):
    gold, predicted = np.array(pairs).T
    assert metrics.scores(metrics.confusion(gold, predicted, 6)) == pytest.approx(
        {
            "accuracy": reference.accuracy_score(gold, predicted),
            "macro_f1": reference.f1_score(gold, predicted, average="macro"),
            "uar": reference.balanced_accuracy_score(gold, predicted),
        }
    )


def test_intervals_and_tests_are_scipys(rng):
    first, second = rng.normal(size=(2, 10))
    test = stats.ttest_rel(first, second)
    assert paired_p_value(first - second) == pytest.approx(test.pvalue)
    assert 2 * half_interval(first - second) == pytest.approx(np.ptp(test.confidence_interval()))
    assert holm(np.array([0.04, np.nan, 0.01, 0.03])) == pytest.approx(
        [0.06, np.nan, 0.03, 0.06], nan_ok=True
    )


def test_area_error_reduction_and_labels_saved():
    row = compare_series([ACTIVE, PASSIVE], None).iloc[0]
    assert row["baseline"] == "random"
    assert row[["area", "area_gain", "error_reduction"]].tolist() == pytest.approx(
        [0.7125, 0.1125, 0.5]
    )
    assert row[["labels_needed", "labels_saved"]].tolist() == [200, 100]


def test_a_target_that_is_not_reached():
    table = compare_series([ACTIVE, PASSIVE], 0.85)
    assert table["labels_needed"].tolist() == pytest.approx([300, np.nan], nan_ok=True)
    assert table["labels_saved"].isna().all()


def test_batch_sizes_are_compared_at_the_same_label_counts():
    coarse = series("coarse", [[0.5, 0.8], [0.5, 0.9]], labels=(100, 300))
    assert compare_series([ACTIVE, coarse], None)["area"].tolist() == pytest.approx([0.675] * 2)


def test_what_a_stopping_rule_leaves_behind():
    row = stopping_table([ACTIVE]).iloc[0]
    assert row[["folds_stopped", "labels", "accuracy", "left_behind"]].tolist() == pytest.approx(
        [1, 200, 0.7, 0.1]
    )
