"""Summaries of learning curves across folds, with intervals and paired tests."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy.special import stdtr, stdtrit

METRICS = ("accuracy", "macro_f1", "uar")
PASSIVE = "random"
_RESAMPLES = 500
_SETTING_NAMES = {"batch_size": "batch {}", "before": "before {}", "cost": "C {:g}"}


@dataclass(frozen=True, eq=False)
class Series:
    """One setting's trials, one a fold."""

    setting: dict[str, Any]
    swept: list[str]
    trials: list[dict[str, Any]]

    @property
    def name(self) -> str:
        return self.name_without("")

    def name_without(self, omitted: str) -> str:
        varied = [
            _SETTING_NAMES[name].format(value)
            for name, value in self.setting.items()
            if name in self.swept and name not in ("strategy", omitted)
        ]
        return ", ".join([self.setting.get("strategy", "whole pool"), *varied])

    @cached_property
    def _folds(self) -> list[dict[str, np.ndarray]]:
        return [
            {
                key: np.array([point[key] for point in trial["points"]])
                for key in ("labels", *METRICS)
            }
            for trial in self.trials
        ]

    @property
    def labels(self) -> np.ndarray:
        """Label counts that every fold reaches: pools differ a little in size."""
        return min((fold["labels"] for fold in self._folds), key=lambda labels: labels[-1])

    def at(self, labels: np.ndarray, metric: str = "accuracy") -> np.ndarray:
        """Folds by `labels`, interpolated where a fold was not scored just there."""
        return np.array([np.interp(labels, fold["labels"], fold[metric]) for fold in self._folds])

    def final(self, metric: str) -> np.ndarray:
        return np.array([fold[metric][-1] for fold in self._folds])

    def area(self, labels: np.ndarray, metric: str = "accuracy") -> np.ndarray:
        """Each fold's area under the curve, over the span: its mean score along the curve."""
        scores = self.at(labels, metric)
        if len(labels) == 1:
            return scores[:, 0]
        return np.trapezoid(scores, labels) / (labels[-1] - labels[0])

    def labels_to_reach(self, target: float, weights: np.ndarray | None = None) -> np.ndarray:
        """Where the mean curve (or each weighting of the folds) first gets there; else inf."""
        weights = np.ones((1, len(self.trials))) if weights is None else weights
        reached = weights @ self.at(self.labels) / len(self.trials) >= target - 1e-12
        return np.where(reached.any(axis=1), self.labels[reached.argmax(axis=1)], np.inf)


def half_interval(values: np.ndarray) -> np.ndarray:
    """Half the width of the 95% t interval of the mean over the first axis; NaN for one value."""
    count = len(values)
    if count < 2:
        return np.full(values.shape[1:], np.nan)
    return stdtrit(count - 1, 0.975) * values.std(axis=0, ddof=1) / np.sqrt(count)


def paired_p_value(differences: np.ndarray) -> float:
    """The two-sided paired t-test."""
    if len(differences) < 2:
        return np.nan
    error = differences.std(ddof=1) / np.sqrt(len(differences))
    if error == 0:
        return float(differences[0] == 0)
    return float(2 * stdtr(len(differences) - 1, -abs(differences.mean()) / error))


def holm(p_values: np.ndarray) -> np.ndarray:
    """Holm's correction for making several comparisons. NaNs are not counted."""
    tested = np.argsort(p_values)[: np.count_nonzero(~np.isnan(p_values))]
    adjusted = p_values.copy()
    adjusted[tested] = np.maximum.accumulate(p_values[tested] * np.arange(len(tested), 0, -1))
    return np.minimum(adjusted, 1)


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
