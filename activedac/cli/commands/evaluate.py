"""`activedac evaluate`"""

from pathlib import Path
from typing import Any

import click

from activedac.cli import options
from activedac.cli.data import read_options
from activedac.cli.model_data import load_model_and_data, min_confidence
from activedac.cli.output import say
from activedac.readers import ReadOptions
from activedac.wording import listed
lazy from activedac.cli.terminal import invocation, print_table
lazy from activedac.models.description import describe_model
lazy from activedac.report.evaluation import page, tables
lazy from activedac.studies.evaluating import evaluate_model


@click.command()
@click.argument("model", type=options.path)
@click.argument("data")
@click.option(
    "--out",
    type=options.path,
    metavar="DIR",
    help="A folder for report.html, scores.json, tables and figures.",
)
@min_confidence
@options.force
@options.from_settings(ReadOptions)
def command(
    model: Path, data: str, out: Path | None, min_confidence: float, force: bool, **given: Any
) -> None:
    """Score a model on labelled data that it was not trained on.

    MODEL is a file that `train` wrote. DATA is a corpus, file, folder or project.
    """

    reading = read_options(given)
    if out:
        page.check_folder(out, force, (data, model, reading.side_table))
    trained, corpus = load_model_and_data(model, data, reading)
    result = evaluate_model(trained, corpus, min_confidence)
    for line in (*describe_model(trained), ""):
        say(line)
    for evaluation in result.dimensions.values():
        prefix = tables.prefix(evaluation)
        for title, table in {
            "Acts, the weakest first, in percent": tables.acts_table(evaluation),
            "The weakest acts": tables.confusions_table(evaluation),
            "By confidence, in percent": tables.coverage_table(evaluation),
            "Thresholds for a wanted accuracy, in percent": tables.thresholds_table(evaluation),
        }.items():
            if not table.empty:
                print_table(table, prefix + title)
        for line in (*tables.summary(evaluation), *tables.warnings(evaluation)):
            say(prefix + line)
    if unlabelled := [name for name in trained.tag_sets if name not in result.dimensions]:
        say(f"The data has no labels in {listed(unlabelled)}.")
    if out:
        page.write_evaluation(result, out, invocation(), force)
        say(f"Results are in {out}; open {out / 'report.html'}")
    else:
        say("Add --out DIR for a report with the surest mistakes and each act's strongest cues.")
