"""`activedac export`: every utterance, with labels and predictions."""

from pathlib import Path

import click

from activedac.cli import options, project_options
from activedac.cli.output import say
from activedac.wording import counted
lazy from activedac.project import Project


@click.command()
@project_options.project
@click.option(
    "--out",
    type=options.path,
    required=True,
    metavar="FILE",
    help="A .csv, .tsv, .xlsx or .jsonl file, or a .project file for a sound copy.",
)
@click.option("--answers", is_flag=True, help="Write every person's answers instead, one a row.")
@options.force
def command(project: Path, out: Path, answers: bool, force: bool) -> None:
    """Write every utterance: people's labels in act, the model's in predicted_act."""
    with Project.open(project) as opened:
        written = opened.export_to(out, force, answers)
        counts = opened.progress()["progress"]
    labelled = counts["labelled"]
    if answers:
        say(f"Wrote {counted(written.rows, 'answer')} to {out}.")
    elif out.suffix.lower() == ".project":
        say(f"Copied the project to {out}.")
    else:
        say(
            f"Wrote {counted(written.rows, 'utterance')} to {out}: {labelled:,} with an act, "
            f"{written.predicted:,} with a prediction."
        )
        if not written.predicted and labelled < counts["total"]:
            say("Predictions start once two different acts have been given.")
