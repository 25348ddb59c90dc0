"""Each act's share of any group of rows, by the difference estimator.

The model's probabilities are summed over the group, and corrected by the model's errors on the
random sample (Särndal, Swensson and Wretman 1992; as prediction-powered inference, Angelopoulos
et al. 2023). A poor model makes an interval wider, but not wrong.
"""

from dataclasses import dataclass

import numpy as np
import pandas as pd
lazy from scipy.special import betaincinv

from activedac.project.quality.sample import SMALLEST_SAMPLE, Sample

_TAIL = 0.025


@dataclass(frozen=True, eq=False)
class Shares:
    """What the estimates rest on. Every array has a line for each row of the project.

    Attributes
    ----------
    acts : list of str
    probabilities : ndarray
        Rows by acts. A labelled row's come from a model that did not learn from it.
    classes : ndarray of int
        Each row's position in `acts`, or -1 if it has no label.
    sample : Sample
    """

    acts: list[str]
    probabilities: np.ndarray
    classes: np.ndarray
    sample: Sample

    def of(self, rows: np.ndarray, shrink: bool = False) -> pd.DataFrame:
        """Each act's `share` of the rows, with the `low` and `high` ends of a 95% interval.

        A skipped row could have any act, so it counts against `low` and towards `high`. With too
        few drawn rows the interval is all that the labels leave possible.

        Parameters
        ----------
        rows : ndarray of int
        shrink : bool
            Apply only as much of the correction as stands out from its noise (James and Stein).
            The shares are then closer to the truth, but differences between groups are too small.
        """
        size, classes = len(rows), self.classes[rows]
        known = np.bincount(classes[classes >= 0], minlength=len(self.acts)) / size
        low, high = known, known + np.mean(classes < 0)
        share = known + self.probabilities[rows[classes < 0]].sum(axis=0, dtype=float) / size
        if self.sample.is_drawn[rows].sum() >= SMALLEST_SAMPLE and (classes < 0).any():
            corrected, variance, ends = self._corrected(rows)
            noise = variance.sum() / max(np.square(corrected - share).sum(), 1e-12)
            low, high = np.clip(ends, low, high)
            share += (corrected - share) * (max(1 - noise, 0) if shrink else 1)
            # Each share is moved into its interval, and all are scaled to add up to 1 again.
            unlabelled = share.clip(low if shrink else known, high) - known
            share = known + unlabelled * np.mean(classes < 0) / max(unlabelled.sum(), 1e-12)
        columns = {"share": share, "low": low.clip(max=share), "high": high.clip(min=share)}
        return pd.DataFrame(columns, self.acts)

    def _corrected(self, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray, list[np.ndarray]]:
        """The corrected shares, their sampling variance, and the ends of their intervals."""
        weights = self.sample.weights(rows, np.zeros(len(rows), dtype=int))
        predicted = self.probabilities[rows].sum(axis=0, dtype=float)
        used, weights = rows[weights > 0], weights[weights > 0]
        probabilities, classes = self.probabilities[used], self.classes[used, None]
        is_drawn, given = self.sample.is_drawn[used], classes == np.arange(len(self.acts))
        drawn = weights[is_drawn]

        def estimate(if_unknown: np.ndarray | float, quantile: float) -> np.ndarray:
            acts = np.where(classes < 0, if_unknown, given)
            errors = acts - probabilities
            total = predicted + weights @ errors
            # The known rows are certain, so the interval is for the rows that the draws stand for.
            known = weights[~is_drawn] @ acts[~is_drawn]
            share = ((total - known) / drawn.sum()).clip(0, 1)
            variance, end = _interval_end(share, errors[is_drawn], drawn, quantile)
            return np.array([total, np.sqrt(variance) * drawn.sum(), known + end * drawn.sum()])

        share, error, _ = estimate(probabilities, 0.5) / len(rows)
        ends = [estimate(0, _TAIL)[-1] / len(rows), estimate(1, 1 - _TAIL)[-1] / len(rows)]
        return share, error**2, ends


def _interval_end(
    share: np.ndarray, errors: np.ndarray, weights: np.ndarray, quantile: float
) -> tuple[np.ndarray, np.ndarray]:
    """Each share's variance, and one end of Jeffreys's interval for a sample of that precision."""
    # Horvitz and Thompson's factors. A row that stands only for itself adds no variance.
    factors = (weights * (weights - 1)).clip(1e-9) / weights.sum() ** 2
    centred = errors - np.average(errors, axis=0, weights=factors)
    variance, count = factors @ centred**2, factors.sum() ** 2 / (factors**2).sum()
    # Half a row is added, as in Jeffreys's prior, since a rare act may have no error in the sample.
    smoothed = (share * count + 0.5) / (count + 1)
    size = smoothed * (1 - smoothed) / (variance + 0.5 * factors.sum() / count)
    return variance, betaincinv(share * size + 0.5, (1 - share) * size + 0.5, quantile)
