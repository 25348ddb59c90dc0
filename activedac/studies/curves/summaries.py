"""Settings compared with each other, with intervals and paired tests."""

from functools import reduce
from itertools import combinations
from typing import Any

import numpy as np
import pandas as pd

from activedac.studies.curves.series import METRICS, Series
from activedac.studies.statistics import half_interval, holm, paired_p_value

_RESAMPLES = 500
_PAIR_COLUMNS = ["setting", "ahead", "behind", "lead", "lead_interval", "p"]


def shared_budgets(series: list[Series]) -> np.ndarray:
    """The budgets at which all are compared. With seeds of several sizes, the largest's on."""
    return reduce(np.intersect1d, (one.budgets for one in series))


def baseline_of(one: Series, series: list[Series], passive: str | None) -> Series:
    """The `passive` strategy with the same other settings or, if it wasn't run, the first."""
    wanted = one.setting | {"strategy": passive}
    return next((other for other in series if other.setting == wanted), series[0])


def against_baselines(
    series: list[Series], passive: str | None, target: float | None
) -> pd.DataFrame:
    """A row for each series. Without a `target`, it is an accuracy that every baseline reaches."""
    budgets, baselines = shared_budgets(series), [baseline_of(s, series, passive) for s in series]
    target = target or min(baseline.at(budgets[-1:]).mean() for baseline in baselines)
    table = pd.DataFrame(
        {**one.setting, "name": one.name, "baseline": baseline.name}
        | _scores_and_gains(one, baseline, budgets)
        | _labels_to_target(one, baseline, target)
        for one, baseline in zip(series, baselines, strict=True)
    ).replace([np.inf, -np.inf], np.nan)
    for name in ("area", *METRICS):
        table[f"{name}_p"] = holm(table[f"{name}_p"].to_numpy(dtype=float))
    return table


def _scores_and_gains(one: Series, baseline: Series, budgets: np.ndarray) -> dict[str, Any]:
    scores = {"area": one.area(), "shared_area": one.area(budgets)}
    scores |= {metric: one.final(metric) for metric in METRICS}
    gains = {"area": scores["shared_area"] - baseline.area(budgets)}
    gains |= {metric: scores[metric] - baseline.final(metric) for metric in METRICS}
    if one is baseline:
        gains = {name: values * np.nan for name, values in gains.items()}
    row: dict[str, Any] = {}
    for name, values in (scores | {f"{name}_gain": gains[name] for name in gains}).items():
        row |= {name: values.mean(), f"{name}_interval": float(half_interval(values))}
    row |= {f"{name}_p": paired_p_value(values) for name, values in gains.items()}
    error = 1 - baseline.final("accuracy").mean()
    return row | {"error_reduction": row["accuracy_gain"] / error if error else np.nan}


def _labels_to_target(one: Series, baseline: Series, target: float) -> dict[str, Any]:
    folds = len(one.trials)
    resampled = np.random.default_rng(0).multinomial(folds, np.ones(folds) / folds, _RESAMPLES)
    needed, usual = (float(series.labels_to_reach(target)[0]) for series in (one, baseline))
    low, high = np.quantile(
        one.labels_to_reach(target, resampled), [0.025, 0.975], method="nearest"
    )
    return {
        "target": target,
        "labels_needed": needed,
        "labels_needed_low": low,
        "labels_needed_high": high,
        "labels_saved": usual - needed if one is not baseline else np.nan,
    }


def pairs_table(series: list[Series], statistics: pd.DataFrame) -> pd.DataFrame:
    """A row for each two series that differ in one setting, with the lead in mean accuracy.

    A series and its baseline keep the p that `statistics` gives them, so that no pair has two.
    The other pairs of each setting get Holm's correction together.
    """
    budgets = shared_budgets(series)
    areas = {one: one.area(budgets) for one in series}
    rows = []
    for ahead, behind in combinations(sorted(series, key=lambda one: -areas[one].mean()), 2):
        differing = [n for n in ahead.swept if ahead.setting[n] != behind.setting[n]]
        if len(differing) == 1:
            leads = areas[ahead] - areas[behind]
            test = leads.mean(), float(half_interval(leads)), paired_p_value(leads)
            rows.append((differing[0], ahead.name, behind.name, *test))
    table = pd.DataFrame(rows, columns=_PAIR_COLUMNS).astype({"p": float})
    tested = {frozenset([r.name, r.baseline]): r.area_p for r in statistics.itertuples()}
    known = pd.Series([tested.get(frozenset(row[1:3])) for row in rows], dtype=float)
    others = table["p"].where(known.isna()).groupby(table["setting"])
    return table.assign(p=known.fillna(others.transform(lambda p: holm(p.to_numpy()))))


def stopping_table(series: list[Series]) -> pd.DataFrame:
    """Where each rule would have stopped: means over the folds in which it did."""
    rows = []
    for one in series:
        for rule in one.trials[0]["stops"]:
            stops = [(n, t["stops"][rule]) for n, t in enumerate(one.trials) if t["stops"][rule]]
            accuracy = pd.Series([one.at(np.array([at]))[n, 0] for n, at in stops], dtype=float)
            rows.append(
                {
                    **one.setting,
                    "name": one.name,
                    "rule": rule,
                    "folds_stopped": len(stops),
                    "labels": pd.Series([at for _, at in stops], dtype=float).mean(),
                    "accuracy": accuracy.mean(),
                    "left_behind": (one.final("accuracy")[[n for n, _ in stops]] - accuracy).mean(),
                }
            )
    return pd.DataFrame(rows)
