"""`activedac review`: disputed and doubtful labels as a sheet."""

from pathlib import Path

import click

from activedac.cli import options, project_options
from activedac.cli.output import say
from activedac.wording import counted
lazy from activedac.project import Project


@click.command()
@project_options.project
@options.out_table
@project_options.size
@click.option("--annotator", metavar="NAME", help="The reviewer, if not your login name.")
@click.option("--search", default="", metavar="TEXT", help="Only answers to this text.")
@click.option("--act", metavar="ACT", help="Only answers with this act.")
@click.option("--dimension", metavar="NAME", help="The dimension of --act, if several have it.")
@click.option("--by", metavar="NAME", help="Only this person's answers.")
@options.force
def command(
    project: Path,
    out: Path,
    size: int,
    annotator: str | None,
    force: bool,
    search: str,
    **filters: str | None,
) -> None:
    """Write disputed labels, then those that the model most doubts, as a sheet for import.

    With --search, --act or --by, it lists the matching answers instead, newest first.
    """
    with Project.open(project, annotator) as opened:
        written = opened.review_sheet(out, size, force, text=search, **filters)
        say(opened.summary())
    say(f"Wrote {counted(written.rows, 'label')} to {out}.")
    if written.matches > written.rows:
        say(f"There are {written.matches:,} matches. Raise -n for more.")
    if written.rows:
        say("Write your decisions in the empty columns, also where the current act is right.")
