"""`activedac split`: cut a turn into parts, or join them again."""

from pathlib import Path

import click

from activedac.cli import project_options
from activedac.cli.output import say
lazy from activedac.project import Project


@click.command()
@project_options.project
@click.argument("utterance", metavar="ID")
@click.option("--at", metavar="WORDS", help="The first words of the second part.")
@click.option("--join", is_flag=True, help="Put back the whole turn that this is a part of.")
@project_options.annotator
def command(
    project: Path, utterance: str, at: str | None, join: bool, annotator: str | None
) -> None:
    """Split the utterance with this ID in two, so that each part gets an act of its own."""
    if join == bool(at):
        raise click.UsageError("Give either --at or --join.")
    with Project.open(project, annotator) as opened:
        set_aside = opened.set_aside(utterance, join)
        for item in opened.split(utterance, at) if at else [opened.join(utterance)]:
            say(f"{item.id}  {item.text}")
    if set_aside:
        say(f"{set_aside} `activedac undo` brings back what was there.")
