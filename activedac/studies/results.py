"""A study's results as data frames, and the files that hold them."""

import json
from functools import cached_property
from pathlib import Path
from typing import Any, Self

import numpy as np
import pandas as pd

from activedac.errors import UserError
from activedac.files import atomic_path
from activedac.studies.directory import FORMAT_VERSION, read_manifest, write_json
from activedac.studies.statistics import Series, compare_series, stopping_table
from activedac.studies.store import TRIALS, TrialStore
from activedac.studies.study import SWEPT, trials_of

_TABLES = ("curves", "full", "statistics", "stopping")
OUTPUTS = (
    *(f"{name}.csv" for name in _TABLES),
    *("summary.json", "report.html", "curves.png", "batch_size.png", "bandit.png", TRIALS),
)


class Results:
    """`manifest` holds the settings, the data's description and the versions."""

    def __init__(self, manifest: dict[str, Any], trials: list[dict[str, Any]]) -> None:
        self.manifest, self.trials = manifest, trials
        self.settings: dict[str, Any] = manifest["settings"]
        self.acts: list[str] = manifest["data"]["acts"]
        self.swept = [name for name in SWEPT if len(self.settings[name]) > 1]
        self.target: float | None = manifest["target"]

    @classmethod
    def load(cls, directory: str | Path) -> Self:
        manifest = read_manifest(Path(directory))
        settings = manifest["settings"]
        if "folds_run" not in settings:
            raise UserError(f"{directory} holds no learning curves. Name a folder made by `run`.")
        store = TrialStore(Path(directory), settings)
        trials = [store.load(trial) for trial in trials_of(settings, settings["folds_run"])]
        if None in trials:
            raise UserError(f"The run in {directory} is unfinished. Run its command again.")
        return cls(manifest, [trial for trial in trials if trial])

    @cached_property
    def series(self) -> list[Series]:
        """Each combination of the swept settings, across folds."""
        return self._series([result for result in self.trials if result["trial"]["strategy"]])

    @cached_property
    def whole_pool(self) -> list[Series]:
        return self._series([result for result in self.trials if not result["trial"]["strategy"]])

    def _series(self, trials: list[dict[str, Any]]) -> list[Series]:
        groups: dict[tuple[Any, ...], list[dict[str, Any]]] = {}
        for result in trials:
            groups.setdefault(tuple(result["trial"][name] for name in SWEPT), []).append(result)
        shown = {"strategy", "batch_size", *self.swept}
        return [
            Series(
                {n: v for n, v in zip(SWEPT, key, strict=True) if n in shown and v is not None},
                self.swept,
                group,
            )
            for key, group in groups.items()
        ]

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
        counts = np.zeros((len(self.acts), len(self.acts)), dtype=int)
        for result in series.trials:
            gold, predicted, number = np.array(result["confusion"]).T
            counts[gold, predicted] += number
        return counts

    def write_tables(self, directory: Path) -> None:
        for name in _TABLES:
            with atomic_path(directory / f"{name}.csv") as partial:
                getattr(self, name).to_csv(partial, index=False, lineterminator="\n")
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
        write_json(directory / "summary.json", summary, indent=2)


def _points(series: list[Series]) -> pd.DataFrame:
    return pd.DataFrame(
        {**one.setting, "fold": result["trial"]["fold"], **point}
        for one in series
        for result in one.trials
        for point in result["points"]
    )
