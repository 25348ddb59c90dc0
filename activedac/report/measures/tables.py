"""The sentences and tables of the measures report."""

from typing import Any

import numpy as np
import pandas as pd

from activedac.project.measures.results import Measures
from activedac.project.quality.sample import SMALLEST_SAMPLE
from activedac.project.quality.shares import MODEL
from activedac.project.quality.status import Status
from activedac.report.tables import p_value, percent
from activedac.studies.statistics import SIGNIFICANT
from activedac.version import __version__
from activedac.wording import counted

HERE, GENERAL = "These transcripts", "In general"
INTERVALS = (
    f"Intervals are at 95%. “{HERE}” allows for labelling only a sample. “{GENERAL}” also allows "
    "for the variation between dialogues: use it for a claim about other dialogues like these."
)
MARK = f"* Mostly the model's figure, since fewer than {SMALLEST_SAMPLE} utterances were drawn."
MOST_LINES = 400


def act_names(table: pd.DataFrame, measures: Measures) -> pd.Series:
    """Each line's act, with its dimension if there are several."""
    return table["dimension"] + ": " + table["act"] if len(measures.snapshots) > 1 else table["act"]


def summary(measures: Measures, width: float) -> list[str]:
    """What the figures rest on, what they show, and what would make them surer."""
    first, contrasts, columns = (
        measures.snapshots[0],
        measures.contrasts,
        [*measures.grouping.names],
    )
    lines = [
        f"{_answered(measures):,} of {counted(len(first.labels), 'utterance')} are labelled, and "
        f"{first.sample.is_drawn.sum():,} were drawn at random."
    ]
    if len(contrasts):
        here, general = (contrasts[["p", "general_p"]] < SIGNIFICANT).sum()
        lines.append(
            f"Allowing for many tests, p is below {SIGNIFICANT} for {here:,} of "
            f"{counted(len(contrasts), 'difference')} in these transcripts, "
            f"and for {general:,} in general."
        )
    elif measures.compares:
        lines.append("Nothing is compared: no two groups share a dimension and the other columns.")
    weak = measures.shares[measures.shares["basis"] == MODEL]
    if len(weak):
        count = len(weak.drop_duplicates(columns)) if columns else 1
        lines.append(
            f"In {count:,} of {counted(len(measures.grouping), 'group')}, fewer than "
            f"{SMALLEST_SAMPLE} utterances were drawn. Their figures (*) are mostly the model's."
        )
    if first.skipped:
        lines.append("A skipped utterance could have any act, which widens the intervals.")
    if needed := measures.answers_needed(width):
        even = "".join(f" `audit_by={name}`" for name in columns)
        lines.append(
            f"For intervals {100 * width:g} points wide, give about "
            f"{counted(needed, 'more answer')} with `audit=1`{even}."
        )
    return lines


def method(measures: Measures) -> str:
    """A paragraph for a paper."""
    first, accuracy, quality = measures.snapshots[0], measures.accuracy(), []
    for one in measures.snapshots:
        status, about = Status(one), f" for {one.dimension.name}" * (len(measures.snapshots) > 1)
        if status.alpha is None:
            quality.append(f"Agreement{about} was not measured.")
        else:
            shared = counted(status.shared_rows, "utterance")
            quality.append(f"Krippendorff's alpha{about} was {status.alpha:.2f}, on {shared}.")
        if (right := accuracy.get(one.dimension.name)) is not None:
            quality.append(f"Held-out accuracy{about} on the random sample was {right:.0%}.")
    guesses = " and from automatic guesses" * any(one.guesses for one in measures.snapshots)
    return (
        f"Of {counted(len(first.labels), 'utterance')}, {_answered(measures):,} were labelled, and "
        f"{first.sample.is_drawn.sum():,} were drawn at random with known probabilities. A linear "
        f"classifier (activedac {__version__}) learned from the labels{guesses}. "
        f"{' '.join(quality)} Shares were estimated by summing its cross-fitted probabilities "
        "and correcting them by its weighted errors on the random sample (Särndal et al. 1992; "
        "Angelopoulos et al. 2023; Zrnic and Candès 2024). Intervals for these transcripts are "
        "Jeffreys intervals at the effective sample size, combined for differences and ratios as "
        "in Zou and Donner (2008). Intervals in general add the variance between dialogues. "
        "P values were adjusted by Holm's (1979) method; intervals were not."
    )


