"""`activedac run`: compare query strategies."""

from dataclasses import replace
from typing import Any

import click

from activedac.active.settings import LoopSettings
from activedac.cli import options
from activedac.cli.data import load_and_describe, read_options
from activedac.models.settings import ModelSettings
from activedac.readers import ReadOptions
from activedac.studies.curves.settings import DEFAULTS, SWEEPABLE, CurveSettings
from activedac.studies.options import RunOptions

_SHOWN_DEFAULTS = DEFAULTS | {"batch_size": "100; 50 for dihana, 20 for demo"}


@click.command()
@click.argument("data")
@options.from_settings(LoopSettings, lists=SWEEPABLE, defaults=_SHOWN_DEFAULTS)
@options.from_settings(ModelSettings, lists=SWEEPABLE)
@options.from_settings(CurveSettings, lists=SWEEPABLE)
@options.from_settings(RunOptions)
@options.from_settings(ReadOptions)
def command(data: str, **given: Any) -> None:
    """Compare query strategies with cross-validated learning curves.

    DATA is demo, switchboard, dihana, mrda, emotyda, a file or a folder.
    A LIST with commas sweeps its setting. The same command resumes an interrupted run.
    """
    from activedac.api import run_curves
    from activedac.cli.terminal import invocation, print_table, print_verdict, progress_bar
    from activedac.report.curves import tables
    from activedac.studies.curves.study import CurveStudy
    from activedac.studies.folder import default_path

    running = RunOptions(**options.given_for(RunOptions, given))
    corpus = load_and_describe(data, read_options(given))
    study = CurveStudy(corpus, **{n: given[n] for n in DEFAULTS if given.get(n) is not None})
    out, settings = running.out or default_path(study.manifest), study.manifest["settings"]
    folds = f"{len(settings['folds_run'])} of {settings['folds']} folds by {settings['split']}"
    with progress_bar(folds) as progress:
        comparison = run_curves(study, replace(running, out=out), invocation(), progress)
    print_table(tables.budget_table(comparison), "Accuracy / macro-F1 (%)")
    print_table(tables.baseline_table(comparison), tables.baseline_title(comparison))
    if len(comparison.series) > 2:
        print_table(tables.leads_table(comparison), f"The lead of {comparison.best.name}")
    print_verdict(comparison.verdict, out)
