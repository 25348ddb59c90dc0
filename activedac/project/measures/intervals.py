"""Two intervals for shares, differences and ratios: for these transcripts, and in general.

The first allows for the sample alone. The second also takes the dialogues as a sample of others
like them. Ends are combined by Zou and Donner's (2008) method, which keeps an interval's skew.
"""

import numpy as np
import pandas as pd
from scipy import sparse
from scipy.special import ndtr, ndtri, stdtr, stdtrit

from activedac.project.quality.shares import MODEL, TAIL, Shares, sums

Z = ndtri(1 - TAIL)
type Columns = dict[str, np.ndarray]


class GroupShares:
    """The `estimates` for `count` groups, with how far each dialogue moves them."""

    def __init__(
        self, shares: Shares, groups: np.ndarray, count: int, dialogues: np.ndarray
    ) -> None:
        self.estimates = found = shares.by(groups, count)
        # A part is the rows of one group in one dialogue.
        parts = np.full(len(groups), -1)
        parts[groups >= 0], names = pd.factorize((dialogues * count + groups)[groups >= 0])
        self._dialogue, self._group = np.divmod(names, count)
        counts = shares.counts_in_parts(groups, count, parts)
        size, self.dialogues = found.size.clip(1)[:, None], np.bincount(self._group, None, count)
        mean = sums(counts, self._group, count) / size
        scale = np.sqrt(self.dialogues / (self.dialogues - 1).clip(1))[:, None] / size
        deviations = counts - np.bincount(parts + 1)[1:, None] * mean[self._group]
        self._deviations = deviations * scale[self._group]
        # The cluster-robust variance, which includes that of the sample.
        self._variance = sums(self._deviations**2, self._group, count)
        has_figures = (self.dialogues > 1) & (found.basis != MODEL)
        self._freedom = np.where(has_figures, self.dialogues - 1, np.nan)[:, None]

    def shares(self) -> Columns:
        """Tables of groups by acts."""
        share, low, high, variance, size, *_ = self.estimates
        down, up = _widened([share - low, high - share], self._variance - variance, self._freedom)
        return {
            **{"share": share, "low": low, "high": high, "count": share * size[:, None]},
            **{"general_low": (share - down).clip(0), "general_high": (share + up).clip(max=1)},
        }

    def differences(self, first: np.ndarray, second: np.ndarray) -> Columns:
        """Tables of pairs of groups by acts. The p values don't yet allow for many tests."""
        share, low, high, variance, *_, basis = self.estimates
        below, above, difference = share - low, high - share, share[first] - share[second]
        gaps = [np.hypot(below[first], above[second]), np.hypot(above[first], below[second])]
        between = self._variance - variance
        between = between[first] + between[second] - 2 * self._covariance(first, second)
        freedom = np.minimum(self._freedom[first], self._freedom[second])
        general = _widened(gaps, between, freedom)
        # In lengths of the interval's side that points to 0.
        near, far = (
            abs(difference) / np.where(difference > 0, *sides).clip(1e-9)
            for sides in (gaps, general)
        )
        is_tested = ((basis[first] != MODEL) & (basis[second] != MODEL))[:, None]
        return {
            "difference": difference,
            "low": (difference - gaps[0]).clip(-1),
            "high": (difference + gaps[1]).clip(max=1),
            "p": np.where(is_tested, 2 * ndtr(-near * Z), np.nan),
            "general_low": (difference - general[0]).clip(-1),
            "general_high": (difference + general[1]).clip(max=1),
            "general_p": 2 * stdtr(freedom, -far * stdtrit(freedom, 1 - TAIL)),
        }

    def ratio(self) -> Columns:
        """The ends of the first act's share over the second's. The third must be their mean."""
        found, ends = self.shares(), {}
        for kind, variance in ("", self.estimates.variance), ("general_", self._variance):
            top, bottom, mean = variance.T
            link = (2 * mean - (top + bottom) / 2) / np.sqrt(top * bottom).clip(1e-18)
            link *= top * bottom > 0
            with np.errstate(divide="ignore", invalid="ignore"):
                share, low, high = (
                    np.log(found[name].T) for name in ("share", f"{kind}low", f"{kind}high")
                )
                for name, sign, own, other in ("low", -1, low, high), ("high", 1, high, low):
                    a, b = abs(own[0] - share[0]), abs(other[1] - share[1])
                    gap = np.sqrt(a**2 + b**2 - 2 * link.clip(-1, 1) * a * b)
                    # A share or an end of 0 has no logarithm. Then the ends are simply divided.
                    end = np.where(
                        np.isfinite(a + b), share[0] - share[1] + sign * gap, own[0] - other[1]
                    )
                    ends[kind + name] = np.exp(end)
        return ends

    def _covariance(self, first: np.ndarray, second: np.ndarray) -> np.ndarray:
        """Pairs by acts. It is 0 unless the two groups have rows in the same dialogues."""
        covariance = np.zeros((len(first), self._variance.shape[1]))
        shape = len(self.dialogues), self._dialogue.max(initial=0) + 1
        for act, deviations in enumerate(self._deviations.T if len(first) else ()):
            table = sparse.csr_array((deviations, (self._group, self._dialogue)), shape)
            covariance[:, act] = (table[first] * table[second]).sum(axis=1)
        return covariance


def _widened(gaps: list[np.ndarray], between: np.ndarray, freedom: np.ndarray) -> list[np.ndarray]:
    """The sides of an interval, once they allow for the variance `between` dialogues."""
    return [stdtrit(freedom, 1 - TAIL) * np.sqrt((gap / Z) ** 2 + between.clip(0)) for gap in gaps]


def holm(p: pd.Series) -> pd.Series:
    """Holm's correction for making all these tests. NaN is no test."""
    rising = p.dropna().sort_values()
    return (rising * np.arange(len(rising), 0, -1)).cummax().clip(upper=1).reindex(p.index)
