"""A study's learning curves as data frames, and the files that hold them."""

import json
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from activedac.errors import UserError
from activedac.models.block_weights import describe_shares
from activedac.studies.curves.budgets import budgets_from_seed
from activedac.studies.curves.series import NONE, Series
from activedac.studies.curves.settings import LOOP_SETTINGS
from activedac.studies.curves.summaries import (
    against_baselines,
    pairs_table,
    shared_budgets,
    stopping_table,
)
from activedac.studies.curves.sweep import sweep_of, swept_settings, trials_of
from activedac.studies.folder import FORMAT_VERSION, ResultsFolder, write_json
from activedac.studies.metrics import from_cells
from activedac.studies.study import TrialResult
from activedac.wording import counted

_TABLES = ("curves", "full", "statistics", "pairs", "stopping")
TABLE_FILES = (*(f"{name}.csv" for name in _TABLES), "summary.json")
# Readers of summary.json rely on these being lists, even of one value.
_ALWAYS_LISTS = ("strategy", "batch_size", "before", "cost")


class CurveResults:
    """The finished trials of a `CurveStudy`, with its manifest."""

    def __init__(self, manifest: dict[str, Any], trials: list[TrialResult]) -> None:
        self.manifest, self.trials = manifest, trials
        self.swept = swept_settings(manifest)
        self.acts: list[str] = manifest["data"]["acts"]
        self.settings: dict[str, Any] = manifest["settings"] | {
            name: values[0]
            for name, values in sweep_of(manifest).items()
            if name not in (*self.swept, *_ALWAYS_LISTS)
        }

    @classmethod
    def load(cls, folder: ResultsFolder) -> Self:
        """Read a finished study of this format or an earlier one."""
        manifest = folder.manifest
        trials = trials_of(sweep_of(manifest), manifest["settings"]["folds_run"])
        results = list(filter(None, map(folder.load_trial, trials)))
        if len(results) < len(trials):
            raise UserError(f"The run in {folder.path} is unfinished. Run its command again.")
        if manifest["format_version"] == 1:
            manifest = manifest | {"passive": "random", "budgets": _coarsest_curve(results)}
        return cls(manifest, results)

    @cached_property
    def series(self) -> list[Series]:
        """The learning curves of each combination of the swept settings."""
        return self._series([result for result in self.trials if result["trial"]["strategy"]])

    @cached_property
    def whole_pool(self) -> list[Series]:
        """The same for the fits to the whole pool."""
        return self._series([result for result in self.trials if not result["trial"]["strategy"]])

    @cached_property
    def budgets(self) -> np.ndarray:
        """The numbers of labels at which all settings are compared."""
        return shared_budgets(self.series)

    @cached_property
    def best(self) -> Series:
        """The series with the highest mean accuracy."""
        return self.series[int(self.statistics["shared_area"].argmax())]

    @property
    def chose_nothing(self) -> bool:
        """Whether the seed took all the labels, so that no strategy chose any."""
        return all(len(one.budgets) == 1 for one in self.series)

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
        return against_baselines(self.series, self.manifest["passive"], self.manifest["target"])

    @cached_property
    def pairs(self) -> pd.DataFrame:
        """A paired test for each two settings that differ in one thing."""
        return pairs_table(self.series, self.statistics)

    @cached_property
    def stopping(self) -> pd.DataFrame:
        """Where each stopping rule would have stopped, and the accuracy left behind."""
        return stopping_table(self.series)

    @cached_property
    def asked(self) -> pd.DataFrame:
        """Every row that was asked, in order. Round 0 is the seed."""
        if "asked" not in self.series[0].trials[0]:
            raise UserError("These results don't record the rows asked. Run the study again.")
        batches = pd.DataFrame(
            {**one.setting, "fold": result["trial"]["fold"], "round": number, "row": rows}
            for one in self.series
            for result in one.trials
            for number, rows in enumerate(result["asked"])
        )
        return batches.explode("row", ignore_index=True).astype({"row": int})

    def describe_folds(self) -> str:
        """What the scores are averaged over, such as "10 folds"."""
        unit = "seed" if self.settings.get("test_hash") else "fold"
        return counted(len(self.settings["folds_run"]), unit)

    def describe_blocks(self) -> str:
        """Which blocks of features mattered at the end of the best curve, or "" if unknown."""
        shares = pd.DataFrame([trial.get("block_shares", {}) for trial in self.best.trials])
        return describe_shares(shares.fillna(0).mean().to_dict())

    def confusion(self, series: Series) -> np.ndarray:
        """After each fold's last label, summed over folds; rows are gold acts.

        If an oracle taught the model acts that the data lacks, they are one more class.
        """
        count = len(self.acts)
        counts = np.sum([from_cells(t["confusion"], count + 1) for t in series.trials], axis=0)
        return counts if counts[:, count].any() else counts[:count, :count]

    def write_tables(self, folder: ResultsFolder) -> None:
        """Write `TABLE_FILES`."""
        for name in _TABLES:
            folder.write_table(name, getattr(self, name))
        summary = {
            **self.manifest,
            "format_version": FORMAT_VERSION,
            "settings": self.settings,
            "seed": self.settings["seed"],
            "data_hash": self.settings["data_hash"],
            "whole_pool": [
                s.setting | {"accuracy": s.final("accuracy").mean()} for s in self.whole_pool
            ],
            "statistics": json.loads(self.statistics.to_json(orient="records")),
        }
        with folder.writing("summary.json") as partial:
            write_json(partial, summary, indent=2)

    def _series(self, results: list[TrialResult]) -> list[Series]:
        groups: dict[tuple[Any, ...], list[TrialResult]] = {}
        for result in results:
            trial = result["trial"]
            names = ["strategy", "batch_size", *self.swept]
            if not trial["strategy"]:
                names = [name for name in names if name not in LOOP_SETTINGS]
            setting = tuple((name, NONE if trial[name] is None else trial[name]) for name in names)
            groups.setdefault(setting, []).append(result)
        series = []
        for setting, group in groups.items():
            seed_size = group[0]["trial"].get("seed_size", self.settings["seed_size"]) or 0
            budgets = np.array(budgets_from_seed(self.manifest["budgets"], seed_size))
            series.append(Series(dict(setting), self.swept, group, budgets))
        return series


def _points(series: list[Series]) -> pd.DataFrame:
    return pd.DataFrame(
        {**one.setting, "fold": result["trial"]["fold"], **point}
        for one in series
        for result in one.trials
        for point in result["points"]
    )


def _coarsest_curve(results: list[TrialResult]) -> list[int]:
    """Format 1 scored no common budgets, and compared all settings at these points."""
    curves = [[p["labels"] for p in r["points"]] for r in results if r["trial"]["strategy"]]
    return min(curves, key=lambda labels: (len(labels), labels[-1]))
