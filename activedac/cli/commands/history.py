"""`activedac history`: who changed what."""

from pathlib import Path

import click

from activedac.cli import project_options
from activedac.cli.output import say
lazy from activedac.project import Project

_PREFIXES = {"do": "", "undo": "Undid: ", "redo": "Redid: "}


@click.command()
@project_options.project
@click.option("--annotator", metavar="NAME", help="Only this person's changes.")
@project_options.size
def command(project: Path, annotator: str | None, size: int) -> None:
    """List the project's changes, the newest first. Times are in UTC."""
    with Project.open(project) as opened:
        changes = opened.history(annotator, size + 1, viewer=opened.person(annotator))
    width = max((len(change.author) for change in changes), default=0)
    for change in changes[:size]:
        what = f"{_PREFIXES[change.step]}{change.summary}{' (undone)' * change.is_undone}"
        say(f"{change.time[:19].replace('T', ' ')}  {change.author:<{width}}  {what}")
    if len(changes) > size:
        say("There are earlier changes. Raise -n for more.")
    if not changes:
        say(f"{annotator or 'Nobody'} has made {'no' if annotator else 'a'} change.")
