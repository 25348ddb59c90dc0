"""Each act's share of any groups of rows, by the difference estimator.

The model's probabilities are summed over a group, and corrected by the model's errors on the
random sample (Särndal, Swensson and Wretman 1992; as prediction-powered inference, Angelopoulos
et al. 2023). A poor model makes an interval wider, but not wrong.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse
lazy from scipy.special import betaincinv

from activedac.project.quality.sample import SMALLEST_SAMPLE, Sample

# What a group's figures rest on: a label on every row, enough draws, or mostly the model.
COUNTED, SAMPLED, MODEL = "counted", "sample", "model"
TAIL = 0.025
# A small sample may hold no error on an act, so the errors that the model expects count too, as
# much as this many sampled rows of the act. Chosen on DIHANA, MRDA and Switchboard.
_PRIOR_ROWS = 2
_TINY = 1e-12


class Estimates(NamedTuple):
    """Tables of groups by acts, and each group's `size`, number of `drawn` rows and `basis`.

    `low` and `high` end a 95% interval. `variance` is that of `share` from one sample to another.
    """

    share: np.ndarray
    low: np.ndarray
    high: np.ndarray
    variance: np.ndarray
    size: np.ndarray
    drawn: np.ndarray
    basis: np.ndarray


def sums(values: np.ndarray, groups: np.ndarray, count: int, weights: object = 1.0) -> np.ndarray:
    """The weighted sum of each group's lines of a table. The group -1 is left out."""
    rows = np.flatnonzero(groups >= 0)
    factors = np.broadcast_to(np.asarray(weights, float), len(groups))[rows]
    return sparse.csr_array((factors, (groups[rows], rows)), (count, len(groups))) @ values


