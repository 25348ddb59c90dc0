"""`activedac redo`: restore what a person last took back."""

from pathlib import Path

import click

from activedac.cli import project_options
from activedac.cli.output import say
from activedac.errors import UserError
lazy from activedac.project import Project


@click.command()
@project_options.project
@project_options.annotator
def command(project: Path, annotator: str | None) -> None:
    """Restore what you last took back, unless you have made a change since."""
    with Project.open(project, annotator) as opened, opened.transaction():
        if (last := opened.next_redo()) is None:
            raise UserError(f"{opened.person()} has nothing to redo. `history` shows who did what.")
        say(f"Redoing: {last.summary}")
        opened.redo()
    say("Redone.")
