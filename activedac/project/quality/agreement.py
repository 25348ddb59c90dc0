"""How well people agree on the rows that several of them answered.

`votes` has a line for each answer that a person gave: `row`, `annotator` and `act`.
"""

from collections import Counter
from itertools import combinations, product

import pandas as pd
lazy from nltk.metrics import binary_distance, masi_distance
lazy from nltk.metrics.agreement import AnnotationTask

from activedac.scheme import NONE, Dimension, split_acts


def answer_pairs(votes: pd.DataFrame) -> pd.DataFrame:
    """Every answer beside each other person's to the same row: `other` and `other_act`."""
    own = votes[["row", "annotator", "act"]]
    pairs = own.merge(own.rename(columns={"annotator": "other", "act": "other_act"}), on="row")
    return pairs[pairs["annotator"] != pairs["other"]]


def _shared(votes: pd.DataFrame) -> pd.DataFrame:
    return votes[votes.duplicated("row", keep=False)]


def krippendorff_alpha(votes: pd.DataFrame, several: bool = False) -> float | None:
    """Alpha over the rows with two or more answers, or None if there is no such row.

    It is nominal or, for sets of acts, uses the MASI distance (Passonneau 2006).
    """
    if (shared := _shared(votes)).empty:
        return None
    labels = shared["act"].tolist()
    if several:  # MASI is undefined for two empty sets.
        labels = [frozenset(split_acts(answer) or [NONE]) for answer in labels]
    triples = zip(shared["annotator"], shared["row"], labels, strict=True)
    return float(AnnotationTask(triples, masi_distance if several else binary_distance).alpha())


def agreement_by_act(votes: pd.DataFrame, dimension: Dimension) -> pd.DataFrame:
    """For each act: the shared `rows` that anyone gave it, and the `alpha` of giving it or not."""
    shared, lines = _shared(votes), []
    sets = list(map(dimension.acts_in, shared["act"]))
    for act in sorted({act for acts in sets for act in acts}):
        has_it = [act in acts for acts in sets]
        alpha = krippendorff_alpha(shared.assign(act=has_it))
        lines.append((act, shared["row"][has_it].nunique(), alpha))
    table = pd.DataFrame(lines, columns=["act", "rows", "alpha"]).set_index("act")
    return table.sort_values("alpha", kind="stable")


def confused_pairs(votes: pd.DataFrame, dimension: Dimension) -> pd.DataFrame:
    """The pairs of acts of which one person gave one and another the other, the commonest first.

    `rows` counts those rows. `share` is their share of the rows with several answers that
    anyone gave either act.
    """
    confused, rows_of = Counter[tuple[str, ...]](), dict[str, set[object]]()
    for row, answers in _shared(votes).groupby("row")["act"]:
        sets = [set(dimension.acts_in(answer)) for answer in set(answers)]
        pairs = (pair for a, b in combinations(sets, 2) for pair in product(a - b, b - a))
        confused.update({tuple(sorted(pair)) for pair in pairs})
        for act in set().union(*sets):
            rows_of.setdefault(act, set()).add(row)
    lines = [(a, b, n, n / len(rows_of[a] | rows_of[b])) for (a, b), n in sorted(confused.items())]
    table = pd.DataFrame(lines, columns=["act", "other_act", "rows", "share"])
    return table.sort_values(["rows", "share"], ascending=False, ignore_index=True)
