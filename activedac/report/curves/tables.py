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
from activedac.wording import listed

_MILESTONES = 3


def _milestones(results: CurveResults) -> list[int]:
    """A few round budgets along the curve, the last and, with guesses, 0."""
    budgets = results.budgets
    inside = [n for n in ROUND_NUMBERS if n in budgets[1:] and n < 0.8 * budgets[-1]]
    chosen = np.linspace(len(inside) // 3, len(inside) - 1, _MILESTONES).astype(int)
    zero = [0] * any(one.budgets[0] == 0 for one in results.series)
    return [*zero, *sorted({inside[place] for place in chosen if inside}), int(budgets[-1])]


def _scores_at(one: Series, labels: int, *names: str) -> str:
    """Blank where the series was not measured."""
    scores = (percent(one.at(np.array([labels]), name).mean()) for name in names)
    return " / ".join(scores) if labels in one.measured else ""


def budget_title(results: CurveResults) -> str:
    """What the cells of `budget_table` hold."""
    return f"{results.metrics[results.metric]} / macro-F1 (%)"


def budget_table(results: CurveResults) -> pd.DataFrame:
    """Scores at a few numbers of labels and with the whole pool, then each source's alone."""
    budgets, names, rows = _milestones(results), [results.metric, "macro_f1"], []
    for one in results.series:
        whole = next(w for w in results.whole_pool if w.setting.items() <= one.setting.items())
        full = " / ".join(percent(whole.final(name).mean()) for name in names)
        rows.append([one.name, *(_scores_at(one, n, *names) for n in budgets), full])
    rows += _source_rows(results, names, len(budgets))
    return pd.DataFrame(rows, columns=["Labels", *(f"{n:,}" for n in budgets), "Whole pool"])


def _source_rows(results: CurveResults, names: list[str], blanks: int) -> list[list[str]]:
    """For each source: its name, its scores in the column of 0 labels, and blank cells."""
    rows = []
    for source, scores in results.sources.iterrows():
        share = f", guessing {scores['coverage']:.0%} of rows" * bool(scores["coverage"] < 0.995)
        cell = " / ".join(percent(scores[name]) for name in names)
        rows.append([f"{source} alone{share}", cell, *[""] * blanks])
    return rows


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
    target = percent(statistics["target"][0])
    return f"Against {against}; the target is {target}% {results.metric_name}"


def baseline_table(results: CurveResults) -> pd.DataFrame:
    """Each setting's mean score along the curve, and what it gains over its baseline."""
    return pd.DataFrame(
        {
            "Setting": row.name,
            f"Mean {results.metric_name} (%)": percent(
                row.shared_area, row.shared_area_interval, digits=2
            ),
            "Gain": percent(row.area_gain, row.area_gain_interval, "+", 2),
            "p": p_value(row.area_p),
            f"Error cut at {results.budgets[-1]:,} (%)": percent(row.error_reduction),
            "Labels to target": labels_needed(results, row),
            "Labels saved": count(row.labels_saved, ""),
        }
        for row in results.statistics.itertuples()
    )


def main_table(results: CurveResults) -> tuple[pd.DataFrame, str]:
    """For a paper: scores at a few budgets and the gain over the baseline, with its note."""
    table = baseline_table(results)[
        ["Setting", f"Mean {results.metric_name} (%)", "Gain", "p", "Labels to target"]
    ]
    for place, budget in enumerate(_milestones(results), 1):
        cells = [_scores_at(one, budget, results.metric) for one in results.series]
        table.insert(place, f"{budget:,} labels", cells)
    for row in _source_rows(results, [results.metric], table.shape[1] - 2):
        table.loc[len(table)] = row
    note = (
        f"{results.metrics[results.metric]} (%) on {results.manifest['data']['name']}, over "
        f"{results.describe_folds()}. {scheme_note(results)}{method_note(results)} "
        f"{baseline_title(results)}."
    )
    target = percent(results.statistics["target"][0])
    return table.rename(columns={"Labels to target": f"Labels to {target}%"}), note


def scheme_note(results: CurveResults) -> str:
    """How several dimensions make one score, or "" for one."""
    return (
        f"Scores are means over the dimensions {listed(list(results.parts))}, weighted by their "
        "test rows. A label is one utterance, answered in each dimension that applies to it. "
    ) * bool(results.parts)


def method_note(results: CurveResults) -> str:
    """What the columns of `baseline_table` mean."""
    return (
        f"Mean {results.metric_name} is taken along the curve from {results.budgets[0]:,} to "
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
    return pd.DataFrame(rows, columns=["Over", f"Lead in mean {results.metric_name}", "p"])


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
            f"{results.metrics[results.metric]} (%)": percent(getattr(row, results.metric)),
            "Points left behind": percent(row.left_behind),
        }
        for row in results.stopping.itertuples()
    )


def acts_table(results: CurveResults) -> pd.DataFrame:
    """Each act's scores for the best setting, then its F1 for every other."""
    counts = results.confusion(results.best)
    table = per_act_table(
        counts, [*results.acts, "(not in the data)"][: len(counts) - results.several]
    )
    for one in [*results.series, *results.whole_pool]:
        if one is not results.best:
            f1 = pd.Series(metrics.per_class(results.confusion(one))["f1"])
            table[f"F1: {one.name}"] = f1.reindex(table.index).map(score_cell)
    return table
