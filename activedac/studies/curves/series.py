"""One setting's learning curves, across folds."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property, reduce
from typing import Any

import numpy as np

from activedac.studies.study import TrialResult

NONE = "none"  # stands for the value None in tables, and on the command line
_NOUNS = {
    "before": "context",
    "after": "look-ahead",
    "features": "feature set",
    "start_from": "starting model",
}
_VALUE_NAMES = {
    "strategy": "{}",
    "batch_size": "batch {}",
    "before": "before {}",
    "after": "after {}",
    "features": "{} features",
    "cost": "C {}",
    "classifier": "{}",
}
_NONE_NAMES = {"cost": "automatic C", "classifier": "SVM", "oracle": "gold acts"}


def in_words(setting: str) -> str:
    """What a setting decides, as a noun."""
    return _NOUNS.get(setting, setting.replace("_", " "))


def value_name(setting: str, value: Any) -> str:
    """A setting with its value, such as "batch 10" or "no encoder"."""
    if value == NONE or value is False:
        return _NONE_NAMES.get(setting, f"no {in_words(setting)}")
    if value is True:
        return in_words(setting)
    shown = f"{value:g}" if isinstance(value, float) else value
    return _VALUE_NAMES.get(setting, f"{in_words(setting)} {{}}").format(shown)


@dataclass(frozen=True, eq=False)
class Series:
    """One combination of settings, with a trial for each fold.

    Attributes
    ----------
    setting : dict
        The strategy, the batch size and the value of each `swept` setting.
    budgets : array of int
        The study's common budgets, from the end of this series' seed on. With guesses, from 0.
    metric : str
        The one that is meant where none is named.
    """

    setting: dict[str, Any]
    swept: list[str]
    trials: list[TrialResult]
    budgets: np.ndarray
    metric: str = "accuracy"

    @property
    def name(self) -> str:
        """The strategy, and whatever else tells this series from the others."""
        others = self.describe(name for name in self.swept if name != "strategy")
        return self.setting.get("strategy", "whole pool") + (others and f", {others}")

    def describe(self, names: Iterable[str]) -> str:
        """These settings with their values, such as "batch 10, before 2"."""
        return ", ".join(value_name(n, self.setting[n]) for n in names if n in self.setting)

    @cached_property
    def _folds(self) -> list[dict[str, np.ndarray]]:
        return [
            {key: np.array([point[key] for point in points]) for key in points[0]}
            for points in (trial["points"] for trial in self.trials)
        ]

    @cached_property
    def measured(self) -> np.ndarray:
        """The numbers of labels at which every fold was scored."""
        return reduce(np.intersect1d, (fold["labels"] for fold in self._folds))

    @cached_property
    def labels(self) -> np.ndarray:
        """The points of the mean curve. Only results of format 1 have any that is not measured."""
        return np.union1d(self.measured, self.budgets)

    def at(self, labels: np.ndarray, metric: str | None = None) -> np.ndarray:
        """Scores (or "words"), folds by `labels`. Between measured points they are interpolated."""
        metric = metric or self.metric
        return np.array([np.interp(labels, fold["labels"], fold[metric]) for fold in self._folds])

    def final(self, metric: str | None = None) -> np.ndarray:
        """Each fold's score at the last of `budgets`. Folds with larger pools go on past it."""
        return self.at(self.budgets[-1:], metric)[:, 0]

    @cached_property
    def step(self) -> float:
        """How far one test row moves a fold's accuracy, in the largest fold."""
        return 1 / max(trial["tested"] for trial in self.trials)

    def area(self, labels: np.ndarray | None = None, metric: str | None = None) -> np.ndarray:
        """Each fold's mean score along the curve, by trapezoids over `labels` or `budgets`."""
        labels = self.budgets if labels is None else labels
        scores = self.at(labels, metric)
        if len(labels) == 1:
            return scores[:, 0]
        return np.trapezoid(scores, labels) / (labels[-1] - labels[0])

    def labels_to_reach(self, target: float, weights: np.ndarray | None = None) -> np.ndarray:
        """Where the mean curve (or each weighting of the folds) first gets there; else inf."""
        weights = np.ones((1, len(self.trials))) if weights is None else weights
        reached = weights @ self.at(self.labels) / len(self.trials) >= target - 1e-12
        return np.where(reached.any(axis=1), self.labels[reached.argmax(axis=1)], np.inf)
