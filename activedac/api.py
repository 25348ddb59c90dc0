"""What `activedac run` does, from Python."""

from pathlib import Path
from typing import TYPE_CHECKING, Any

import pandas as pd

from activedac.dialogue import Corpus
from activedac.errors import UserError
from activedac.readers import ReadOptions, load
from activedac.report.curves import tables
from activedac.studies.curves.results import OUTPUTS, CurveResults
from activedac.studies.curves.study import CurveStudy
from activedac.studies.folder import ResultsFolder
from activedac.studies.options import RunOptions
from activedac.studies.runner import Progress, run_trials

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Comparison(CurveResults):
    """Results as data frames (`curves`, `full`, `statistics`, `stopping`) and as figures."""

    @property
    def verdict(self) -> str:
        return tables.verdict(self)

    def plot(self, metric: str = "accuracy") -> "Figure":
        """The learning curves, in `accuracy`, `macro_f1` or `uar`."""
        from activedac.report.curves.figures import METRIC_NAMES, curves_figure

        if metric not in METRIC_NAMES:
            raise UserError(f"Unknown metric {metric!r}. Use one of {', '.join(METRIC_NAMES)}.")
        return curves_figure(self, metric)

    def plot_batch_sizes(self) -> "Figure":
        from activedac.report.curves.figures import batch_size_figure

        return batch_size_figure(self)

    def plot_bandit(self) -> "Figure":
        from activedac.report.curves.figures import bandit_figure, choosing_series

        if not choosing_series(self):
            raise UserError("No arm was chosen in these results. Run the strategy `bandit`.")
        return bandit_figure(self)


def load_corpus(data: str | Path | pd.DataFrame, **options: Any) -> Corpus:
    """Read a named corpus, a file, a folder or a data frame. Options are `ReadOptions`' fields."""
    return load(data, ReadOptions(**options))


def load_results(directory: str | Path) -> Comparison:
    """Open what `run` or `compare` saved."""
    return Comparison.load(ResultsFolder.open(Path(directory)))


def run_curves(
    study: CurveStudy, options: RunOptions, command: str, progress: Progress = lambda *_: None
) -> Comparison:
    """Run or resume a study and, if `options` name a folder, write its tables and report there."""
    manifest = study.manifest | {"command": command}
    if options.out is None:
        return Comparison(manifest, run_trials(study, options, None, progress))
    from activedac.report.curves.page import write_report

    folder = ResultsFolder.claim(options.out, manifest, OUTPUTS, options)
    comparison = Comparison(manifest, run_trials(study, options, folder, progress))
    comparison.write_tables(folder)
    write_report(comparison, folder)
    return comparison


def compare(
    data: str | Path | pd.DataFrame | Corpus,
    *,
    out: str | Path | None = None,
    overwrite: bool = False,
    force: bool = False,
    jobs: int | None = None,
    scheduler: str | None = None,
    tagset: str | None = None,
    **settings: Any,
) -> Comparison:
    """Cross-validated learning curves. `settings` are `run`'s options, with `_` for `-`.

    With `out`, results and the report are saved there, and an interrupted call resumes.
    """
    corpus = data if isinstance(data, Corpus) else load_corpus(data, tagset=tagset)
    options = RunOptions(jobs, scheduler, None if out is None else Path(out), overwrite, force)
    study = CurveStudy(corpus, **settings)
    shown = settings | study.manifest["settings"]
    given = "".join(f", {name}={shown[name]!r}" for name in settings)
    return run_curves(study, options, f"activedac.compare({corpus.name!r}{given})")
