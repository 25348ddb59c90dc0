"""A multi-task study's scores, significance tests and files."""

from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy.stats import ttest_ind_from_stats

from activedac.readers import write_table
from activedac.studies import metrics
from activedac.studies.statistics import paired_p_value

SVM = "svm"
METRICS = ("uar", "macro_f1", "accuracy")
_TABLES = ("scores", "baselines", "classes", "significance", "epochs")
OUTPUTS = (*(f"{name}.csv" for name in _TABLES), "report.html", "tasks.png", "classes.png")


@dataclass(frozen=True, eq=False)
class MultitaskResults:
    """`runs` has an entry for each method and trial, with all inputs and with text alone."""

    settings: dict[str, Any]
    data: dict[str, Any]
    runs: list[dict[str, Any]]

    @property
    def methods(self) -> list[str]:
        return list(self.settings["methods"])

    def runs_of(self, method: str, all_inputs: bool = True) -> list[dict[str, Any]]:
        return [r for r in self.runs if (r["method"], r["all_inputs"]) == (method, all_inputs)]

    def scores_of(self, method: str, all_inputs: bool = True) -> pd.DataFrame:
        """Test scores, a row a trial."""
        rows = [run | metrics.scores(run["confusion"]) for run in self.runs_of(method, all_inputs)]
        return pd.DataFrame(rows, columns=["method", "trial", *METRICS])

    @property
    def best_method(self) -> str:
        """The schedule with the best validation scores. Test scores have no say."""
        return max(
            self.methods, key=lambda m: sum(max(r["validation_scores"]) for r in self.runs_of(m))
        )

    @cached_property
    def scores(self) -> pd.DataFrame:
        return pd.concat(map(self.scores_of, self.methods), ignore_index=True)

    @cached_property
    def baselines(self) -> pd.DataFrame:
        """The SVM and, if there is a second modality, every method on text alone."""
        text_only = [*self.methods, SVM] if self.data["has_text_only"] else []
        frames = [self.scores_of(method, False).assign(inputs="text") for method in text_only]
        return pd.concat([self.scores_of(SVM).assign(inputs="all"), *frames], ignore_index=True)

    @cached_property
    def classes(self) -> pd.DataFrame:
        """Each act's scores, in the trials whose test rows have that act."""
        table = pd.concat(
            pd.DataFrame(
                {"method": method, "trial": run["trial"], "act": self.data["acts"]}
                | metrics.per_class(run["confusion"])
            )
            for method in [*self.methods, SVM]
            for run in self.runs_of(method)
        )
        return table[table["support"] > 0].reset_index(drop=True)

    @cached_property
    def acts_by_size(self) -> list[str]:
        """The rarest first."""
        return list(self.classes.groupby("act")["support"].sum().sort_values(kind="stable").index)

    @cached_property
    def significance(self) -> pd.DataFrame:
        """The bandit (or else the first method) against each other one."""
        method = "bandit" if "bandit" in self.methods else self.methods[0]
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
                        "welch_p": welch_p_value(own, theirs),
                        "paired_p": paired_p_value(own - theirs),
                    }
                )
        return pd.DataFrame(rows)

    @cached_property
    def epochs(self) -> pd.DataFrame:
        return pd.DataFrame(
            (
                (method, run["trial"], epoch, *step)
                for method in self.methods
                for run in self.runs_of(method)
                for epoch, step in enumerate(
                    zip(run["choices"], run["validation_scores"], strict=True), 1
                )
            ),
            columns=["method", "trial", "epoch", "task", "validation_score"],
        )

    def write_tables(self, directory: Path) -> None:
        for name in _TABLES:
            write_table(getattr(self, name), directory / f"{name}.csv")


def welch_p_value(first: np.ndarray, second: np.ndarray) -> float:
    """Two-sided. NaN for a single trial."""
    if len(first) < 2:
        return np.nan
    if not (first.std() or second.std()):
        return float(first[0] == second[0])
    summaries = [n for s in (first, second) for n in (s.mean(), s.std(ddof=1), len(s))]
    return float(ttest_ind_from_stats(*summaries, equal_var=False).pvalue)