@dataclass(frozen=True, eq=False)
class Shares:
    """What the estimates rest on. Every array has a line for each row of the project.

    Attributes
    ----------
    acts : list of str
    probabilities : ndarray
        Rows by acts. A row's come from a model that did not learn from it.
    targets : ndarray
        Rows by acts: 1 where the row's label has the act, and else 0.
    is_known : ndarray of bool
        Whether the row has a label.
    sample : Sample
    several : bool
        Whether a row can have any number of acts, so that shares need not add up to 1.
    """

    acts: list[str]
    probabilities: np.ndarray
    targets: np.ndarray
    is_known: np.ndarray
    sample: Sample
    several: bool = False

    def of(self, rows: np.ndarray, shrink: bool = False) -> pd.DataFrame:
        """Each act's `share`, `low` and `high` in one group of rows."""
        groups = np.full(len(self.is_known), -1)
        groups[rows] = 0
        found = self.by(groups, 1, shrink)
        return pd.DataFrame(np.vstack(found[:3]).T, self.acts, ["share", "low", "high"])

    def by(self, groups: np.ndarray, count: int, shrink: bool = False) -> Estimates:
        """The estimates for `count` groups.

        A skipped row could have any act, so it counts against `low` and towards `high`. With too
        few drawn rows the interval is all that the labels leave possible.

        Parameters
        ----------
        groups : ndarray of int
            Each row's group, or -1.
        count : int
        shrink : bool
            Apply only as much of the correction as stands out from its noise (James and Stein).
            The shares are then closer to the truth, but differences between groups are too small.
        """
        size, drawn, basis = self._sizes(groups, count)
        divisor, unlabelled = size.clip(1)[:, None], np.where(self.is_known, -1, groups)
        known = self._totals(groups, count, self.is_known, 0) / divisor
        left = np.bincount(unlabelled + 1, minlength=count + 1)[1:, None] / divisor
        share = known + sums(self.probabilities, unlabelled, count) / divisor
        low, high, variance = known, known + left, np.zeros_like(share)
        if (is_sampled := (basis == SAMPLED)[:, None]).any():
            corrected, error, *ends = self._corrected(groups, count) / divisor
            variance = error**2 * is_sampled
            low, high = np.where(is_sampled, np.clip(ends, low, high), [low, high])
            correction = (corrected - share) * is_sampled
            if shrink:
                noise = variance.sum(axis=1) / np.square(correction).sum(axis=1).clip(_TINY)
                correction *= (1 - noise[:, None]).clip(0)
            rest = (share + correction).clip(low if shrink else known, high) - known
            if not self.several:  # After clipping, the shares must add up to 1 again.
                rest *= left / rest.sum(axis=1, keepdims=True).clip(_TINY)
            share = known + rest
        return Estimates(
            share, low.clip(max=share), high.clip(min=share), variance, size, drawn, basis
        )

    def counts_in_parts(self, groups: np.ndarray, count: int, parts: np.ndarray) -> np.ndarray:
        """Parts by acts: what each part of a group, such as a dialogue, adds to its counts."""
        weights = self._weights(groups, count) * self.is_known
        return self._totals(parts, parts.max() + 1, weights)

    def _sizes(self, groups: np.ndarray, count: int) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
        masks = np.c_[np.ones(len(groups)), self.is_known, self.sample.is_drawn]
        size, known, drawn = sums(masks, groups, count).T.astype(int)
        basis = np.select([known == size, drawn >= SMALLEST_SAMPLE], [COUNTED, SAMPLED], MODEL)
        return size, drawn, basis

    def _weights(self, groups: np.ndarray, count: int) -> np.ndarray:
        """How many rows each stands for. Outside sampled groups, a label stands for itself."""
        basis, weights = self._sizes(groups, count)[2], self.is_known * (groups >= 0) * 1.0
        rows = np.flatnonzero((groups >= 0) & (basis == SAMPLED)[groups])
        weights[rows] = self.sample.weights(rows, groups[rows])
        return weights

    def _totals(
        self, groups: np.ndarray, count: int, weights: np.ndarray, trust: int = 1
    ) -> np.ndarray:
        """The probabilities' sum, times `trust`, plus the weighted sum of the errors."""
        used = np.flatnonzero(weights)
        errors = self.targets[used] - trust * self.probabilities[used].astype(float)
        totals = sums(errors, groups[used], count, weights[used])
        return totals + sums(self.probabilities, groups, count) if trust else totals

    def _corrected(self, groups: np.ndarray, count: int) -> np.ndarray:
        """In rows: the corrected counts, their standard errors, and the ends of their intervals."""
        labelled = sums(self.is_known[:, None], groups, count).clip(1)
        weights = self._weights(groups, count)
        expected = self._expected_errors(groups, count, labelled)
        predicted, used = sums(self.probabilities, groups, count), np.flatnonzero(weights)
        probabilities, own, weights = self.probabilities[used], groups[used], weights[used]
        is_drawn = self.sample.is_drawn[used]
        turns = (used if self.sample.turns is None else self.sample.turns[used])[is_drawn]
        represented = np.bincount(own, weights * is_drawn, count).clip(_TINY)[:, None]

        def estimate(if_unknown: np.ndarray | float, quantile: float) -> list[np.ndarray]:
            acts = np.where(self.is_known[used, None], self.targets[used], if_unknown)
            errors = acts - probabilities.astype(float)
            total = predicted + sums(errors, own, count, weights)
            # The known rows are certain, so the interval is for the rows that the draws stand for.
            known = sums(acts, own, count, weights * ~is_drawn)
            share = ((total - known) / represented).clip(0, 1)
            spread, factor, draws = _spread(
                errors[is_drawn], weights[is_drawn], own[is_drawn], turns, count
            )
            # Jeffreys's interval, for as many answers alone as would be equally precise.
            # Half an error is added to the labelled rows, in case the model is too sure.
            unexplained = draws * (spread + 0.5 / labelled) + _PRIOR_ROWS * expected
            ratio = unexplained / (draws * share * (1 - share) + _PRIOR_ROWS)
            worth = represented**2 / (factor * ratio).clip(_TINY * represented**2)
            end = betaincinv(share * worth + 0.5, (1 - share) * worth + 0.5, quantile)
            return [total, np.sqrt(spread * factor), known + end * represented]

        ends = [estimate(0.0, TAIL)[-1], estimate(1.0, 1 - TAIL)[-1]]
        return np.array([*estimate(probabilities, 0.5)[:2], *ends])

    def _expected_errors(self, groups: np.ndarray, count: int, labelled: np.ndarray) -> np.ndarray:
        """The share of each act's variance that the model expects to leave unexplained.

        Errors on the labelled rows beyond those that it expected there are added.
        """
        known, others = np.flatnonzero(self.is_known), np.where(self.is_known, -1, groups)
        chances, given = self.probabilities, self.probabilities[known]
        excess = (self.targets[known] - given) ** 2 - given * (1 - given)
        excess = sums(excess, groups[known], count).clip(0) / labelled
        size = np.bincount(others + 1, minlength=count + 1)[1:, None].clip(1)
        mean = sums(chances, others, count) / size
        doubt = sums(chances * (1 - chances), others, count) / size + excess
        return ((doubt + 1 / size) / (mean * (1 - mean) + 1 / size)).clip(max=1)


def _spread(
    errors: np.ndarray, weights: np.ndarray, groups: np.ndarray, turns: np.ndarray, count: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """By group: the errors' variance, its factor for a total, and the effective number of draws."""
    # Horvitz and Thompson's factors. A row that stands only for itself adds no variance.
    factors = (weights * (weights - 1)).clip(_TINY)
    factor, squares = sums(np.c_[factors, factors**2], groups, count).clip(_TINY**2).T[:, :, None]
    centred = errors - (sums(errors, groups, count, factors) / factor)[groups]
    # The parts of a turn are drawn together, so their errors are added before they are squared.
    units, names = pd.factorize(turns * count + groups)
    by_turn = sums(centred, units, len(names), np.sqrt(factors))
    draws = (factor**2 / squares).clip(2)
    return sums(by_turn**2, names % count, count) / factor * draws / (draws - 1), factor, draws
