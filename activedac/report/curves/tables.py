"""A study's results in words and formatted cells, for the terminal and the report alike."""

from typing import Any

import numpy as np
import pandas as pd

from activedac.report.tables import count, p_value, percent
from activedac.studies import metrics
from activedac.studies.curves.comparison import baseline_of, shared_labels
from activedac.studies.curves.results import CurveResults
from activedac.studies.curves.series import Series
from activedac.studies.statistics import paired_p_value

_MILESTONES = np.array([200, 500, 1000, 2000, 5000, 10_000, 20_000, 50_000, 100_000])
_SIGNIFICANT = 0.05


def best_series(results: CurveResults) -> Series:
    return results.series[int(results.statistics["area"].argmax())]


def verdict(results: CurveResults) -> str:
    best = best_series(results)
    row = results.statistics.iloc[results.series.index(best)]
    if len(results.series) == 1:
        whole = percent(results.whole_pool[0].final("accuracy").mean())
        return (
            f"{best.name} reached {percent(row['accuracy'])}% accuracy with {best.labels[-1]:,} "
            f"labels, against {whole}% with the whole pool."
        )
    rival, p = baseline_of(best, results.series), row["area_p"]
    labels = shared_labels(results.series)
    if rival is best:
        others = [one for one in results.series if one is not best]
        rival = max(others, key=lambda one: one.area(labels).mean())
        p = min(paired_p_value(best.area(labels) - rival.area(labels)) * len(others), 1)
    lead = percent((best.area(labels) - rival.area(labels)).mean(), digits=2)
    gap = f"{lead} points of mean accuracy"
    if np.isnan(p):
        return f"{best.name} led {rival.name} by {gap}, on one fold: too few for a test."
    test = f"p {'' if p < 0.001 else '= '}{p_value(p)}"
    if p >= _SIGNIFICANT:
        return f"No clear winner: {best.name} led {rival.name} by {gap} ({test})."
    saving = ""
    if row["labels_saved"] > 0:
        saving = (
            f", and reached {percent(row['target'])}% with {count(row['labels_needed'])} labels "
            f"where {rival.name} needed {count(row['labels_needed'] + row['labels_saved'])}"
        )
    close = [
        one.name
        for one in results.series
        if one is not best and paired_p_value(best.area(labels) - one.area(labels)) >= _SIGNIFICANT
    ]
    ties = f"; its lead over {' and '.join(close)} may be chance" if close else ""
    return f"{best.name} did best: it beat {rival.name} by {gap} ({test}){saving}{ties}."


def budget_table(results: CurveResults) -> pd.DataFrame:
    """Accuracy / macro-F1 at a few numbers of labels."""
    labels = shared_labels(results.series)
    inside = _MILESTONES[(labels[0] <= _MILESTONES) & (labels[-1] * 0.8 > _MILESTONES)]
    budgets = (
        [*inside[np.unique(np.linspace(len(inside) // 3, len(inside) - 1, 3).astype(int))]]
        if len(inside)
        else []
    )
    budgets.append(labels[-1])

    def cell(accuracy: np.ndarray, macro_f1: np.ndarray) -> str:
        return f"{percent(accuracy.mean())} / {percent(macro_f1.mean())}"

    rows = [
        [
            one.name,
            *(cell(one.at(np.array([n])), one.at(np.array([n]), "macro_f1")) for n in budgets),
        ]
        for one in results.series
    ]
    rows += [
        [
            whole.name,
            *[""] * (len(budgets) - 1),
            cell(whole.final("accuracy"), whole.final("macro_f1")),
        ]
        for whole in results.whole_pool
    ]
    return pd.DataFrame(rows, columns=["Labels", *(f"{budget:,}" for budget in budgets)])


def savings_table(results: CurveResults) -> pd.DataFrame:
    def needed(row: Any) -> str:
        if np.isnan(row.labels_needed) or len(results.settings["folds_run"]) == 1:
            return count(row.labels_needed)
        span = f"{count(row.labels_needed_low)} to {count(row.labels_needed_high, 'never')}"
        return f"{count(row.labels_needed)} ({span})"

    return pd.DataFrame(
        {
            "Setting": row.name,
            "Baseline": row.baseline,
            "Error cut (%)": percent(row.error_reduction),
            "Target (%)": percent(row.target),
            "Labels to target": needed(row),
            "Labels saved": count(row.labels_saved, ""),
        }
        for row in results.statistics.itertuples()
    )


def scores_table(results: CurveResults, measure: str) -> pd.DataFrame:
    return pd.DataFrame(
        {
            "Setting": row["name"],
            "Baseline": row["baseline"],
            "Score (%)": percent(row[measure], row[f"{measure}_interval"], digits=2),
            "Gain": percent(row[f"{measure}_gain"], row[f"{measure}_gain_interval"], "+", 2),
            "p": p_value(row[f"{measure}_p"]),
        }
        for row in results.statistics.to_dict("records")
    )


def stopping_table(results: CurveResults) -> pd.DataFrame:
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
    """Precision and recall of the best setting, and F1 of all, commonest act first."""
    best = best_series(results)
    scores = {
        one: metrics.per_class(results.confusion(one))
        for one in [*results.series, *results.whole_pool]
    }
    support = scores[best]["support"]
    columns = {"Act": results.acts, "Test rows": [f"{count:,}" for count in support]}
    for metric in ("precision", "recall"):
        columns[f"{metric.capitalize()}: {best.name}"] = [percent(v) for v in scores[best][metric]]
    for one, own in scores.items():
        columns[f"F1: {one.name}"] = [percent(value) for value in own["f1"]]
    return pd.DataFrame(columns).iloc[np.argsort(-support, kind="stable")]
