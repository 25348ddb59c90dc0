"""A project's status in sentences and formatted tables, for the terminal and the report."""

import pandas as pd

from activedac.dialogue import NO_ACT
from activedac.project.progress import describe_estimate
from activedac.project.quality.advice import describe_open_work
from activedac.project.quality.sample import SMALLEST_SAMPLE
from activedac.project.quality.status import Status
from activedac.wording import counted, listed

UNKNOWN = "–"
SOURCES_NOTE = (
    f"A source's accuracy needs {SMALLEST_SAMPLE} random items. People are asked about the "
    "guesses that are likeliest to be wrong, so their agreement understates a source."
)
_MOST_PAIRS = 10
_WEAK_RECALL = 0.5


def percent(share: float, digits: int = 0) -> str:
    return UNKNOWN if pd.isna(share) else f"{share:.{digits}%}"


def summary(status: Status) -> list[str]:
    """Progress, accuracy, the stopping advice and any flagged annotator, a line each."""
    snapshot = status.snapshot
    total = counted(int(snapshot.applies.sum()), "utterance")
    lines = [f"{len(snapshot.labelled):,} of {total} labelled, {snapshot.skipped:,} skipped."]
    if open_work := describe_open_work(snapshot.disputed, snapshot.second_opinions):
        lines[0] += f" The team has {open_work}."
    if found := snapshot.estimate:
        whole = " Only a set that is wholly right counts." * snapshot.dimension.several
        lines.append(describe_estimate(found) + whole)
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
    distance = " with the MASI distance" * status.snapshot.dimension.several
    return (
        f"Krippendorff's alpha{distance} is {status.alpha:.2f}, on {shared} with two or more "
        "answers. "
        "From 0.8 it is usually accepted as reliable, and from 0.667 for tentative conclusions."
    )


def shares_sentence(status: Status) -> str:
    """What the shares and their intervals rest on, and what would narrow the intervals."""
    snapshot, drawn = status.snapshot, counted(status.sampled_rows, "utterance")
    if len(snapshot.labelled) == snapshot.applies.sum():
        return "Every utterance has a label, so the shares are exact counts."
    if not status.has_sample:
        return (
            f"The shares are the model's guess, since people have answered {drawn} drawn at "
            f"random. Intervals need at least {SMALLEST_SAMPLE}: label on with `audit` above 0."
        )
    text = (
        f"The intervals rest on {drawn} drawn at random. Four times as many would halve them: "
        "label on, or raise `audit`."
    )
    is_open = snapshot.applies & (snapshot.labels == NO_ACT)
    if unreached := int((snapshot.sample.chance[is_open] == 0).sum()):
        text += f" No draw has yet reached {counted(unreached, 'added utterance')}."
    if snapshot.skipped:
        text += " A skipped utterance could have any act, which raises every upper end."
    return text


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


def act_agreement_table(status: Status) -> pd.DataFrame:
    acts = status.agreement_by_act
    columns = {
        "Act": acts.index,
        "Given to": acts["rows"].map("{:,}".format),
        "Alpha": acts["alpha"].map("{:.2f}".format),
    }
    return pd.DataFrame(columns)


def sources_table(status: Status) -> pd.DataFrame:
    lines = [
        {
            "Source": source.Index,
            "Guessed": f"{source.guessed:,}",
            "Accuracy": percent(source.accuracy),
            "95% interval": f"{percent(source.low)} to {percent(source.high)}",
            "Random items": f"{source.judged:,}",
            "People agreed": f"{source.agreed:,} of {source.answered:,}",
        }
        for source in status.sources.itertuples()
    ]
    return pd.DataFrame(lines).replace(f"{UNKNOWN} to {UNKNOWN}", UNKNOWN)


def source_confusions_table(status: Status) -> pd.DataFrame:
    pairs = status.source_confusions.groupby("source").head(_MOST_PAIRS // 2)
    pairs = pairs.sort_values("source", kind="stable").astype(str)
    return pairs.set_axis(["Source", "Guessed", "People gave", "Utterances"], axis=1)


def rules_table(status: Status) -> pd.DataFrame:
    lines = [
        {
            "Act": rule.act,
            "Pattern": rule.pattern,
            "Speaker": rule.speaker,
            "Matches": f"{rule.matches:,}",
            "People agreed": f"{rule.agreed:,} of {rule.answered:,}",
        }
        for rule in status.rules.itertuples()
    ]
    return pd.DataFrame(lines)


def counts_table(status: Status) -> pd.DataFrame:
    """Each act's labels and estimated share, the commonest first."""
    acts = status.shares.reindex(status.counts.index).assign(labels=status.counts)
    acts = acts.sort_values(["share", "labels"], ascending=False, kind="stable")
    table = pd.DataFrame({"Act": acts.index, "Labels": acts["labels"].map("{:,}".format)})
    if not status.shares.empty:
        table["Share"] = acts["share"].map("{:.1%}".format)
        table["95% interval"] = [f"{act.low:.1%} to {act.high:.1%}" for act in acts.itertuples()]
    return table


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
