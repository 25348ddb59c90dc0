"""Which labels a reviewer should look at first."""

import numpy as np
import pandas as pd

from activedac.dialogue import NO_ACT
from activedac.project.quality.predictions import Predictions
from activedac.project.quality.snapshot import Snapshot

DISPUTED, DOUBTFUL = "disputed", "doubtful"
# The odds that an answer is a mistake, before the model has seen it.
_MISTAKE_ODDS = 0.1


def review_order(snapshot: Snapshot) -> pd.DataFrame:
    """The labelled rows that no reviewer has decided: the disputed, then the most doubted.

    Returns
    -------
    DataFrame
        `row`; `reason`, which is `DISPUTED` or `DOUBTFUL`; `suggestion`, the answer of a
        model that did not learn from the row; and `doubt`, from 0 to 1. Without such a model,
        the suggestion is empty and the doubt is 0.
    """
    table = pd.DataFrame({"suggestion": NO_ACT, "doubt": 0.0}, pd.Index(snapshot.labelled))
    votes = snapshot.votes
    if predictions := Predictions.fit(snapshot):
        rows = predictions.held_out_rows
        agreeing = votes.loc[votes["act"] == snapshot.labels[votes["row"]], "row"]
        support = np.bincount(agreeing, minlength=len(snapshot.labels))[rows]
        table.loc[rows, "doubt"] = _doubt(predictions, support.clip(min=1))
        table.loc[rows, "suggestion"] = predictions.held_out_answers
    different = votes.groupby("row")["act"].nunique()
    table["is_disputed"] = different.reindex(table.index) > 1
    table["reason"] = np.where(table["is_disputed"], DISPUTED, DOUBTFUL)
    table = table[~table.index.isin(snapshot.reviewed)].reset_index(names="row")
    table = table.sort_values(["is_disputed", "doubt"], ascending=False, ignore_index=True)
    return table[["row", "reason", "suggestion", "doubt"]]


def _doubt(predictions: Predictions, support: np.ndarray) -> np.ndarray:
    """The chance, by Bayes' rule, that a label which `support` people gave is a mistake."""
    snapshot, chances = predictions.snapshot, predictions.held_out
    labels = snapshot.labels[predictions.held_out_rows]
    shares = pd.Series(snapshot.labels[snapshot.labelled]).value_counts(normalize=True)
    # Half of all mistakes are taken to hit any answer alike, and half to favour the common ones.
    mistaken = (_MISTAKE_ODDS * (1 / len(shares) + shares[labels].to_numpy()) / 2) ** support
    absent = 1 - chances * snapshot.dimension.several
    chance = np.where(predictions.marks(labels), chances, absent).prod(axis=1)
    return mistaken / (mistaken + chance + 1e-12)
