"""`activedac run`: compare query strategies."""

from pathlib import Path
from typing import Any

import click

from activedac.active.settings import LoopSettings
from activedac.cli import options
from activedac.cli.data import (
    load_and_describe,
    read_options,
)
from activedac.models.settings import ModelSettings
from activedac.readers import ReadOptions


@click.command()
@click.argument("data")
@options.from_settings(LoopSettings, lists=["strategy", "batch_size"])
@click.option("--folds", type=int, metavar="N", help="10, or one a dialogue if there are fewer.")
@click.option("--max-folds", type=int, metavar="N", help="Run only the first N folds.")
@click.option(
    "--split", default="dialogue", metavar="UNIT", help="Hold out by dialogue or by utterance."
)
@options.from_settings(ModelSettings, lists=["before", "cost"])
@click.option("--classifier", metavar="MODULE:NAME", help="Any scikit-learn classifier.")
@click.option("--target", type=float, metavar="X", help="Count labels up to this accuracy, 0 to 1.")
@click.option("--jobs", type=int, metavar="N", help="Processes; else as cores and memory allow.")
@click.option("--scheduler", metavar="ADDRESS", help="Run on this Dask scheduler.")
@click.option("--out", type=options.path, metavar="DIR", help="Else a folder under results/.")
@click.option("--overwrite", is_flag=True, help="Replace results in --out.")
@options.from_settings(ReadOptions)
def command(
    data: str,
    target: float | None,
    jobs: int | None,
    scheduler: str | None,
    out: Path | None,
    overwrite: bool,
    **given: Any,
) -> None:
    """Compare query strategies with cross-validated learning curves.

    DATA is demo, switchboard, dihana, mrda, emotyda, a file or a folder.
    A LIST with commas sweeps its setting. The same command resumes an interrupted run.
    """
    from activedac.api import finish, prepare
    from activedac.cli.terminal import invocation, print_table, progress_bar
    from activedac.report import tables
    from activedac.studies.directory import default_directory
    from activedac.studies.study import Study

    corpus = load_and_describe(data, read_options(given))
    run = prepare(corpus, target, **options.given_for(Study, given))
    out = out or default_directory(corpus.name, run.settings)
    folds_run = len(run.settings["folds_run"])
    with progress_bar(
        f"{folds_run} of {run.settings['folds']} folds by {given['split']}"
    ) as progress:
        results = run.execute(out, invocation(), overwrite, jobs, scheduler, progress)
    comparison = finish(results, out)
    print_table(tables.budget_table(comparison), "Accuracy / macro-F1 (%)")
    print_table(tables.savings_table(comparison), "Against the baseline")
    print(f"{comparison.verdict}\nResults are in {out}; open {out / 'report.html'}")
