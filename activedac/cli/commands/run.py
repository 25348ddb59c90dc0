"""`activedac run`: compare query strategies."""

from dataclasses import replace
from typing import Any

import click

from activedac.active.settings import LoopSettings
from activedac.cli import options, with_option_names
from activedac.cli.data import load_and_describe, read_options
from activedac.cli.output import say
from activedac.models.settings import ModelSettings
from activedac.readers import ReadOptions
from activedac.studies.curves.settings import DEFAULTS, SWEEPABLE, CurveSettings
from activedac.studies.options import RunOptions
lazy from activedac.api import for_test_data, run_curves
lazy from activedac.cli.terminal import invocation, print_table, print_verdict, progress_bar
lazy from activedac.report.curves import tables
lazy from activedac.studies.curves.study import CurveStudy
lazy from activedac.studies.folder import default_path

_SHOWN_DEFAULTS = DEFAULTS | {"batch_size": "100; 50 for dihana, 20 for demo"}


@click.command()
@click.argument("data")
@options.from_settings(LoopSettings, lists=SWEEPABLE, defaults=_SHOWN_DEFAULTS)
@options.from_settings(ModelSettings, lists=SWEEPABLE)
@options.from_settings(CurveSettings, lists=SWEEPABLE)
@click.option("--test", metavar="DATA", help="Score on this data, with several seeds for folds.")
@options.from_settings(RunOptions)
@options.from_settings(ReadOptions)
@options.acts
def command(data: str, test: str | None, **given: Any) -> None:
    """Compare query strategies with cross-validated learning curves.

    DATA is demo, switchboard, dihana, mrda, emotyda, a file or a folder.
    A LIST with commas sweeps its setting; in a list, none stands for no value.
    The same command resumes an interrupted run.
    """

    running, reading = RunOptions(**options.given_for(RunOptions, given)), read_options(given)
    corpus = load_and_describe(data, reading)
    tested = None if test is None else load_and_describe(test, for_test_data(reading, corpus))
    settings = {name: given[name] for name in DEFAULTS if given.get(name) is not None}
    study = CurveStudy(corpus, tested, **settings)
    for remark in study.manifest["data"]["remarks"]:
        say(with_option_names(remark))
    out, recorded = running.out or default_path(study.manifest), study.manifest["settings"]
    unit = "seeds" if recorded["test_hash"] else f"folds by {recorded['split']}"
    folds = f"{len(recorded['folds_run'])} of {recorded['folds']} {unit}"
    with progress_bar(folds) as progress:
        comparison = run_curves(study, replace(running, out=out), invocation(), progress)
    for name, one in comparison.parts.items():
        print_table(tables.budget_table(one), f"{name}: {tables.budget_title(one)}")
    together = "All dimensions: " * bool(comparison.parts)
    print_table(tables.budget_table(comparison), together + tables.budget_title(comparison))
    if not comparison.chose_nothing:
        print_table(tables.baseline_table(comparison), tables.baseline_title(comparison))
    if len(comparison.series) > 2 and not comparison.chose_nothing:
        print_table(tables.leads_table(comparison), f"The lead of {comparison.best.name}")
    if blocks := comparison.describe_blocks():
        say(blocks)
    print_verdict(comparison.verdict, out)
