"""Counts that the model expects: which act follows which, and which acts it confuses."""

import numpy as np
import pandas as pd

from activedac.project.quality.predictions import Predictions

_TINY = 1e-9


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
