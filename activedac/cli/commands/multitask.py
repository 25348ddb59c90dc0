"""`activedac multitask`: compare ways to schedule auxiliary tasks."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from activedac.cli import options
from activedac.cli.data import check_model_path, load_data_or_project, read_options
from activedac.cli.output import say
from activedac.errors import UserError
from activedac.models.settings import ModelSettings
from activedac.readers import ReadOptions
from activedac.studies.multitask.settings import MultitaskSettings
from activedac.studies.options import RunOptions
lazy from activedac.cli.terminal import invocation, print_table, print_verdict, progress_bar
lazy from activedac.models.storage import save_model
lazy from activedac.readers import multitask_tagset
lazy from activedac.report.multitask import tables
lazy from activedac.report.multitask.page import MULTITASK_REPORT_FILES, write_multitask_report
lazy from activedac.studies.folder import MANIFEST, ResultsFolder, default_path
lazy from activedac.studies.multitask.results import TABLE_FILES, MultitaskResults
lazy from activedac.studies.multitask.study import MultitaskStudy
lazy from activedac.studies.runner import run_trials


@click.command()
@click.argument("data")
@options.from_settings(MultitaskSettings)
@options.from_settings(ModelSettings, without=["features", "cost", "solver", "sequence"])
@click.option(
    "--save",
    type=options.path,
    metavar="MODEL",
    help="Save a model of the schedule that validates best.",
)
@options.from_settings(RunOptions)
@options.from_settings(ReadOptions)
@options.acts
def command(data: str, save: Path | None, **given: Any) -> None:
    """Train on the acts and on auxiliary tasks, and compare ways to choose the task.

    The same command resumes an interrupted run.
    """

    settings = MultitaskSettings(**options.given_for(MultitaskSettings, given))
    model = ModelSettings(**options.given_for(ModelSettings, given))
    running, reading = RunOptions(**options.given_for(RunOptions, given)), read_options(given)
    if save:
        check_model_path(save, running.force, data, reading.side_table)
    reading = replace(reading, tagset=reading.tagset or multitask_tagset(data))
    study = MultitaskStudy(load_data_or_project(data, reading), settings, model)
    for line in (f"Tasks: {', '.join(map(str, study.tasks))}.", *study.manifest["data"]["remarks"]):
        say(line)

    out, files = (
        running.out or default_path(study.manifest),
        [*TABLE_FILES, *MULTITASK_REPORT_FILES],
    )
    if save and save.resolve() in [(out / name).resolve() for name in ("", MANIFEST, *files)]:
        raise UserError(f"The results need the name {save}. Give --save another.")
    manifest = study.manifest | {"command": invocation()}
    folder = ResultsFolder.claim(out, manifest, files, running)
    with progress_bar(f"Split by {study.splitter.split.unit}") as progress:
        results = MultitaskResults.of_trials(manifest, run_trials(study, running, folder, progress))
    results.write_tables(folder)
    write_multitask_report(results, folder)
    print_table(tables.overall_table(results), "Test scores: mean ± deviation")
    print_verdict(tables.verdict(results), out)
    if save:
        save_model(study.final_model(results.best_method), save)
        say(f"Saved a model trained by {results.best_method}, which validated best, to {save}.")
