"""`activedac multitask`: compare ways to schedule auxiliary tasks."""

from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

import typer

from activedac.cli.data_options import option, with_read_options
from activedac.cli.model_files import check_model_path, load_data_or_project
from activedac.errors import UserError

if TYPE_CHECKING:
    from activedac.readers import ReadOptions


def _names(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(name.strip() for name in text.split(",") if name.strip()))


@with_read_options
def command(
    data: Annotated[
        str, typer.Argument(metavar="DATA", help="emotyda (8 acts unless --tagset 12), or a file.")
    ],
    read_options: "ReadOptions",
    method: Annotated[str, option("LIST", "Schedules to compare.")] = "single,uniform,bandit",
    aux: Annotated[
        str | None,
        option(
            "LIST",
            "Auxiliary columns, each maybe with :class or :rating; else any of emotion, speaker, "
            "arousal, valence and dominance.",
        ),
    ] = None,
    trials: Annotated[int, option("N", "Each has its own split.")] = 10,
    epochs: Annotated[int, option("N", "Each trains one task.")] = 100,
    split: Annotated[
        str | None,
        option("UNIT", "Hold out by dialogue, utterance (emotyda's default) or any column."),
    ] = None,
    validation_share: Annotated[
        float | None, option("X", "0.2, or 0.1 for emotyda's 12 acts.")
    ] = None,
    test_share: Annotated[float | None, option("X", "0.1, or 0.2 for emotyda's 12 acts.")] = None,
    refit: Annotated[
        bool, typer.Option("--refit", help="Before the test, learn the validation rows too.")
    ] = False,
    before: Annotated[int, option("N", "Earlier utterances as context.")] = 2,
    after: Annotated[int, option("N", "Later ones; only 0 runs live.")] = 0,
    save: Annotated[
        Path | None, option("MODEL", "Save a model of the schedule that validates best.")
    ] = None,
    jobs: Annotated[int | None, option("N", "Processes; -1 is one a core.")] = None,
    seed: Annotated[int, option("N", "Decides the splits and every random choice.")] = 0,
    out: Annotated[Path | None, option("DIR", "Else a new folder in results/.")] = None,
    overwrite: Annotated[
        bool, typer.Option("--overwrite", help="Replace results of other settings.")
    ] = False,
) -> None:
    """Train on the acts and on auxiliary tasks, and compare ways to choose the task."""
    from activedac.classifier import save_model
    from activedac.cli.terminal import invocation, print_table, progress_bar
    from activedac.evaluation.directory import MANIFEST, claim_directory, default_directory
    from activedac.evaluation.multitask import MultitaskSettings, MultitaskStudy
    from activedac.evaluation.multitask_results import OUTPUTS
    from activedac.evaluation.workers import check_jobs
    from activedac.report import multitask_tables as tables
    from activedac.report.multitask import write_report

    settings = MultitaskSettings(
        methods=_names(method.lower()),
        auxiliary=_names(aux or ""),
        trials=trials,
        epochs=epochs,
        split=split,
        validation_share=validation_share,
        test_share=test_share,
        refit=refit,
        before=before,
        after=after,
        seed=seed,
    )
    check_jobs(jobs)
    if save:
        check_model_path(save := save.expanduser(), data, read_options.side_table)
    if data.lower() == "emotyda" and not read_options.tagset:
        read_options = replace(read_options, tagset="8")
    study = MultitaskStudy(load_data_or_project(data, read_options), settings)
    print(f"Tasks: {', '.join(map(str, study.tasks))}.", flush=True)

    out = out.expanduser() if out else default_directory(study.corpus.name, study.recorded)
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
