"""How well people agree on the rows that several of them answered.

`votes` has a line for each act that a person gave: `row`, `annotator` and `act`.
"""

import pandas as pd
lazy from nltk.metrics.agreement import AnnotationTask


def answer_pairs(votes: pd.DataFrame) -> pd.DataFrame:
    """Every answer beside each other person's to the same row: `other` and `other_act`."""
    own = votes[["row", "annotator", "act"]]
    pairs = own.merge(own.rename(columns={"annotator": "other", "act": "other_act"}), on="row")
    return pairs[pairs["annotator"] != pairs["other"]]


def krippendorff_alpha(votes: pd.DataFrame) -> float | None:
    """Nominal alpha over the rows with two or more answers, or None if there is no such row."""
    shared = votes[votes.duplicated("row", keep=False)]
    if shared.empty:
        return None

    triples = zip(shared["annotator"], shared["row"], shared["act"], strict=True)
    return float(AnnotationTask(triples).alpha())


def confused_pairs(votes: pd.DataFrame) -> pd.DataFrame:
    """The pairs of acts that people gave to the same row, the commonest first.

    `rows` counts those rows. `share` is their share of the rows with several answers that
    anyone gave either act.
    """
    shared = votes.loc[votes.duplicated("row", keep=False), ["row", "act"]].drop_duplicates()
    pairs = shared.merge(shared.rename(columns={"act": "other_act"}), on="row")
    pairs = pairs[pairs["act"] < pairs["other_act"]]
    table = pairs.groupby(["act", "other_act"]).size().reset_index(name="rows")
    given = shared["act"].value_counts()
    either = given[table["act"]].to_numpy() + given[table["other_act"]].to_numpy() - table["rows"]
    table["share"] = table["rows"] / either
    return table.sort_values(["rows", "share"], ascending=False, ignore_index=True)
