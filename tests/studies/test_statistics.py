import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from scipy import stats

from activedac.studies.statistics import half_interval, paired_tests, welch_p_value


def test_intervals_and_tests_are_scipys(rng):
    first, second = rng.normal(size=(2, 10))
    test, (_, half, p) = stats.ttest_rel(first, second), paired_tests((first - second)[:, None])
    assert p == pytest.approx(test.pvalue)
    assert half == pytest.approx(np.ptp(test.confidence_interval()) / 2)
    assert half == pytest.approx(half_interval(first - second))
    welch = stats.ttest_ind(first, second, equal_var=False)
    assert welch_p_value(first, second, 0.01) == pytest.approx(welch.pvalue)


@given(st.integers(0, 999), st.integers(2, 10))
def test_an_interval_excludes_zero_exactly_where_p_is_significant(seed, folds):
    mean, half, p = paired_tests(np.random.default_rng(seed).normal(1, 1, (folds, 8)))
    assert ((abs(mean) > half) == (p < 0.05)).all()


def test_the_same_one_row_in_two_trials_proves_nothing():
    first, second = np.array([41, 41]) / 60, np.array([40, 40]) / 60
    assert paired_tests((first - second)[:, None], 1 / 60)[2] > 0.3
    assert welch_p_value(first, second, 1 / 60) > 0.3
    assert welch_p_value(first, first, 1 / 60) == 1
    assert np.isnan(welch_p_value(first[:1], second[:1], 1 / 60))
