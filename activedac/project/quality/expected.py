"""Counts that the model expects: which act follows which, and which acts it confuses."""

import numpy as np
import pandas as pd

from activedac.dialogue import NO_ACT
from activedac.project.quality.predictions import Predictions

_TINY = 1e-9


def transition_counts(predictions: Predictions) -> pd.DataFrame:
    """The expected number of times that each act (row) is followed by each act (column).

    Multiplying two neighbours' probabilities treats them as independent, which weakens every
    link. So with one act a row, a second pass favours the pairs found more often than chance.
    """
    snapshot, rows = predictions.snapshot, np.flatnonzero(predictions.snapshot.applies)
    dialogue = snapshot.utterances.dialogue[rows]
    pairs = np.array([rows[:-1], rows[1:]])[:, dialogue[:-1] == dialogue[1:]]
    counts = _pair_counts(predictions, pairs)
    if not snapshot.dimension.several:
        by_chance = np.outer(counts.sum(axis=1), counts.sum(axis=0)) / max(pairs.shape[1], 1)
        counts = _pair_counts(predictions, pairs, (counts + _TINY) / (by_chance + _TINY))
    return pd.DataFrame(counts, predictions.acts, predictions.acts)


def _pair_counts(
    predictions: Predictions, pairs: np.ndarray, weights: np.ndarray | None = None
) -> np.ndarray:
    """Sum the probability of each pair of acts over pairs of rows, weighted if need be."""
    counts = np.zeros((len(predictions.acts),) * 2)
    for (_, first), (_, second) in zip(*map(predictions.in_chunks, pairs), strict=True):
        if weights is not None:
            first = first / (first @ weights * second).sum(axis=1, keepdims=True)
        counts += first.T @ second
    return counts if weights is None else counts * weights


def recall_table(predictions: Predictions) -> pd.DataFrame:
    """Each act's expected `recall` and `precision`, and the act that it is most `taken_for`.

    Labelled rows alone would understate the model, because a strategy chose them for being hard.
    So they stand only for themselves, and the probabilities stand for the other rows.
    """
    snapshot, acts = predictions.snapshot, predictions.acts
    found, present, given = np.zeros((3, len(acts)))
    instead = np.zeros((len(acts), len(acts)))

    def count(answers: np.ndarray, truth: np.ndarray, weight: float = 1) -> None:
        marks = predictions.marks(answers)
        found[:] += weight * (truth * marks).sum(axis=0)
        present[:] += weight * truth.sum(axis=0)
        given[:] += weight * marks.sum(axis=0)
        wrongly_given = marks * (1 - truth * snapshot.dimension.several)
        instead[:] += weight * (truth * ~marks).T @ wrongly_given

    truth = predictions.marks(snapshot.labels[predictions.held_out_rows]).astype(float)
    count(predictions.held_out_answers, truth, len(snapshot.labelled) / len(truth))
    unlabelled = np.flatnonzero(snapshot.applies & (snapshot.labels == NO_ACT))
    for answers, probabilities in predictions.in_chunks(unlabelled):
        count(answers, probabilities)
    hits, taken_for = pd.Series(found, acts), np.take(acts, instead.argmax(axis=1))
    columns = {
        "recall": hits / present,
        "precision": hits / given,
        "taken_for": np.where(instead.max(axis=1) >= 0.5, taken_for, ""),
    }
    return pd.DataFrame(columns).sort_values("recall", kind="stable")
