import numpy as np
import pytest
from scipy import stats

from activedac.studies.statistics import half_interval, holm, paired_p_value, welch_p_value


def test_intervals_and_tests_are_scipys(rng):
    first, second = rng.normal(size=(2, 10))
    test = stats.ttest_rel(first, second)
    assert paired_p_value(first - second) == pytest.approx(test.pvalue)
    assert 2 * half_interval(first - second) == pytest.approx(np.ptp(test.confidence_interval()))
    assert holm(np.array([0.04, np.nan, 0.01, 0.03])) == pytest.approx(
        [0.06, np.nan, 0.03, 0.06], nan_ok=True
    )


def test_welch_matches_scipy_and_survives_constant_scores():
    first, second = np.array([0.7, 0.72, 0.75]), np.array([0.5, 0.6, 0.8])
    expected = stats.ttest_ind(first, second, equal_var=False).pvalue
    assert welch_p_value(first, second) == pytest.approx(expected)
    assert welch_p_value(np.ones(3), np.ones(3)) == 1
    assert np.isnan(welch_p_value(first[:1], second[:1]))
