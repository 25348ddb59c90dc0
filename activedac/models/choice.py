"""From scores to a decision: the one best act, or every act that passes its threshold."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import expit, logit, logsumexp, softmax

from activedac.models.calibration import LOGITS_PER_SCORE
from activedac.scheme import join_acts
from activedac.svm import best_classes, margins

# With a softer minimum, long utterances that are vaguely near many thresholds crowd out the rest.
_SHARPNESS = 30


class OneAct:
    """Each row has exactly one act. A decision is the position of that act."""

    several = False

    def decide(self, scores: np.ndarray) -> np.ndarray:
        """The decision for each row of scores."""
        return best_classes(scores)

    def margins(self, scores: np.ndarray) -> np.ndarray:
        """How far each row is from another decision."""
        return margins(scores)

    def answers(self, decisions: np.ndarray, acts: Sequence[str]) -> np.ndarray:
        """The decisions as they are written in a cell."""
        return np.array(acts, dtype=object)[decisions]

    def confidence(self, probabilities: np.ndarray, decisions: np.ndarray) -> np.ndarray:
        """The chance that each decision is right."""
        return probabilities[np.arange(len(decisions)), decisions]

    @staticmethod
    def link(logits: np.ndarray) -> np.ndarray:
        """Probabilities from log-odds."""
        return softmax(logits, axis=1)

    @staticmethod
    def loss(logits: np.ndarray, targets: np.ndarray) -> float:
        """The negative log likelihood of `targets`, which are 0 or 1, rows by acts."""
        return float(logsumexp(logits, axis=1).sum() - logits[targets].sum())


@dataclass(frozen=True, eq=False)
class SeveralActs:
    """Each row has any number of acts. A decision marks them. The methods are `OneAct`'s.

    Attributes
    ----------
    thresholds : ndarray
        The score above which each act is given.
    shares : ndarray
        The share of rows that have each act. A doubt about a rare act counts for more.
    allows_none : bool
        Otherwise a row on which no act passes gets the one that comes closest.
    """

    thresholds: np.ndarray
    shares: np.ndarray
    allows_none: bool
    several = True

    @classmethod
    def learn(cls, scores: np.ndarray, allows_none: bool) -> SeveralActs:
        """Set the thresholds from the calibrated scores of typical rows.

        F1 is highest at a probability of half that F1 (Lipton et al. 2014). Each threshold lies
        midway between the best for the act's own F1, and the best for all acts together.
        """
        chances = expit(LOGITS_PER_SCORE * scores.astype(float))
        own, common = _half_f1(chances), _half_f1(chances.reshape(-1, 1))
        thresholds = logit((own + common).clip(1e-6) / 2) / LOGITS_PER_SCORE
        shares = (chances.sum(axis=0) + 1) / (len(chances) + 1)
        return cls(thresholds.astype(np.float32), shares.astype(np.float32), allows_none)

    def decide(self, scores: np.ndarray) -> np.ndarray:
        given = scores > self.thresholds
        if not self.allows_none and scores.size:
            given[np.arange(len(scores)), best_classes(scores - self.thresholds)] = True
        return given

    def margins(self, scores: np.ndarray) -> np.ndarray:
        """A soft minimum of the distances to the thresholds, so several close calls add up."""
        closeness = np.exp(-_SHARPNESS * np.abs(scores - self.thresholds).clip(max=2))
        rarity = 1 / self.shares
        return -np.log(closeness @ (rarity / rarity.mean()) + 1e-30) / _SHARPNESS

    @staticmethod
    def answers(decisions: np.ndarray, acts: Sequence[str]) -> np.ndarray:
        names, (sets, places) = np.array(acts), np.unique(decisions, axis=0, return_inverse=True)
        return np.array([join_acts(names[given].tolist()) for given in sets], object)[places]

    def confidence(self, probabilities: np.ndarray, decisions: np.ndarray) -> np.ndarray:
        """The chance that the whole set is right, if the acts are independent."""
        chance = np.where(decisions, probabilities, 1 - probabilities).prod(axis=1)
        if self.allows_none:
            return chance
        return np.minimum(chance / (1 - (1 - probabilities).prod(axis=1)).clip(1e-9), 1)

    link = staticmethod(expit)

    @staticmethod
    def loss(logits: np.ndarray, targets: np.ndarray) -> float:
        return float(np.logaddexp(0, logits).sum() - logits[targets].sum())


Choice = OneAct | SeveralActs


def are_equal(first: np.ndarray, second: np.ndarray) -> np.ndarray:
    """Whether each row has the same decision in both: the same act, or the same set."""
    return first == second if first.ndim == 1 else (first == second).all(axis=1)


def _half_f1(chances: np.ndarray) -> np.ndarray:
    """Half of the highest F1 that each column's probabilities lead one to expect."""
    hits = np.cumsum(-np.sort(-chances, axis=0), axis=0)
    given = np.arange(1, len(chances) + 1)[:, None]
    return (hits / (given + chances.sum(axis=0))).max(axis=0, initial=0)
