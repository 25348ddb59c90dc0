"""A project's status in sentences and formatted tables, for the terminal and the report."""

import pandas as pd

from activedac.project.progress import describe_estimate
from activedac.project.quality.status import Status
from activedac.wording import counted, listed

UNKNOWN = "–"
_MOST_PAIRS = 10
_WEAK_RECALL = 0.5


def percent(share: float, digits: int = 0) -> str:
    return UNKNOWN if pd.isna(share) else f"{share:.{digits}%}"


def summary(status: Status) -> list[str]:
    """Progress, accuracy, the stopping advice and any flagged annotator, a line each."""
    snapshot = status.snapshot
    total = counted(len(snapshot.labels), "utterance")
    lines = [f"{len(snapshot.labelled):,} of {total} labelled, {snapshot.skipped:,} skipped."]
    if found := snapshot.estimate:
        lines.append(describe_estimate(found))
    lines.append(snapshot.advice.text)
    if flagged := status.annotators.query("flagged").index.tolist():
        lines.append(
            f"Check the answers of {listed(flagged)}: they agree with other people, or with the "
            "model, far less than the rest of the team's do."
        )
    return lines


def agreement_sentence(status: Status) -> str:
    if status.alpha is None:
        return "Agreement is unknown: no utterance has been labelled by two people."
    shared = counted(status.shared_rows, "utterance")
    return f"Krippendorff's alpha is {status.alpha:.2f}, on {shared} with two or more answers."


def annotators_table(status: Status) -> pd.DataFrame:
    people = status.annotators
    columns = {
        "Annotator": people.index,
        "Answers": people["answers"].map("{:,}".format),
        "Skipped": people["skipped"].map("{:,}".format),
        "Seconds each": people["seconds"].map("{:.1f}".format, na_action="ignore"),
        "Shared": people["shared"].map("{:,}".format),
        "Agrees with others": people["agreement"].map(percent, na_action="ignore"),
        "Agrees with model": people["model_agreement"].map(percent, na_action="ignore"),
        "Flag": people["flagged"].map({True: "check"}),
    }
    return pd.DataFrame(columns, dtype=object).dropna(axis=1, how="all").fillna(UNKNOWN)


def confusions_table(status: Status) -> pd.DataFrame:
    pairs = status.confusions.head(_MOST_PAIRS)
    columns = {
        "Act": pairs["act"],
        "Confused with": pairs["other_act"],
        "Utterances": pairs["rows"].map("{:,}".format),
        "Of those given either": pairs["share"].map(percent),
    }
    return pd.DataFrame(columns)


def counts_table(status: Status) -> pd.DataFrame:
    counts = status.counts.sort_values(ascending=False, kind="stable")
    return pd.DataFrame({"Act": counts.index, "Labels": counts.map("{:,}".format)})


def roles_table(status: Status) -> pd.DataFrame:
    """Each act's share of each role's utterances, the commonest act first."""
    acts = status.shares["share"].sort_values(ascending=False, kind="stable").index
    cells = [
        [f"{share:.1%} ({low:.1%} to {high:.1%})" for share, low, high in shares.loc[acts].values]
        for shares in status.shares_by_role.values()
    ]
    return pd.DataFrame(zip(acts, *cells, strict=True), columns=["Act", *status.shares_by_role])


def recall_table(status: Status) -> pd.DataFrame:
    recall = status.recall
    columns = {
        "Act": recall.index,
        "Most often taken for": recall["taken_for"],
        "Recall": recall["recall"].map(percent),
        "Precision": recall["precision"].map(percent),
        "Labels": status.counts[recall.index].map("{:,}".format),
    }
    return pd.DataFrame(columns)


def weak_acts_sentence(status: Status) -> str:
    weak = status.recall.index[status.recall["recall"] < _WEAK_RECALL]
    if weak.empty:
        return "The model finds at least half of the utterances of every act that has a label."
    return (
        f"The model misses more than half of the utterances of {counted(len(weak), 'act')}, "
        f"which make up about {status.shares.loc[weak, 'share'].sum():.0%} of the corpus."
    )