def shares_table(measures: Measures) -> pd.DataFrame:
    table = measures.shares.head(MOST_LINES)
    share = table["share"].map(percent) + np.where(table["basis"] == MODEL, "*", "")
    cells = {"Act": act_names(table, measures), "Share (%)": share, **_intervals(table)}
    return _with_groups(table, measures, cells | {"Count": table["count"].map("{:,.0f}".format)})


def clearest(measures: Measures, count: int) -> pd.DataFrame:
    """The differences with the lowest p, and among equal ones the largest."""
    order = np.lexsort([-measures.contrasts["difference"].abs(), measures.contrasts["p"]])
    return measures.contrasts.iloc[order[:count]]


def contrasts_table(measures: Measures) -> pd.DataFrame:
    table = clearest(measures, MOST_LINES)
    cells, ends = {"Act": act_names(table, measures)}, _intervals(table)
    cells |= {"Groups": table["first"] + " − " + table["second"]}
    cells |= {"Difference (points)": [percent(value, sign="+") for value in table["difference"]]}
    cells |= {HERE: ends[HERE], "p": table["p"].map(p_value)}
    cells |= {GENERAL: ends[GENERAL], "p in general": table["general_p"].map(p_value)}
    return _with_groups(table, measures, cells)


def ratios_table(measures: Measures) -> pd.DataFrame:
    table = measures.ratios.head(MOST_LINES)
    values = zip(table["value"], table["basis"], strict=True)
    shown = [
        "" if np.isnan(value) else f"{value:.2f}{'*' * (basis == MODEL)}" for value, basis in values
    ]
    cells = {"Ratio": table["ratio"], "Value": shown, **_intervals(table, 1, 2)}
    return _with_groups(table, measures, cells)


def dialogues_table(measures: Measures, most_acts: int) -> pd.DataFrame:
    """Shares in percent, with a line for each dialogue and a column for each common act."""
    table, acts = measures.dialogues, commonest(measures, most_acts)
    shown = table["dialogue"].unique()[:MOST_LINES]
    table = table.assign(act=act_names(table, measures))
    table = table[table["dialogue"].isin(shown) & table["act"].isin(acts)]
    cells = table["share"].map(percent) + np.where(table["basis"] == MODEL, "*", "")
    wide = table.assign(cell=cells).pivot(index="dialogue", columns="act", values="cell")
    wide = wide.reindex(shown, columns=acts).fillna("")
    return wide.reset_index(names="Dialogue", allow_duplicates=True)


def commonest(measures: Measures, count: int) -> list[str]:
    """The names of the commonest acts."""
    return list(act_names(measures.overall.nlargest(count, "count"), measures))


def _answered(measures: Measures) -> int:
    return len(np.unique(np.concatenate([one.labelled for one in measures.snapshots])))


def _intervals(table: pd.DataFrame, scale: int = 100, digits: int = 1) -> dict[str, list[str]]:
    return {
        title: [
            "" if np.isnan(low + high) else f"{low:.{digits}f} to {high:.{digits}f}"
            for low, high in scale * table[[f"{kind}low", f"{kind}high"]].to_numpy(float)
        ]
        for title, kind in ((HERE, ""), (GENERAL, "general_"))
    }


def _with_groups(table: pd.DataFrame, measures: Measures, cells: dict[str, Any]) -> pd.DataFrame:
    groups = table[table.columns.intersection(measures.grouping.names.columns)]
    return pd.concat([groups, pd.DataFrame(cells, table.index)], axis=1)
