"""`activedac export`: every utterance, with labels and predictions."""

from pathlib import Path

import click

from activedac.cli import options, project_options
from activedac.cli.output import say
from activedac.project import Store, answers


@click.command()
@project_options.project
@options.out_table
@options.force
def command(project: Path, out: Path, force: bool) -> None:
    """Write every utterance: people's labels in act, the model's in predicted_act."""
    from activedac.project.exporting import export
    from activedac.project.sheet_reading import check_replaceable
    from activedac.readers import check_writable
    from activedac.readers.assemble import counted

    with Store.open(project) as store:
        check_replaceable(store, out, force)
        check_writable(out)
        predicted = export(store, out)
        counts = answers.progress(store)
    say(
        f"Wrote {counted(counts['total'], 'utterance')} to {out}: {counts['labelled']:,} with an "
        f"act, {predicted:,} with a prediction."
    )
    if not predicted and counts["labelled"] < counts["total"]:
        say("Predictions start once two different acts have been given.")
