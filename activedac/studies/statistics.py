"""Intervals and significance tests over folds or trials."""

import numpy as np
from scipy.special import stdtr, stdtrit  # scipy.stats would add a third of a second to each run
lazy from scipy.stats import ttest_ind_from_stats

SIGNIFICANT = 0.05


def half_interval(values: np.ndarray) -> np.ndarray:
    """Half the width of the 95% t interval of the mean over the first axis; NaN for one value."""
    count = len(values)
    if count < 2:
        return np.full(values.shape[1:], np.nan)
    return stdtrit(count - 1, 0.975) * values.std(axis=0, ddof=1) / np.sqrt(count)


def paired_tests(gaps: np.ndarray, step: float = 0) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Two-sided paired t-tests, with Holm's correction for making several.

    Parameters
    ----------
    gaps : ndarray
        Differences between scores, folds by comparisons.
    step : float
        How far one test row moves a score. No standard deviation is taken to be smaller, or else
        two folds that happen to differ by the same one row would prove a gap.

    Returns
    -------
    mean, half, p : ndarray
        For each comparison. The interval `mean ± half` is widened as Holm's method raises p, so
        it excludes 0 exactly where p is significant. With one fold, `half` and p are NaN.
    """
    (folds, tests), mean = gaps.shape, gaps.mean(axis=0)
    if folds < 2:
        return mean, mean * np.nan, mean * np.nan
    error = np.maximum(gaps.std(axis=0, ddof=1), max(step, 1e-12)) / np.sqrt(folds)
    p = 2 * stdtr(folds - 1, -abs(mean) / error)
    order = np.argsort(p)
    factors = tests - np.argsort(order)
    p[order] = np.minimum(np.maximum.accumulate((p * factors)[order]), 1)
    factors = np.maximum(factors, np.count_nonzero(p >= SIGNIFICANT))
    return mean, stdtrit(folds - 1, 1 - SIGNIFICANT / 2 / factors) * error, p


def welch_p_value(first: np.ndarray, second: np.ndarray, step: float) -> float:
    """Welch's two-sided t-test, with `step` as in `paired_tests`. NaN for a single trial."""
    if len(first) < 2:
        return np.nan
    samples = [n for s in (first, second) for n in (s.mean(), max(s.std(ddof=1), step), len(s))]
    return float(ttest_ind_from_stats(*samples, equal_var=False).pvalue)
