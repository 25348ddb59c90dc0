"""`activedac correct`: mend an utterance's text or speaker."""

from pathlib import Path

import click

from activedac.cli import project_options
from activedac.cli.output import say
lazy from activedac.project import Project


@click.command()
@project_options.project
@click.argument("utterance", metavar="ID")
@click.option("--text", help="What was really said.")
@click.option("--speaker", metavar="NAME", help="Who really said it.")
@project_options.annotator
def command(
    project: Path, utterance: str, text: str | None, speaker: str | None, annotator: str | None
) -> None:
    """Correct the utterance with this ID. Its answers stay, and exports also give the original."""
    with Project.open(project, annotator) as opened:
        item = opened.correct(utterance, text, speaker)
    say(f"{item.id}  {f'{item.speaker}: ' if item.speaker else ''}{item.text}")
