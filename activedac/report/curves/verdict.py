"""A study's findings in sentences. Each figure in them is a cell of one of its tables."""

from typing import Any

import pandas as pd

from activedac.report.curves.tables import labels_needed, leads_of_best
from activedac.report.tables import SIGNIFICANT, p_value, percent
from activedac.studies.curves.results import CurveResults
from activedac.studies.curves.series import in_words


def verdict(results: CurveResults) -> str:
    """The best setting, a line for each swept setting, and every other significant difference."""
    if len(results.series) == 1:
        return _single_curve(results)
    leads = leads_of_best(results)
    said = {frozenset(pair) for pair in zip(leads["ahead"], leads["behind"], strict=True)}
    rows = {row.name: row for row in results.statistics.itertuples()}
    significant = [row for row in rows.values() if row.area_p < SIGNIFICANT]
    lines = [_headline(results, leads["p"] < SIGNIFICANT, bool(significant))]
    lines += [_answer(results, name, leads[leads["setting"] == name]) for name in results.swept]
    if others := [row for row in significant if frozenset([row.name, row.baseline]) not in said]:
        lines.append(f"Also significant: {'; '.join(map(_against_baseline, others))}.")
    best = rows[results.best.name]
    if best.area_p < SIGNIFICANT and best.labels_saved > 0:
        lines.append(
            f"Labels to reach {percent(best.target)}%: {labels_needed(results, best)} with "
            f"{best.name}, and {labels_needed(results, rows[best.baseline])} with {best.baseline}."
        )
    return "\n".join(lines)


def _single_curve(results: CurveResults) -> str:
    one, last = results.best, results.budgets[-1:]
    whole = percent(results.whole_pool[0].final("accuracy").mean())
    return (
        f"{one.name} reached {percent(one.at(last).mean())}% accuracy with {last[0]:,} labels, "
        f"against {whole}% with the whole pool."
    )


def _headline(results: CurveResults, clear_leads: pd.Series, any_beyond_baseline: bool) -> str:
    name, budgets = results.best.name, results.budgets
    area = percent(results.statistics["shared_area"].max(), digits=2)
    span = f"from {budgets[0]:,} to" if len(budgets) > 1 else "at"
    score = f"mean accuracy of {area}% {span} {budgets[-1]:,} labels"
    if clear_leads.all():
        return f"{name} did best, with a {score}."
    highest = f"{name} scored highest, with a {score}."
    if len(results.settings["folds_run"]) == 1:
        return f"{highest} A test needs more than {results.describe_folds()}."
    return highest if clear_leads.any() or any_beyond_baseline else f"No clear winner: {highest}"


def _answer(results: CurveResults, setting: str, leads: pd.DataFrame) -> str:
    """How the best value of one setting did, with the other settings at their best."""
    values = {one.name: one.describe([setting]) for one in results.series}
    is_clear, clauses = leads["p"] < SIGNIFICANT, []
    for rows, clause in ((is_clear, "beat {}"), (~is_clear, "led {}, which may be chance")):
        gaps = [f"{values[r.behind]} by {_points(r.lead, r.p)}" for r in leads[rows].itertuples()]
        clauses += [clause.format(_joined(gaps))] if gaps else []
    others = results.best.describe(name for name in results.swept if name != setting)
    subject = (others and f"With {others}: ") + values[results.best.name]
    return f"Which {in_words(setting)}? {subject} {'; it '.join(clauses)}."


def _against_baseline(row: Any) -> str:
    verb = "beat" if row.area_gain > 0 else "lost to"
    return f"{row.name} {verb} {row.baseline} by {_points(abs(row.area_gain), row.area_p)}"


def _points(lead: float, p: float) -> str:
    test = p_value(p) and f" (p {'' if p < 0.001 else '= '}{p_value(p)})"
    return f"{percent(lead, digits=2)} points{test}"


def _joined(items: list[str]) -> str:
    return " and ".join(filter(None, [", ".join(items[:-1]), items[-1]]))
