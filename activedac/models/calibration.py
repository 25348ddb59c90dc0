"""From scores to probabilities that mean what they say, without changing the best act."""

from dataclasses import dataclass

import numpy as np

from activedac.svm import margins

# An SVM's scores crowd between -1 and 0, where the curve therefore bends most often.
_KNOTS = np.array([-20, -1.5, -1.1, -0.9, -0.7, -0.4, 0, 0.5, 1, 20])
# What a handful of labels falls back on, and how many labels' worth of evidence that counts for.
_USUAL_SLOPES = np.array([2.0, 3.0, 5.0, 5.0, 3.5, 2.5, 2.0, 2.0, 1.0])
_PRIOR_STRENGTH = 2.0
_SLOPE_RANGE = (0.05, 50.0)
# How much steeper the curve gets if every label is a hard one. Chosen on validation dialogues.
_SELECTION_GAIN = 0.2
MAX_SCORES = 1_000_000


@dataclass(frozen=True, eq=False)
class Calibration:
    """A rising, piecewise linear curve from a score to its log-odds, which a softmax follows."""

    knots: np.ndarray
    heights: np.ndarray

    @classmethod
    def learn(cls, scores: np.ndarray, classes: np.ndarray) -> "Calibration":
        """Fit to the scores of rows that the model never learned from. There may be none."""
        from scipy.optimize import minimize

        step = 1 + scores.size // MAX_SCORES
        scores, classes = scores[::step], classes[::step]
        # How far along each piece of the curve each score is.
        along = np.clip(scores[..., None], _KNOTS[:-1], _KNOTS[1:]) - np.clip(
            0, _KNOTS[:-1], _KNOTS[1:]
        )
        observed = along[np.arange(len(classes)), classes].sum(axis=0)

        def loss(log_slopes: np.ndarray) -> tuple[float, np.ndarray]:
            slopes, shift = np.exp(log_slopes), log_slopes - np.log(_USUAL_SLOPES)
            odds = np.exp(np.einsum("rap,p->ra", along, slopes).clip(-300, 300))
            totals = odds.sum(axis=1, keepdims=True)
            expected = np.einsum("ra,rap->p", odds / totals, along)
            value = np.log(totals).sum() - observed @ slopes + _PRIOR_STRENGTH * shift @ shift
            gradient = (expected - observed) * slopes + 2 * _PRIOR_STRENGTH * shift
            return value / (len(classes) + 1), gradient / (len(classes) + 1)

        bounds = [np.log(_SLOPE_RANGE)] * len(_USUAL_SLOPES)
        best = minimize(loss, np.log(_USUAL_SLOPES), jac=True, bounds=bounds, tol=1e-6).x
        return cls(_KNOTS, np.append(0, np.cumsum(np.exp(best) * np.diff(_KNOTS))))

    def allowing_for_selection(self, labelled: np.ndarray, unlabelled: np.ndarray) -> "Calibration":
        """Rows that a strategy chose are misjudged more often than others with the same scores.

        How far the labelled rows' margins fall short of the others' shows how selective it was.
        """
        easy_share = np.mean(margins(labelled) >= np.median(margins(unlabelled)))
        selectivity = max(1 - 2 * easy_share, 0)
        return Calibration(self.knots, self.heights * (1 + _SELECTION_GAIN * selectivity**2))

    def checked(self) -> "Calibration":
        curve = np.array([self.knots, self.heights], dtype=float)
        if curve.ndim != 2 or not np.isfinite(curve).all() or not (np.diff(curve) > 0).all():
            raise ValueError("the calibration is malformed")
        return self

    def probabilities(self, scores: np.ndarray, trust: np.ndarray | float = 1.0) -> np.ndarray:
        """Rows by acts. A row's `trust` below 1 moves its probabilities towards equal ones."""
        # The curve is flat beyond its ends, where the small term keeps the scores in order.
        odds = np.interp(scores, self.knots, self.heights) + 1e-4 * scores
        odds -= odds.max(axis=1, keepdims=True)
        odds *= np.reshape(trust, (-1, 1))
        np.exp(odds, out=odds)
        odds /= odds.sum(axis=1, keepdims=True)
        return odds


def calibration_error(confidence: np.ndarray, correct: np.ndarray, bins: int = 15) -> float:
    """The mean gap between confidence and accuracy, over equally wide bins of confidence."""
    place = np.minimum((confidence * bins).astype(int), bins - 1)
    return float(np.abs(np.bincount(place, confidence - correct)).sum() / len(confidence))
