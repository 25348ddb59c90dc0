"""A study's learning curves as formatted tables, for the terminal and the report alike."""

from typing import Any

import numpy as np
import pandas as pd

from activedac.report.acts import per_act_table, score_cell
from activedac.report.tables import count, p_value, percent
from activedac.studies import metrics
from activedac.studies.curves.budgets import ROUND_NUMBERS
from activedac.studies.curves.results import CurveResults
from activedac.studies.curves.series import Series

_MILESTONES = 3


def _milestones(results: CurveResults) -> list[int]:
    """A few round budgets along the curve, and the last."""
    budgets = results.budgets
    inside = [n for n in ROUND_NUMBERS if n in budgets[1:] and n < 0.8 * budgets[-1]]
    chosen = np.linspace(len(inside) // 3, len(inside) - 1, _MILESTONES).astype(int)
    return [*sorted({inside[place] for place in chosen if inside}), int(budgets[-1])]


def _scores_at(one: Series, labels: int, *names: str) -> str:
    """Blank where the series was not measured."""
    scores = (percent(one.at(np.array([labels]), name).mean()) for name in names)
    return " / ".join(scores) if labels in one.measured else ""


def budget_table(results: CurveResults) -> pd.DataFrame:
    """Accuracy / macro-F1 at a few numbers of labels, and with the whole pool."""
    budgets, rows = _milestones(results), []
    for one in results.series:
        whole = next(w for w in results.whole_pool if w.setting.items() <= one.setting.items())
        full = " / ".join(percent(whole.final(name).mean()) for name in ("accuracy", "macro_f1"))
        rows.append(
            [one.name, *(_scores_at(one, n, "accuracy", "macro_f1") for n in budgets), full]
        )
    return pd.DataFrame(rows, columns=["Labels", *(f"{n:,}" for n in budgets), "Whole pool"])


def labels_needed(results: CurveResults, row: Any) -> str:
    """The labels that a row of `statistics` needed to reach the target, with their interval."""
    if np.isnan(row.labels_needed) or len(results.settings["folds_run"]) == 1:
        return count(row.labels_needed)
    span = f"{count(row.labels_needed_low, 'never')} to {count(row.labels_needed_high, 'never')}"
    return f"{count(row.labels_needed)} ({span})"


def baseline_title(results: CurveResults) -> str:
    """What `baseline_table` compares with, and its target."""
    statistics = results.statistics
    baselines = statistics["baseline"].unique()
    against = (
        baselines[0]
        if len(baselines) == 1
        else f"{results.manifest['passive']} with the same other settings"
    )
    return f"Against {against}; the target is {percent(statistics['target'][0])}% accuracy"


def baseline_table(results: CurveResults) -> pd.DataFrame:
    """Each setting's mean accuracy along the curve, and what it gains over its baseline."""
    return pd.DataFrame(
        {
            "Setting": row.name,
            "Mean accuracy (%)": percent(row.shared_area, row.shared_area_interval, digits=2),
            "Gain": percent(row.area_gain, row.area_gain_interval, "+", 2),
            "p": p_value(row.area_p),
            f"Error cut at {results.budgets[-1]:,} (%)": percent(row.error_reduction),
            "Labels to target": labels_needed(results, row),
            "Labels saved": count(row.labels_saved, ""),
        }
        for row in results.statistics.itertuples()
    )


def main_table(results: CurveResults) -> tuple[pd.DataFrame, str]:
    """For a paper: accuracy at a few budgets and the gain over the baseline, with its note."""
    table = baseline_table(results)[
        ["Setting", "Mean accuracy (%)", "Gain", "p", "Labels to target"]
    ]
    for place, budget in enumerate(_milestones(results), 1):
        cells = [_scores_at(one, budget, "accuracy") for one in results.series]
        table.insert(place, f"{budget:,} labels", cells)
    note = (
        f"Accuracy (%) on {results.manifest['data']['name']}, over {results.describe_folds()}. "
        f"{method_note(results)} {baseline_title(results)}."
    )
    target = percent(results.statistics["target"][0])
    return table.rename(columns={"Labels to target": f"Labels to {target}%"}), note


def method_note(results: CurveResults) -> str:
    """What the columns of `baseline_table` mean."""
    return (
        f"Mean accuracy is taken along the curve from {results.budgets[0]:,} to "
        f"{results.budgets[-1]:,} labels, and gains in it are in points. ± is a 95% t interval, "
        "and a range of labels is a 95% bootstrap interval. p is from a paired t-test. Holm's "
        "correction for making several tests applies to p and to the intervals of gains."
    )


def leads_of_best(results: CurveResults) -> pd.DataFrame:
    """The rows of `pairs` in which the best setting is ahead."""
    return results.pairs[results.pairs["ahead"] == results.best.name]


def leads_table(results: CurveResults) -> pd.DataFrame:
    """The best setting against each one that differs from it in one thing."""
    rows = [
        (row.behind, percent(row.lead, row.lead_interval, "+", 2), p_value(row.p))
        for row in leads_of_best(results).itertuples()
    ]
    return pd.DataFrame(rows, columns=["Over", "Lead in mean accuracy", "p"])


def final_table(results: CurveResults, metric: str) -> pd.DataFrame:
    """Each setting's score at the last budget, against its baseline."""
    return pd.DataFrame(
        {
            "Setting": row["name"],
            "Baseline": row["baseline"],
            "Score (%)": percent(row[metric], row[f"{metric}_interval"], digits=2),
            "Gain": percent(row[f"{metric}_gain"], row[f"{metric}_gain_interval"], "+", 2),
            "p": p_value(row[f"{metric}_p"]),
        }
        for row in results.statistics.to_dict("records")
    )


def stopping_table(results: CurveResults) -> pd.DataFrame:
    """Where each rule would have stopped each setting."""
    return pd.DataFrame(
        {
            "Setting": row.name,
            "Rule": row.rule,
            "Folds stopped": f"{row.folds_stopped} of {len(results.settings['folds_run'])}",
            "Labels": count(row.labels, "did not stop"),
            "Accuracy (%)": percent(row.accuracy),
            "Points left behind": percent(row.left_behind),
        }
        for row in results.stopping.itertuples()
    )


def acts_table(results: CurveResults) -> pd.DataFrame:
    """Each act's scores for the best setting, then its F1 for every other."""
    counts = results.confusion(results.best)
    table = per_act_table(counts, [*results.acts, "(not in the data)"][: len(counts)])
    for one in [*results.series, *results.whole_pool]:
        if one is not results.best:
            f1 = pd.Series(metrics.per_class(results.confusion(one))["f1"])
            table[f"F1: {one.name}"] = f1.reindex(table.index).map(score_cell)
    return table
