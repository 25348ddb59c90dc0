"""A multi-task study's scores, significance tests and files."""

from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Self

import pandas as pd

from activedac.errors import UserError
from activedac.readers.cells import unescape_formula
from activedac.studies import metrics
from activedac.studies.folder import ResultsFolder
from activedac.studies.statistics import paired_tests, welch_p_value
from activedac.studies.study import TrialResult

SVM = "svm"
METRICS = ("uar", "macro_f1", "accuracy")
_TABLES = ("scores", "baselines", "classes", "epochs", "significance")
TABLE_FILES = tuple(f"{name}.csv" for name in _TABLES)


@dataclass(frozen=True, eq=False)
class MultitaskResults:
    """The tables of a multi-task study.

    Attributes
    ----------
    manifest : dict
        The settings, and a description of the data.
    scores : data frame
        Each schedule's test scores in each trial.
    baselines : data frame
        The same for the SVM and, if there are dense columns, for every method on text alone.
    classes : data frame
        Each act's scores, in the trials whose test rows have that act.
    epochs : data frame
        Each epoch's task and validation score.
    significance : data frame
        The bandit (or else the first method) against each other one.
    """

    manifest: dict[str, Any]
    scores: pd.DataFrame
    baselines: pd.DataFrame
    classes: pd.DataFrame
    epochs: pd.DataFrame
    significance: pd.DataFrame

    @classmethod
    def of_trials(cls, manifest: dict[str, Any], results: list[TrialResult]) -> Self:
        """Gather the trials' results, by method."""
        acts, scores, classes, epochs = manifest["data"]["acts"], [], [], []
        for models in zip(*(result["models"] for result in results), strict=True):
            for trial, model in enumerate(models):
                key = {"method": model["method"], "trial": trial}
                counts = metrics.from_cells(model["confusion"], len(acts))
                measured = metrics.scores(counts)
                scores.append(key | {m: measured[m] for m in METRICS} | {"inputs": model["inputs"]})
                if model["inputs"] == "all":
                    classes.append(pd.DataFrame(key | {"act": acts} | metrics.per_class(counts)))
                    steps = zip(model["choices"], model["validation_scores"], strict=True)
                    epochs += [(*key.values(), n, *step) for n, step in enumerate(steps, 1)]
        table = pd.DataFrame(scores)
        is_baseline = (table["method"] == SVM) | (table["inputs"] != "all")
        gathered = cls(
            manifest,
            table[~is_baseline].drop(columns="inputs").reset_index(drop=True),
            table[is_baseline].reset_index(drop=True),
            pd.concat(classes).query("support > 0").reset_index(drop=True),
            pd.DataFrame(epochs, columns=["method", "trial", "epoch", "task", "validation_score"]),
            pd.DataFrame(),
        )
        return replace(gathered, significance=gathered._tests())

    @classmethod
    def load(cls, folder: ResultsFolder) -> Self:
        """Read the tables of a finished study, of this format or an earlier one."""
        paths = [folder.path / name for name in TABLE_FILES]
        if not all(path.exists() for path in paths):
            raise UserError(f"The run in {folder.path} is unfinished. Run its command again.")
        names = {"act": unescape_formula, "task": unescape_formula}
        tables = (pd.read_csv(p, converters=names) for p in paths)
        return cls(folder.manifest, *tables)

    @property
    def settings(self) -> dict[str, Any]:
        """Everything that the results depend on."""
        return self.manifest["settings"]

    @property
    def data(self) -> dict[str, Any]:
        """The corpus's name, acts and tasks."""
        return self.manifest["data"]

    @property
    def methods(self) -> list[str]:
        """The schedules that were compared."""
        return list(self.settings["methods"])

    def scores_of(self, method: str, inputs: str = "all") -> pd.DataFrame:
        """A method's test scores on "all" inputs or on "text", with a row for each trial."""
        table = pd.concat([self.scores.assign(inputs="all"), self.baselines])
        return table[(table["method"] == method) & (table["inputs"] == inputs)]

    @property
    def best_method(self) -> str:
        """The schedule with the best validation scores. Test scores are not used."""
        best = self.epochs.groupby(["method", "trial"], sort=False)["validation_score"].max()
        return str(best.groupby("method", sort=False).sum().idxmax())

    @cached_property
    def acts_by_size(self) -> list[str]:
        """The acts, the rarest first. Results of release 0.2.0 and earlier count test rows."""
        sizes = self.data.get("act_counts") or dict(self.classes.groupby("act")["support"].sum())
        return sorted(sizes, key=sizes.__getitem__)

    def _tests(self) -> pd.DataFrame:
        method = "bandit" if "bandit" in self.methods else self.methods[0]
        step = 1 / self.classes.groupby(["method", "trial"])["support"].sum().max()
        rows = []
        for other in [name for name in [*self.methods, SVM] if name != method]:
            for metric in METRICS:
                own, theirs = (self.scores_of(m)[metric].to_numpy() for m in (method, other))
                rows.append(
                    {
                        "method": method,
                        "against": other,
                        "metric": metric,
                        "gain": (own - theirs).mean(),
                        "welch_p": welch_p_value(own, theirs, step),
                        "paired_p": paired_tests((own - theirs)[:, None], step)[2].item(),
                    }
                )
        return pd.DataFrame(rows)

    def write_tables(self, folder: ResultsFolder) -> None:
        """Write each table as CSV."""
        for name in _TABLES:
            folder.write_table(name, getattr(self, name))
