import numpy as np
import pytest

from activedac.studies.curves.comparison import compare_series, stopping_table
from activedac.studies.curves.series import Series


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
