"""`activedac import`: answers from a sheet."""

from pathlib import Path

import click

from activedac.cli import options, project_options
from activedac.cli.output import say
from activedac.project import Store, views

_LISTED = 20


@click.command()
@project_options.project
@click.argument("file", type=options.path)
@click.option("--annotator", metavar="NAME", help="Who answered, if not the one the sheet was for.")
@click.option("--add-acts", is_flag=True, help="Add acts that the tag set lacks.")
@click.option(
    "--overwrite", is_flag=True, help="Also replace later corrections and others' answers."
)
def command(
    project: Path, file: Path, annotator: str | None, add_acts: bool, overwrite: bool
) -> None:
    """Take in the answers in a sheet. It may be reordered, partly filled or imported before."""
    from activedac.project.importing import import_sheet
    from activedac.readers.assemble import counted

    with Store.open(project) as store:
        result = import_sheet(
            store, file, project_options.annotator_name(annotator), add_acts, overwrite
        )
        counts = {
            "corrected": len(result.corrected),
            "skipped": result.skipped,
            "already known": result.unchanged,
            "not applied": len(result.kept),
            "blank": result.blank,
        }
        others = "".join(f", {count:,} {what}" for what, count in counts.items() if count)
        say(f"Imported {counted(result.added, 'new answer')}{others}.")
        if result.new_acts:
            say(f"New acts: {', '.join(result.new_acts)}.")
        _list("Corrected:", result.corrected)
        _list("Not applied (--overwrite would apply them):", result.kept)
        say(views.summary(store))


def _list(heading: str, lines: list[str]) -> None:
    if lines:
        say(heading)
    for line in lines[:_LISTED]:
        say(f"  {line}")
    if len(lines) > _LISTED:
        say(f"  and {len(lines) - _LISTED:,} more")
