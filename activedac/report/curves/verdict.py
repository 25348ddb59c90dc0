"""A study's findings in sentences. Each number in them is also in one of its tables."""

from typing import Any

import pandas as pd

from activedac.report.curves.tables import labels_needed, leads_of_best
from activedac.report.tables import p_value, percent
from activedac.studies.curves.results import CurveResults
from activedac.studies.curves.series import Series, in_words
from activedac.studies.curves.settings import LOOP_SETTINGS
from activedac.studies.statistics import SIGNIFICANT


def verdict(results: CurveResults) -> str:
    """The comparison of settings, how far the best got in each dimension, and the guesses."""
    lines = [_compared(results)]
    lines += ["That is over all dimensions together. In each:"] * bool(results.parts)
    for name, one in results.dimensions.items():
        series = next(s for s in one.series if s.name == results.best.name)
        sentences = [_reached(one, series)] * bool(results.parts) + _against_sources(one, series)
        lines += [f"{name}: " * bool(results.parts) + " ".join(sentences)] * bool(sentences)
    return "\n".join(lines)


def _compared(results: CurveResults) -> str:
    """The best setting, a line for each swept setting, and every other significant difference."""
    # Where the seed took all the labels, these settings changed nothing.
    idle = {*LOOP_SETTINGS} - {"seed_size", "seed_strategy"} if results.chose_nothing else set()
    if not (swept := [name for name in results.swept if name not in idle]):
        return "\n".join([*_nothing_chosen(results), _reached(results, results.best)])
    leads = leads_of_best(results).query("setting in @swept")
    said = {frozenset(pair) for pair in zip(leads["ahead"], leads["behind"], strict=True)}
    rows = {row.name: row for row in results.statistics.itertuples()}
    significant = [row for row in rows.values() if row.area_p < SIGNIFICANT]
    lines = [_headline(results, leads["p"] < SIGNIFICANT, bool(significant))]
    lines += [_answer(results, name, leads[leads["setting"] == name]) for name in swept]
    if others := [row for row in significant if frozenset([row.name, row.baseline]) not in said]:
        lines.append(f"Also significant: {'; '.join(map(_against_baseline, others))}.")
    best = rows[results.best.name]
    if best.area_p < SIGNIFICANT and best.labels_saved > 0:
        lines.append(
            f"Labels to reach {percent(best.target)}%: {labels_needed(results, best)} with "
            f"{best.name}, and {labels_needed(results, rows[best.baseline])} with {best.baseline}."
        )
    return "\n".join([*_nothing_chosen(results), *lines])


def _nothing_chosen(results: CurveResults) -> list[str]:
    remark = (
        f"Nothing was chosen: the seed takes all {results.budgets[-1]:,} labels that are scored, "
        "so strategies can't be compared. Use a smaller seed size, a larger budget or more data."
    )
    return [remark] * results.chose_nothing


def _reached(results: CurveResults, one: Series) -> str:
    name = "The seed" if results.chose_nothing else one.name
    whole = next(w for w in results.whole_pool if w.setting.items() <= one.setting.items())
    return (
        f"{name} reached {percent(one.final().mean())}% {results.metric_name} with "
        f"{results.budgets[-1]:,} labels, against {percent(whole.final().mean())}% with the whole "
        "pool."
    )


def _against_sources(results: CurveResults, one: Series) -> list[str]:
    if results.sources.empty or one.budgets[0]:
        return []
    alone = [f"{name} {percent(score)}%" for name, score in results.sources[results.metric].items()]
    start, end = one.at(one.budgets[[0, -1]]).mean(axis=0)
    return [
        f"The guesses alone score: {_joined(alone)}. With them, {one.name} goes from "
        f"{percent(start)}% at 0 labels to {percent(end)}% at {one.budgets[-1]:,}."
    ]


def _headline(results: CurveResults, clear_leads: pd.Series, any_beyond_baseline: bool) -> str:
    name, budgets = results.best.name, results.budgets
    area = percent(results.statistics["shared_area"].max(), digits=2)
    span = f"from {budgets[0]:,} to" if len(budgets) > 1 else "at"
    score = f"mean {results.metric_name} of {area}% {span} {budgets[-1]:,} labels"
    if clear_leads.all():
        return f"{name} did best, with a {score}."
    highest = f"{name} scored highest, with a {score}."
    if len(results.settings["folds_run"]) == 1:
        return f"{highest} A test needs more than {results.describe_folds()}."
    return highest if clear_leads.any() or any_beyond_baseline else f"No clear winner: {highest}"


def _answer(results: CurveResults, setting: str, leads: pd.DataFrame) -> str:
    """How the best value of one setting did, with the other settings at their best."""
    values = {one.name: one.describe([setting]) for one in results.series}
    is_clear, is_tied, clauses = leads["p"] < SIGNIFICANT, leads["lead"] == 0, []
    for rows, clause in (
        (is_clear, "beat {}"),
        (~is_clear & ~is_tied, "led {}, which may be chance"),
    ):
        gaps = [f"{values[r.behind]} by {_points(r.lead, r.p)}" for r in leads[rows].itertuples()]
        clauses += [clause.format(_joined(gaps))] if gaps else []
    if tied := [values[name] for name in leads["behind"][is_tied]]:
        clauses.append(f"tied with {_joined(tied)}")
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
