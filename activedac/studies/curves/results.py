"""A study's results as data frames, and the files that hold them."""

import json
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from activedac.errors import UserError
from activedac.studies.curves.comparison import compare_series, stopping_table
from activedac.studies.curves.series import Series
from activedac.studies.curves.sweep import trials_of
from activedac.studies.folder import FORMAT_VERSION, ResultsFolder, write_json
from activedac.studies.metrics import from_cells
from activedac.studies.study import TrialResult

_TABLES = ("curves", "full", "statistics", "stopping")
OUTPUTS = (
    *(f"{name}.csv" for name in _TABLES),
    *("summary.json", "report.html", "curves.png", "batch_size.png", "bandit.png"),
)


def sweep_of(manifest: dict[str, Any]) -> dict[str, list[Any]]:
    """The values of each setting that could be swept in the release that ran the study."""
    names = [name for name in manifest["extensible"] if name not in ("folds_run", "own_parts")]
    return {name: manifest["settings"][name] for name in names}


class CurveResults:
    """`manifest` holds the settings, the data's description and the versions."""

    def __init__(self, manifest: dict[str, Any], trials: list[TrialResult]) -> None:
        self.manifest, self.trials = manifest, trials
        self.settings: dict[str, Any] = manifest["settings"]
        self.acts: list[str] = manifest["data"]["acts"]
        self.swept = [name for name, values in sweep_of(manifest).items() if len(values) > 1]
        self.target: float | None = manifest["target"]

    @classmethod
    def load(cls, folder: ResultsFolder) -> Self:
        """Read a finished study's trials."""
        manifest = folder.manifest
        if "folds_run" not in manifest["settings"]:
            raise UserError(f"{folder.path} holds no learning curves. Name a folder made by `run`.")
        trials = trials_of(sweep_of(manifest), manifest["settings"]["folds_run"])
        results = list(filter(None, map(folder.load_trial, trials)))
        if len(results) < len(trials):
            raise UserError(f"The run in {folder.path} is unfinished. Run its command again.")
        return cls(manifest, results)

    @cached_property
    def series(self) -> list[Series]:
        """Each combination of the swept settings, across folds."""
        return self._series([result for result in self.trials if result["trial"]["strategy"]])

    @cached_property
    def whole_pool(self) -> list[Series]:
        return self._series([result for result in self.trials if not result["trial"]["strategy"]])

    def _series(self, results: list[TrialResult]) -> list[Series]:
        groups: dict[tuple[Any, ...], list[TrialResult]] = {}
        for result in results:
            trial = result["trial"]
            shown = [n for n in ("strategy", "batch_size", *self.swept) if trial[n] is not None]
            groups.setdefault(tuple((name, trial[name]) for name in shown), []).append(result)
        return [Series(dict(setting), self.swept, group) for setting, group in groups.items()]

    @cached_property
    def curves(self) -> pd.DataFrame:
        """A row for each setting, fold and number of labels."""
        return _points(self.series)

    @cached_property
    def full(self) -> pd.DataFrame:
        """Each fold's scores when trained on its whole pool."""
        return _points(self.whole_pool).drop(columns="labels")

    @cached_property
    def statistics(self) -> pd.DataFrame:
        """A row for each setting: areas, final scores, labels saved and paired tests."""
        return compare_series(self.series, self.target)

    @cached_property
    def stopping(self) -> pd.DataFrame:
        """Where each stopping rule would have stopped, and the accuracy left behind."""
        return stopping_table(self.series)

    def confusion(self, series: Series) -> np.ndarray:
        """At the end of the curve, summed over folds; rows are gold acts."""
        return np.sum([from_cells(t["confusion"], len(self.acts)) for t in series.trials], axis=0)

    def write_tables(self, folder: ResultsFolder) -> None:
        """Write the data frames as CSV, and summary.json."""
        for name in _TABLES:
            folder.write_table(name, getattr(self, name))
        summary = {
            **self.manifest,
            "format_version": FORMAT_VERSION,
            "seed": self.settings["seed"],
            "data_hash": self.settings["data_hash"],
            "whole_pool": [
                s.setting | {"accuracy": s.final("accuracy").mean()} for s in self.whole_pool
            ],
            "statistics": json.loads(self.statistics.to_json(orient="records")),
        }
        with folder.writing("summary.json") as partial:
            write_json(partial, summary, indent=2)


def _points(series: list[Series]) -> pd.DataFrame:
    return pd.DataFrame(
        {**one.setting, "fold": result["trial"]["fold"], **point}
        for one in series
        for result in one.trials
        for point in result["points"]
    )
