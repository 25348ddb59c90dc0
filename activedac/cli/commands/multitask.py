"""`activedac multitask`: compare ways to schedule auxiliary tasks."""

from dataclasses import replace
from pathlib import Path
from typing import Any

import click

from activedac.cli import options
from activedac.cli.data import (
    check_model_path,
    load_data_or_project,
    read_options,
)
from activedac.errors import UserError
from activedac.models.settings import ModelSettings
from activedac.readers import ReadOptions


def _names(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name.strip() for name in text.split(",") if name.strip()))


@click.command()
@click.argument("data")
@click.option(
    "--method", default="single,uniform,bandit", metavar="LIST", help="Schedules to compare."
)
@click.option(
    "--aux",
    metavar="LIST",
    help="Auxiliary columns, each maybe with :class or :rating; else any of emotion, speaker, "
    "arousal, valence and dominance.",
)
@click.option("--trials", type=int, metavar="N", help="Each has its own split.")
@click.option("--epochs", type=int, metavar="N", help="Each trains one task.")
@click.option(
    "--split",
    metavar="UNIT",
    help="Hold out by dialogue, utterance (emotyda's default) or any column.",
)
@click.option("--validation-share", type=float, help="0.2, or 0.1 for emotyda's 12 acts.")
@click.option("--test-share", type=float, help="0.1, or 0.2 for emotyda's 12 acts.")
@click.option("--refit", is_flag=True, help="Before the test, learn the validation rows too.")
@options.from_settings(ModelSettings, without=["features", "cost", "solver"])
@click.option(
    "--save",
    type=options.path,
    metavar="MODEL",
    help="Save a model of the schedule that validates best.",
)
@options.force
@click.option("--jobs", type=int, metavar="N", help="Processes; -1 is one a core.")
@click.option("--seed", type=int, metavar="N", help="Decides the splits and every random choice.")
@click.option("--out", type=options.path, metavar="DIR", help="Else a new folder in results/.")
@click.option("--overwrite", is_flag=True, help="Replace results of other settings.")
@options.from_settings(ReadOptions)
def command(
    data: str,
    method: str,
    aux: str | None,
    save: Path | None,
    force: bool,
    jobs: int | None,
    out: Path | None,
    overwrite: bool,
    **given: Any,
) -> None:
    """Train on the acts and on auxiliary tasks, and compare ways to choose the task."""
    from activedac.cli.terminal import invocation, print_table, progress_bar
    from activedac.models.storage import save_model
    from activedac.report import multitask_tables as tables
    from activedac.report.multitask import write_report
    from activedac.studies.directory import MANIFEST, claim_directory, default_directory
    from activedac.studies.multitask import MultitaskSettings, MultitaskStudy
    from activedac.studies.multitask_results import OUTPUTS
    from activedac.studies.workers import check_jobs

    settings = MultitaskSettings(
        methods=_names(method.lower()),
        auxiliary=_names(aux or ""),
        **options.given_for(MultitaskSettings, given),
    )
    reading = read_options(given)
    check_jobs(jobs)
    if save:
        check_model_path(save, force, data, reading.side_table)
    if data.lower() == "emotyda" and not reading.tagset:
        reading = replace(reading, tagset="8")
    study = MultitaskStudy(load_data_or_project(data, reading), settings)
    print(f"Tasks: {', '.join(map(str, study.tasks))}.", flush=True)

    out = out or default_directory(study.corpus.name, study.recorded)
    if save and save.resolve() in [(out / name).resolve() for name in ("", MANIFEST, *OUTPUTS)]:
        raise UserError(f"The results need the name {save}. Give --save another.")
    notes = {"data": study.description, "command": invocation()}
    claim_directory(out, study.recorded, OUTPUTS, overwrite, notes=notes)
    with progress_bar(f"Split by {study.recorded['split']}") as progress:
        results = study.run(jobs, progress)
    results.write_tables(out)
    write_report(results, out, invocation())
    print_table(tables.overall_table(results), "Test scores: mean ± deviation")
    print(f"{tables.verdict(results)}\nResults are in {out}; open {out / 'report.html'}")
    if save:
        save_model(study.final_model(results.best_method), save)
        print(f"Saved a model trained by {results.best_method}, which validated best, to {save}.")
