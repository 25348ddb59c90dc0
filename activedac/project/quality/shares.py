"""What the whole corpus holds: each act's share, and which act follows which."""

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from activedac.project.quality.predictions import Predictions

_Z = 1.96
_TINY = 1e-9
# The variance of the error in an act's log-odds before any label is seen.
_PRIOR_VARIANCE = 2.0
# The labelled rows are the hard ones, so some error carries over to the others unseen, however
# many labels there are. It was chosen so that about 95% of the intervals hold the true share.
_SELECTION_VARIANCE = 0.35**2


def act_shares(predictions: Predictions, rows: np.ndarray) -> pd.DataFrame:
    """Each act's `share` of these rows, with the `low` and `high` ends of a 95% interval.

    Labels are counted, and the probabilities of the other rows are summed. Counting the best
    guesses instead would hide every act that is seldom the likeliest.
    """
    classes = predictions.classes[rows]
    labelled = np.bincount(classes[classes >= 0], minlength=len(predictions.acts))
    scored = np.isin(predictions.held_out_rows, rows)
    held_out = predictions.rescaled(predictions.held_out_rows[scored], predictions.held_out[scored])
    expected = _expected_counts(predictions, rows[classes < 0], held_out)
    return pd.DataFrame(
        (labelled + expected).T / len(rows), predictions.acts, ["share", "low", "high"]
    )


def _expected_counts(
    predictions: Predictions, rows: np.ndarray, held_out: np.ndarray
) -> np.ndarray:
    """How many of the unlabelled `rows` have each act: the estimate, and its interval's ends."""
    total, variance = np.zeros((2, len(predictions.acts)))
    if not len(rows):
        return np.array([total] * 3)
    for _, probabilities in predictions.in_chunks(rows):
        total += probabilities.sum(axis=0)
        variance += _binomial_variance(probabilities)
    # An error in an act's log-odds moves its total by `variance` times as much. The labels bound
    # that error, as they would an intercept in logistic regression.
    information = _binomial_variance(held_out) + 1 / _PRIOR_VARIANCE
    error = np.sqrt(variance + variance**2 * (1 / information + _SELECTION_VARIANCE))
    # Half a row keeps the log-odds finite. On that scale, the interval stays within 0 to 1.
    share = (total + 0.5) / (len(rows) + 1)
    spread = _Z * error / (len(rows) * share * (1 - share))
    low, high = len(rows) * expit([logit(share) - spread, logit(share) + spread])
    return np.array([total, np.where(low < 1, 0, low).clip(max=total), high.clip(min=total)])


def _binomial_variance(probabilities: np.ndarray) -> np.ndarray:
    return (probabilities * (1 - probabilities)).sum(axis=0)


def transition_counts(predictions: Predictions, dialogue: np.ndarray) -> pd.DataFrame:
    """The expected number of times that each act (row) is followed by each act (column).

    Multiplying two neighbours' probabilities treats them as independent, which weakens every
    link. So a second pass favours the pairs that the first found more often than chance.
    """
    firsts = np.flatnonzero(dialogue[:-1] == dialogue[1:])
    counts = _pair_counts(predictions, firsts, np.ones((len(predictions.acts),) * 2))
    by_chance = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / max(len(firsts), 1)
    counts = _pair_counts(predictions, firsts, (counts + _TINY) / (by_chance + _TINY))
    return pd.DataFrame(counts, predictions.acts, predictions.acts)


def _pair_counts(predictions: Predictions, firsts: np.ndarray, weights: np.ndarray) -> np.ndarray:
    """Sum the weighted probability of each pair of acts, over `firsts` and the rows after."""
    counts = np.zeros_like(weights)
    pairs = zip(predictions.in_chunks(firsts), predictions.in_chunks(firsts + 1), strict=True)
    for (_, first), (_, second) in pairs:
        totals = (first @ weights * second).sum(axis=1, keepdims=True)
        counts += (first / totals).T @ second
    return counts * weights


def model_confusions(predictions: Predictions) -> pd.DataFrame:
    """The expected number of rows of each act (row) that the model takes for each act (column).

    Labelled rows alone would understate the model, because a strategy chose them for being hard.
    So they stand only for themselves, and the probabilities stand for the other rows.
    """
    counts = np.zeros((len(predictions.acts),) * 2)
    if scored := len(predictions.held_out):
        weight = np.count_nonzero(predictions.classes >= 0) / scored
        guesses = predictions.held_out.argmax(axis=1)
        np.add.at(counts, (predictions.held_out_classes, guesses), weight)
    for guesses, probabilities in predictions.in_chunks(np.flatnonzero(predictions.classes < 0)):
        np.add.at(counts.T, guesses, probabilities)
    return pd.DataFrame(counts, predictions.acts, predictions.acts)
