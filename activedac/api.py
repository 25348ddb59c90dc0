"""What `activedac run` does, from Python."""

from collections.abc import Iterable
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np
import pandas as pd

from activedac.dialogue import Corpus
from activedac.errors import UserError
from activedac.readers import ReadOptions, load
from activedac.report import tables
from activedac.studies.results import Results
from activedac.studies.runner import Run
from activedac.studies.study import SWEPT, Study

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Comparison(Results):
    """Results as data frames (`curves`, `full`, `statistics`, `stopping`) and as figures."""

    @property
    def verdict(self) -> str:
        return tables.verdict(self)

    def plot(self, metric: str = "accuracy") -> "Figure":
        """The learning curves, in `accuracy`, `macro_f1` or `uar`."""
        from activedac.report.figures import METRIC_NAMES, curves_figure

        if metric not in METRIC_NAMES:
            raise UserError(f"Unknown metric {metric!r}. Use one of {', '.join(METRIC_NAMES)}.")
        return curves_figure(self, metric)

    def plot_batch_sizes(self) -> "Figure":
        from activedac.report.figures import batch_size_figure

        return batch_size_figure(self)

    def plot_bandit(self) -> "Figure":
        from activedac.report.figures import bandit_figure, choosing_series

        if not choosing_series(self):
            raise UserError("No arm was chosen in these results. Run the strategy `bandit`.")
        return bandit_figure(self)


def load_corpus(data: str | Path | pd.DataFrame, **options: Any) -> Corpus:
    """Read a named corpus, a file, a folder or a data frame. Options are `ReadOptions`' fields."""
    return load(data, ReadOptions(**options))


def load_results(directory: str | Path) -> Comparison:
    """Open what `run` or `compare` saved."""
    return Comparison.load(directory)


def prepare(corpus: Corpus, target: float | None, **settings: Any) -> Run:
    """Check the settings, each of which may be one value or, where it can be swept, several."""
    if target is not None and not 0 < target <= 1:
        raise UserError("`target` is an accuracy from 0 to 1, such as 0.75.")
    if settings.get("batch_size") is None:
        settings["batch_size"] = corpus.batch_size
    for name in {*SWEPT, "arms"} & set(settings):
        value = settings[name]
        several = isinstance(value, Iterable) and not isinstance(value, str)
        settings[name] = tuple(map(_plain, value if several else [value]))
    return Run(corpus, Study(**{name: _plain(value) for name, value in settings.items()}), target)


def _plain(value: Any) -> Any:
    return value.item() if isinstance(value, np.generic) else value


def finish(results: Results, out: Path | None) -> Comparison:
    comparison = Comparison(results.manifest, results.trials)
    if out:
        from activedac.report.curves import write_report

        comparison.write_tables(out)
        write_report(comparison, out)
    return comparison


def compare(
    data: str | Path | pd.DataFrame | Corpus,
    *,
    out: str | Path | None = None,
    overwrite: bool = False,
    target: float | None = None,
    jobs: int | None = None,
    scheduler: str | None = None,
    tagset: str | None = None,
    **settings: Any,
) -> Comparison:
    """Cross-validated learning curves. `settings` are `run`'s options, with `_` for `-`.

    With `out`, results and the report are saved there, and an interrupted call resumes.
    """
    corpus = data if isinstance(data, Corpus) else load_corpus(data, tagset=tagset)
    run = prepare(corpus, target, **settings)
    given = "".join(f", {name}={run.settings.get(name, settings[name])!r}" for name in settings)
    command = f"activedac.compare({corpus.name!r}{given})"
    directory = None if out is None else Path(out)
    return finish(run.execute(directory, command, overwrite, jobs, scheduler), directory)
