"""One setting's learning curves, across folds."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

METRICS = ("accuracy", "macro_f1", "uar")
_SETTING_NAMES = {"batch_size": "batch {}", "cost": "C {}"}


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
            _SETTING_NAMES.get(name, f"{name} {{}}").format(value)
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
