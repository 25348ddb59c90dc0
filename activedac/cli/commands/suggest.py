"""`activedac suggest`: the next items as a sheet."""

from pathlib import Path

import click

from activedac.cli import options, project_options
from activedac.cli.output import say
from activedac.project import Store, answers, views


@click.command()
@project_options.project
@options.out_table
@click.option(
    "-n", "--size", type=click.IntRange(1), default=50, show_default=True, help="How many items."
)
@click.option(
    "--annotator", metavar="NAME", help="Who the sheet is for. Each name gets other items."
)
@options.force
def command(project: Path, out: Path, size: int, annotator: str | None, force: bool) -> None:
    """Write the next items to label as a sheet. Fill in its act column, then import it."""
    from activedac.project.sheet_reading import check_replaceable
    from activedac.project.suggesting import write_sheet
    from activedac.readers import check_writable
    from activedac.readers.assemble import counted

    name = project_options.annotator_name(annotator) or answers.default_annotator()
    with Store.open(project) as store:
        check_replaceable(store, out, force)
        check_writable(out)
        written, repeated = write_sheet(store, out, size, name)
        say(views.summary(store))
        say(f"Wrote {counted(written, 'item')} to {out}.")
        if repeated:
            say(
                f"Still unanswered from an earlier sheet, and so listed again: {repeated:,}. "
                "For someone else's sheet, use --annotator NAME."
            )
        if written < size:
            held = answers.progress(store)[answers.PENDING] - written
            say(f"Others have the remaining {held:,}." if held else "Nothing else is left to ask.")
        if written:
            acts = ", ".join(answers.act_counts(store)) or "acts of your choice"
            say(f"Fill in the act column with: {acts}. Write skip to pass over an item.")
