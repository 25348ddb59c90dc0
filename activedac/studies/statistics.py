"""Intervals and significance tests over folds or trials."""

import numpy as np
from scipy.special import stdtr, stdtrit
from scipy.stats import ttest_ind_from_stats


def half_interval(values: np.ndarray) -> np.ndarray:
    """Half the width of the 95% t interval of the mean over the first axis; NaN for one value."""
    count = len(values)
    if count < 2:
        return np.full(values.shape[1:], np.nan)
    return stdtrit(count - 1, 0.975) * values.std(axis=0, ddof=1) / np.sqrt(count)


def within_fold_half_interval(values: np.ndarray) -> np.ndarray:
    """`half_interval` of folds by settings, without what makes a fold easy or hard for all.

    This is Cousineau's method with Morey's correction. One setting alone gets the usual interval.
    """
    if (count := values.shape[1]) < 2:
        return half_interval(values)
    return half_interval(values - values.mean(axis=1, keepdims=True)) * np.sqrt(count / (count - 1))


def paired_p_value(differences: np.ndarray) -> float:
    """The two-sided paired t-test. NaN for a single pair."""
    if len(differences) < 2:
        return np.nan
    error = differences.std(ddof=1) / np.sqrt(len(differences))
    if error == 0:
        return float(differences[0] == 0)
    return float(2 * stdtr(len(differences) - 1, -abs(differences.mean()) / error))


def holm(p_values: np.ndarray) -> np.ndarray:
    """Holm's correction for making several comparisons. NaNs are not counted."""
    tested = np.argsort(p_values)[: np.count_nonzero(~np.isnan(p_values))]
    adjusted = p_values.copy()
    adjusted[tested] = np.maximum.accumulate(p_values[tested] * np.arange(len(tested), 0, -1))
    return np.minimum(adjusted, 1)


def welch_p_value(first: np.ndarray, second: np.ndarray) -> float:
    """Welch's two-sided t-test. NaN for a single trial."""
    if len(first) < 2:
        return np.nan
    if not (first.std() or second.std()):
        return float(first[0] == second[0])
    summaries = [n for s in (first, second) for n in (s.mean(), s.std(ddof=1), len(s))]
    return float(ttest_ind_from_stats(*summaries, equal_var=False).pvalue)
