import numpy as np
import pytest
from scipy import stats

from activedac.studies.statistics import (
    half_interval,
    holm,
    paired_p_value,
    welch_p_value,
    within_fold_half_interval,
)


def test_intervals_and_tests_are_scipys(rng):
    first, second = rng.normal(size=(2, 10))
    test = stats.ttest_rel(first, second)
    assert paired_p_value(first - second) == pytest.approx(test.pvalue)
    assert 2 * half_interval(first - second) == pytest.approx(np.ptp(test.confidence_interval()))
    assert holm(np.array([0.04, np.nan, 0.01, 0.03])) == pytest.approx(
        [0.06, np.nan, 0.03, 0.06], nan_ok=True
    )


def test_within_fold_intervals_of_two_settings_follow_their_difference(rng):
    scores = rng.normal(size=(10, 2)) + rng.normal(0, 50, size=(10, 1))
    paired = half_interval(scores[:, 0] - scores[:, 1])
    assert within_fold_half_interval(scores) == pytest.approx([paired / np.sqrt(2)] * 2)


def test_welch_matches_scipy_and_survives_constant_scores():
    first, second = np.array([0.7, 0.72, 0.75]), np.array([0.5, 0.6, 0.8])
    expected = stats.ttest_ind(first, second, equal_var=False).pvalue
    assert welch_p_value(first, second) == pytest.approx(expected)
    assert welch_p_value(np.ones(3), np.ones(3)) == 1
    assert np.isnan(welch_p_value(first[:1], second[:1]))
