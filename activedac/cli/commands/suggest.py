"""`activedac suggest`: the next items as a sheet."""

from pathlib import Path

import click

from activedac.cli import options, project_options
from activedac.cli.output import say
from activedac.wording import counted


@click.command()
@project_options.project
@options.out_table
@project_options.size
@click.option(
    "--annotator", metavar="NAME", help="Who the sheet is for. Each name gets other items."
)
@click.option("--search", default="", metavar="TEXT", help="Unanswered items with this text.")
@click.option("--like", default="", metavar="ACT", help="Unanswered items most like this act.")
@options.force
def command(
    project: Path, out: Path, size: int, annotator: str | None, search: str, like: str, force: bool
) -> None:
    """Write the next items to label as a sheet. Fill in its act column, then import it."""
    with project_options.open_as_text(project, annotator) as opened:
        written = opened.suggest(out, size, force, search, like)
        say(opened.summary())
        say(f"Wrote {counted(written.rows, 'item')} to {out}.")
        if written.repeated:
            say(
                "Still unanswered from an earlier sheet, and so listed again: "
                f"{written.repeated:,}. For someone else's sheet, use --annotator NAME."
            )
        if written.matches > written.rows:
            say(f"There are {written.matches:,} matches. Raise -n for more.")
        if written.rows < size and not search and not like:
            held = opened.progress()["progress"]["pending"] - written.rows
            left = f"Others have the remaining {held:,}."
            say(left if held > 0 else "Nothing else is left to ask.")
        if written.rows:
            for one in (dimensions := opened.dimensions):
                column = one.name if len(dimensions) > 1 else "act"
                acts = ", ".join(opened.acts.of(one.id).names()) or "acts of your choice"
                say(f"Fill in the {column} column{project_options.scope(one)} with: {acts}.")
            say("Write skip to pass over an item.")
