"""From scores to probabilities that mean what they say, without changing the best act."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit
lazy from scipy.optimize import minimize

MAX_SCORES = 1_000_000
# The usual slope of the log-odds against an SVM's scores.
LOGITS_PER_SCORE = 4.0
# An SVM's scores crowd between -1 and 0, where the curve therefore bends most often.
_KNOTS = np.array([-20, -1.5, -1.1, -0.9, -0.7, -0.4, 0, 0.5, 1, 20])
_SLOPE_RANGE = (0.05, 50.0)
# The constants below were chosen on seven corpora, with other seeds than the published ones.
# What a handful of labels falls back on.
_USUAL_SLOPES = np.array([2.0, 3.0, 7.0, 7.0, 4.0, 2.8, 2.3, 2.3, 1.0])
_PRIOR_STRENGTH = 6.0
# How much more freely the slopes may all rise or fall together than change one by one.
_COMMON_FREEDOM = 0.9
# If a strategy chose every label: how far an act's own held-out score falls short,
_HELD_OUT_SHORTFALL = 0.06
# and how much of the way to their usual values the slopes of high scores are raised.
_MOST_RAISED = 0.6
_IS_HIGH = _KNOTS[:-1] >= -0.4
_FEW_ROWS = 30


@dataclass(frozen=True, eq=False)
class Calibration:
    """A rising, piecewise linear curve from a score to its log-odds.

    The probabilities of a row add up to 1, unless it can have `several` acts.
    """

    knots: np.ndarray
    heights: np.ndarray
    several: bool = False

    @classmethod
    def plain(cls, several: bool) -> Calibration:
        """For scores that are log-odds already, apart from their scale."""
        return cls(_KNOTS[[0, -1]], _KNOTS[[0, -1]] * LOGITS_PER_SCORE, several)

    @classmethod
    def learn(
        cls,
        scores: np.ndarray,
        classes: np.ndarray,
        selectivity: float = 0.0,
        is_random: np.ndarray | None = None,
    ) -> Calibration:
        """Fit to the scores of rows that the model never learned from. There may be none.

        Labels that a strategy chose mislead in two ways. Each was asked for because the others
        left it in doubt, so held out it scores its act too low. And the few with a high score are
        the exceptions, so they make high scores seem unreliable. Both are corrected according to
        the `selectivity`. Rows that were drawn at random (`is_random`) have neither fault, so the
        corrected curve is then fitted once more to them alone.
        """
        is_random = np.zeros(len(classes), dtype=bool) if is_random is None else is_random
        raised = scores.copy()
        raised[~is_random, classes[~is_random]] += _HELD_OUT_SHORTFALL * selectivity**2
        slopes = _fit_slopes(raised, classes, _USUAL_SLOPES, _COMMON_FREEDOM)
        slopes *= np.maximum(_USUAL_SLOPES / slopes, 1) ** (
            min(selectivity, _MOST_RAISED) * _IS_HIGH
        )
        if selectivity and is_random.any():
            slopes = _fit_slopes(scores[is_random], classes[is_random], slopes, 0)
        return cls(_KNOTS, np.append(0, np.cumsum(slopes * np.diff(_KNOTS))))

    def checked(self) -> Calibration:
        """This calibration. Raises ValueError unless it is a rising curve."""
        curve = np.array([self.knots, self.heights], dtype=float)
        if curve.ndim != 2 or not np.isfinite(curve).all() or not (np.diff(curve) > 0).all():
            raise ValueError("the calibration is malformed")
        return self

    def probabilities(self, scores: np.ndarray, trust: np.ndarray | float = 1.0) -> np.ndarray:
        """Rows by acts. A row's `trust` below 1 moves its probabilities towards equal ones."""
        # The curve is flat beyond its ends, where the small term keeps the scores in order.
        odds = np.interp(scores, self.knots, self.heights) + 1e-4 * scores
        if self.several:
            return expit(odds)
        odds -= odds.max(axis=1, keepdims=True)
        odds *= np.reshape(trust, (-1, 1))
        np.exp(odds, out=odds)
        odds /= odds.sum(axis=1, keepdims=True)
        return odds


def selectivity_of(labelled: np.ndarray, unlabelled: np.ndarray) -> float:
    """How strongly hard rows were chosen for labelling, from 0 (at random) to 1, given margins.

    At random, half of the labelled rows have a wider margin than the median unlabelled row.
    """
    if min(len(labelled), len(unlabelled)) < _FEW_ROWS:
        return 0.0
    easy_share = np.mean(labelled >= np.median(unlabelled))
    return max(1 - 2 * float(easy_share), 0.0)


def _fit_slopes(
    scores: np.ndarray, classes: np.ndarray, prior: np.ndarray, common_freedom: float
) -> np.ndarray:
    """The likeliest slopes of the curve, under a log-normal prior around `prior`."""

    step = 1 + scores.size // MAX_SCORES
    scores, classes = scores[::step], classes[::step]
    # How far along each piece of the curve each score is.
    starts, ends = _KNOTS[:-1], _KNOTS[1:]
    along = np.clip(scores[..., None], starts, ends) - np.clip(0, starts, ends)
    observed = along[np.arange(len(classes)), classes].sum(axis=0)

    def loss(log_slopes: np.ndarray) -> tuple[float, np.ndarray]:
        slopes, shift = np.exp(log_slopes), log_slopes - np.log(prior)
        pull = _PRIOR_STRENGTH * (shift - common_freedom * shift.mean())
        odds = np.exp(np.einsum("rap,p->ra", along, slopes).clip(-300, 300))
        totals = odds.sum(axis=1, keepdims=True)
        expected = np.einsum("ra,rap->p", odds / totals, along)
        value = np.log(totals).sum() - observed @ slopes + pull @ shift
        gradient = (expected - observed) * slopes + 2 * pull
        return value / (len(classes) + 1), gradient / (len(classes) + 1)

    bounds = [np.log(_SLOPE_RANGE)] * len(prior)
    return np.exp(minimize(loss, np.log(prior), jac=True, bounds=bounds, tol=1e-6).x)


def calibration_error(confidence: np.ndarray, correct: np.ndarray, bins: int = 15) -> float:
    """The mean gap between confidence and accuracy, over equally wide bins of confidence."""
    place = np.minimum((confidence * bins).astype(int), bins - 1)
    return float(np.abs(np.bincount(place, confidence - correct)).sum() / len(confidence))
