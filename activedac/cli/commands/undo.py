"""`activedac undo`: take back a person's last change."""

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
    """Take back the whole of your last change: an answer, an import, a split or any other."""
    with Project.open(project, annotator) as opened, opened.transaction():
        if (last := opened.next_undo()) is None:
            raise UserError(f"{opened.person()} has nothing to undo. `history` shows who did what.")
        say(f"Undoing: {last.summary}")
        opened.undo()
    say("Undone. `activedac redo` restores it.")
