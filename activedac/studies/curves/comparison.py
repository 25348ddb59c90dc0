"""Settings compared with each other, with intervals and paired tests."""

import numpy as np
import pandas as pd

from activedac.studies.curves.series import METRICS, Series
from activedac.studies.statistics import half_interval, holm, paired_p_value

PASSIVE = "random"
_RESAMPLES = 500


def shared_labels(series: list[Series]) -> np.ndarray:
    """The coarsest curve's points, so that large batches lose nothing to interpolation."""
    return min((one.labels for one in series), key=len)


def baseline_of(one: Series, series: list[Series]) -> Series:
    """Passive learning with the same other settings or, if it wasn't run, the first setting."""
    passive = one.setting | {"strategy": PASSIVE}
    return next((other for other in series if other.setting == passive), series[0])


def compare_series(series: list[Series], target: float | None) -> pd.DataFrame:
    """Without a `target`, labels are counted up to the baseline's accuracy at its last point."""
    labels, folds = shared_labels(series), len(series[0].trials)
    resampled = np.random.default_rng(0).multinomial(folds, np.ones(folds) / folds, _RESAMPLES)
    rows = []
    for one in series:
        baseline = baseline_of(one, series)
        row = {**one.setting, "name": one.name, "baseline": baseline.name}
        measures = {"area": (one.area(labels), baseline.area(labels))}
        measures |= {metric: (one.final(metric), baseline.final(metric)) for metric in METRICS}
        for name, (own, other) in measures.items():
            gains = own - other if one is not baseline else np.full(folds, np.nan)
            row |= {name: own.mean(), f"{name}_interval": float(half_interval(own))}
            row |= {
                f"{name}_gain": gains.mean(),
                f"{name}_gain_interval": float(half_interval(gains)),
            }
            row[f"{name}_p"] = paired_p_value(gains)
        baseline_error = 1 - baseline.final("accuracy").mean()
        row["error_reduction"] = row["accuracy_gain"] / baseline_error if baseline_error else np.nan
        goal = row["target"] = target or baseline.at(baseline.labels[-1:]).mean()
        needed, usual = (float(s.labels_to_reach(goal)[0]) for s in (one, baseline))
        low, high = np.quantile(
            one.labels_to_reach(goal, resampled), [0.025, 0.975], method="nearest"
        )
        row |= {"labels_needed": needed, "labels_needed_low": low, "labels_needed_high": high}
        rows.append(row | {"labels_saved": usual - needed if one is not baseline else np.nan})
    table = pd.DataFrame(rows).replace([np.inf, -np.inf], np.nan)
    for name in ("area", *METRICS):
        table[f"{name}_p"] = holm(table[f"{name}_p"].to_numpy(dtype=float))
    return table


def stopping_table(series: list[Series]) -> pd.DataFrame:
    """Means over the folds in which the rule fired before the curve ended."""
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
