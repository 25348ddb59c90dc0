"""`activedac import`: answers from a sheet."""

from pathlib import Path

import click

from activedac.cli import options, project_options
from activedac.cli.output import say
from activedac.cli.project_options import say_list
from activedac.wording import counted
lazy from activedac.project import Project


@click.command()
@project_options.project
@click.argument("file", type=options.path)
@click.option("--annotator", metavar="NAME", help="Who answered, if not the one the sheet was for.")
@click.option("--add-acts", is_flag=True, help="Add acts that the tag set lacks.")
@click.option(
    "--overwrite", is_flag=True, help="Also overrule later corrections and others' answers."
)
@click.option("--guesses", metavar="NAME", help="Take the acts as this source's guesses instead.")
@click.option("--encoding", metavar="NAME", help="The file's encoding, if it is misjudged.")
def command(
    project: Path,
    file: Path,
    annotator: str | None,
    add_acts: bool,
    overwrite: bool,
    encoding: str | None,
    guesses: str | None,
) -> None:
    """Take in the answers in a sheet. It may be reordered, partly filled or imported before."""
    with Project.open(project) as opened:
        result = opened.import_sheet(file, annotator, add_acts, overwrite, encoding, guesses)
        counts = {
            "decided": result.decided,
            "corrected": len(result.corrected),
            "skipped": result.skipped,
            "already known": result.unchanged,
            "not applied": len(result.kept),
            "blank": result.blank,
        }
        others = "".join(f", {count:,} {what}" for what, count in counts.items() if count)
        guessed = f"guesses for {counted(result.guessed, 'utterance')}"
        say(f"Imported {guessed if guesses else counted(result.added, 'new answer')}{others}.")
        if result.new_acts:
            say(f"New acts: {', '.join(result.new_acts)}.")
        say_list("Corrected:", result.corrected)
        say_list("Stored, but another answer stands (see review, or --overwrite):", result.outvoted)
        say_list("Not applied (--overwrite would apply them):", result.kept)
        say_list("Ignored:", result.ignored)
        say(opened.summary())
