"""A study's learning curves as data frames, and the files that hold them."""

import json
from functools import cached_property
from typing import Any, Self

import numpy as np
import pandas as pd

from activedac.errors import UserError
from activedac.models.block_weights import describe_shares
from activedac.studies import metrics
from activedac.studies.curves.budgets import budgets_from_seed
from activedac.studies.curves.dimensions import in_dimension, scheme_of, together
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
from activedac.studies.study import TrialResult
from activedac.wording import counted

_TABLES = ("curves", "full", "statistics", "pairs", "stopping", "guesses")
TABLE_FILES = (*(f"{name}.csv" for name in _TABLES), "summary.json")
# Readers of summary.json rely on these being lists, even of one value.
_ALWAYS_LISTS = ("strategy", "batch_size", "before", "cost")


class CurveResults:
    """The finished trials of a `CurveStudy`, with its manifest.

    Its series and statistics are of all dimensions together, and `dimensions` has each alone.
    """

    def __init__(self, manifest: dict[str, Any], trials: list[TrialResult]) -> None:
        self.manifest, self.trials = manifest, [together(result) for result in trials]
        self.several = any(dimension["several"] for dimension in scheme_of(manifest))
        self.metrics = metrics.reported(self.several)
        self.metric = next(iter(self.metrics))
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
    def dimensions(self) -> dict[str, Self]:
        """The results in each dimension, from the folds that have test rows in it."""
        names = [dimension["name"] for dimension in scheme_of(self.manifest)]
        if len(names) == 1:
            return {names[0]: self}
        studies = {
            name: in_dimension(self.manifest, self.trials, n) for n, name in enumerate(names)
        }
        return {name: type(self)(*study) for name, study in studies.items() if study[1]}

    @property
    def parts(self) -> dict[str, Self]:
        """`dimensions` if there are several, and else nothing."""
        return {name: one for name, one in self.dimensions.items() if one is not self}

    @property
    def metric_name(self) -> str:
        """`metric` within a sentence: accuracy or, with several acts, micro-F1."""
        title = self.metrics[self.metric]
        return title[0].lower() + title[1:]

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
        """The series with the highest mean score."""
        return self.series[int(self.statistics["shared_area"].argmax())]

    @property
    def chose_nothing(self) -> bool:
        """Whether the seed took all the labels, so that no strategy chose any."""
        return all(len(one.budgets) == 1 for one in self.series)

    @cached_property
    def curves(self) -> pd.DataFrame:
        """A row for each setting, fold, dimension and number of labels."""
        return self._rows("series", "points")

    @cached_property
    def full(self) -> pd.DataFrame:
        """Each fold's scores when trained on its whole pool."""
        return self._rows("whole_pool", "points").drop(columns="labels")

    @cached_property
    def guesses(self) -> pd.DataFrame:
        """Each source's scores alone in each fold, and the share of test rows that it covers."""
        return self._rows("whole_pool", "guesses")

    @cached_property
    def sources(self) -> pd.DataFrame:
        """The means of `guesses` by source. With several dimensions, ask each of those."""
        rows = [row for result in self.trials for row in result.get("guesses", ())]
        table = pd.DataFrame(rows, columns=["source", "coverage", *metrics.METRICS])
        return table.groupby("source", sort=False).mean()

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
        """Where each stopping rule would have stopped, and the score left behind."""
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
        """`metrics.confusion` after each fold's last label, summed over folds.

        If an oracle taught the model acts that the data lacks, they are one more class.
        """
        if self.parts:
            raise UserError("Each dimension has its own acts. Ask one of `dimensions`.")
        other = len(self.acts)
        counts = np.sum([metrics.from_cells(t["confusion"], other + 1) for t in series.trials], 0)
        if not np.isnan(metrics.per_class(counts)["f1"][other]):
            return counts
        return np.delete(counts, other, axis=0) if self.several else counts[:other, :other]

    def write_tables(self, folder: ResultsFolder) -> None:
        """Write `TABLE_FILES`, the guesses only if there are any."""
        for name in _TABLES:
            if name != "guesses" or len(self.guesses):
                folder.write_table(name, getattr(self, name))
        summary = {
            **self.manifest,
            "format_version": FORMAT_VERSION,
            "settings": self.settings,
            "seed": self.settings["seed"],
            "data_hash": self.settings["data_hash"],
            **self._summary(),
        }
        if self.parts:
            summary["dimensions"] = {name: one._summary() for name, one in self.parts.items()}
        with folder.writing("summary.json") as partial:
            write_json(partial, summary, indent=2)

    def _summary(self) -> dict[str, Any]:
        return {
            "whole_pool": [
                one.setting | {name: one.final(name).mean() for name in self.metrics}
                for one in self.whole_pool
            ],
            "statistics": json.loads(self.statistics.to_json(orient="records")),
        }

    def _rows(self, series: str, key: str) -> pd.DataFrame:
        table = pd.DataFrame(
            {**one.setting, "fold": result["trial"]["fold"]}
            | ({} if results is self else {"dimension": name})
            | row
            for name, results in self.dimensions.items()
            for one in getattr(results, series)
            for result in one.trials
            for row in result.get(key, ())
        )
        # Programs may read the columns of format 2 by their positions.
        return table[sorted(table, key=lambda name: name in ("dimension", "micro_f1"))]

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
            start = seed_size if group[0]["points"][0]["labels"] else 0
            budgets = np.array(budgets_from_seed(self.manifest["budgets"], start))
            series.append(Series(dict(setting), self.swept, group, budgets, self.metric))
        return series


def _coarsest_curve(results: list[TrialResult]) -> list[int]:
    """Format 1 scored no common budgets, and compared all settings at these points."""
    curves = [[p["labels"] for p in r["points"]] for r in results if r["trial"]["strategy"]]
    return min(curves, key=lambda labels: (len(labels), labels[-1]))
