"""Settings compared with each other, with intervals and paired tests."""

from functools import reduce
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from activedac.studies.curves.series import Series
from activedac.studies.metrics import reported
from activedac.studies.statistics import half_interval, paired_tests

_RESAMPLES = 500


def shared_budgets(series: list[Series]) -> np.ndarray:
    """The budgets at which all are compared. They start at the largest seed size."""
    return reduce(np.intersect1d, (one.budgets for one in series))


def baseline_of(one: Series, series: list[Series], passive: str | None) -> Series:
    """The `passive` strategy with the same other settings or, if it wasn't run, the first."""
    wanted = one.setting | {"strategy": passive}
    return next((other for other in series if other.setting == wanted), series[0])


def against_baselines(
    series: list[Series], passive: str | None, target: float | None
) -> pd.DataFrame:
    """A row for each series. Without a `target`, it is a score that every baseline reaches."""
    budgets, baselines = shared_budgets(series), [baseline_of(s, series, passive) for s in series]
    target = target or min(baseline.at(budgets[-1:]).mean() for baseline in baselines)
    table = pd.DataFrame(
        {**one.setting, "name": one.name, "baseline": baseline.name}
        for one, baseline in zip(series, baselines, strict=True)
    )
    metrics = reported(several=series[0].metric == "micro_f1")
    scores = {"area": [one.area() for one in series]}
    scores |= {"shared_area": [one.area(budgets) for one in series]}
    scores |= {metric: [one.final(metric) for one in series] for metric in metrics}
    folds = {name: np.transpose(values) for name, values in scores.items()}
    for name, values in folds.items():
        table[name], table[f"{name}_interval"] = values.mean(axis=0), half_interval(values)
    against = np.array([series.index(baseline) for baseline in baselines])
    tested = np.flatnonzero(against != table.index)
    for name in ("area", *metrics):
        values, points = (
            (folds["shared_area"], len(budgets)) if name == "area" else (folds[name], 1)
        )
        tests = paired_tests((values - values[:, against])[:, tested], series[0].step / points)
        for suffix, column in zip(("gain", "gain_interval", "p"), tests, strict=True):
            table[f"{name}_{suffix}"] = pd.Series(column, tested)
    errors = 1 - table[series[0].metric].to_numpy()[against]
    table["error_reduction"] = table[f"{series[0].metric}_gain"] / errors
    table = table.join(pd.DataFrame(_labels_to_target(one, target) for one in series))
    needed = table["labels_needed"].replace(np.inf, np.nan)
    table["labels_saved"] = (needed.to_numpy()[against] - needed)[tested]
    return table.replace([np.inf, -np.inf], np.nan)


def _labels_to_target(one: Series, target: float) -> dict[str, Any]:
    folds = len(one.trials)
    resampled = np.random.default_rng(0).multinomial(folds, np.ones(folds) / folds, _RESAMPLES)
    low, high = np.quantile(
        one.labels_to_reach(target, resampled), [0.025, 0.975], method="nearest"
    )
    return {
        "target": target,
        "labels_needed": float(one.labels_to_reach(target)[0]),
        "labels_needed_low": low,
        "labels_needed_high": high,
    }


def pairs_table(series: list[Series], statistics: pd.DataFrame) -> pd.DataFrame:
    """A row for each two series that differ in one setting, with the lead in mean score.

    A series and its baseline keep the test that `statistics` gives them, so that no pair has two.
    The other pairs of each setting get Holm's correction together.
    """
    budgets = shared_budgets(series)
    areas = {one.name: one.area(budgets) for one in series}
    rows = []
    for ahead, behind in combinations(sorted(series, key=lambda one: -areas[one.name].mean()), 2):
        differing = [n for n in ahead.swept if ahead.setting[n] != behind.setting[n]]
        rows += [(*differing, ahead.name, behind.name)] * (len(differing) == 1)
    tests = {
        frozenset([row.name, row.baseline]): (
            abs(row.area_gain),
            row.area_gain_interval,
            row.area_p,
        )
        for row in statistics.itertuples()
    }
    for setting in series[0].swept:
        if pairs := [
            row[1:] for row in rows if row[0] == setting and frozenset(row[1:]) not in tests
        ]:
            leads = np.transpose([areas[ahead] - areas[behind] for ahead, behind in pairs])
            found = np.transpose(paired_tests(leads, series[0].step / len(budgets)))
            tests.update(zip(map(frozenset, pairs), found, strict=True))
    columns = ["setting", "ahead", "behind", "lead", "lead_interval", "p"]
    return pd.DataFrame([(*row, *tests[frozenset(row[1:])]) for row in rows], columns=columns)


def stopping_table(series: list[Series]) -> pd.DataFrame:
    """Where each rule would have stopped: means over the folds in which it did."""
    rows = []
    for one in series:
        for rule in one.trials[0]["stops"]:
            stops = np.array([trial["stops"][rule] for trial in one.trials], dtype=float)
            score = pd.Series(one.at(stops).diagonal()).where(stops > 0)
            rows.append(
                {
                    **one.setting,
                    "name": one.name,
                    "rule": rule,
                    "folds_stopped": score.count(),
                    "labels": pd.Series(stops).mean(),
                    one.metric: score.mean(),
                    "left_behind": (one.final() - score).mean(),
                }
            )
    return pd.DataFrame(rows)
