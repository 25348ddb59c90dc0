"""Each loss of a batch, on the scale of a sum over its rows, with its gradient."""

import numpy as np

_EPSILON = 1e-3


def cross_entropy(outputs: np.ndarray, classes: np.ndarray) -> tuple[float, np.ndarray]:
    """The negative log-likelihood of `classes` under the softmax of `outputs`."""
    shifted = outputs - outputs.max(axis=1, keepdims=True)
    gradient = np.exp(shifted)
    totals = gradient.sum(axis=1, keepdims=True)
    gradient /= totals
    true = np.arange(len(classes)), classes
    gradient[true] -= 1
    return float(np.log(totals).sum() - shifted[true].sum()), gradient


def concordance_loss(outputs: np.ndarray, ratings: np.ndarray) -> tuple[float, np.ndarray]:
    """One minus Lin's concordance correlation (CCC), for each row."""
    guesses, count = outputs[:, 0], len(ratings)
    gap = guesses.mean() - ratings.mean()
    guesses, ratings = guesses - guesses.mean(), ratings - ratings.mean()
    spread = (guesses @ guesses + ratings @ ratings) / count + gap**2 + _EPSILON
    concordance = 2 * (guesses @ ratings) / count / spread
    gradient = 2 * (concordance * (guesses + gap) - ratings) / spread
    return float(count * (1 - concordance)), gradient[:, None]
