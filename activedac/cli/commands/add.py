"""`activedac add`: more dialogues for a project."""

from pathlib import Path
from typing import Any

import click

from activedac.cli import options, project_options
from activedac.cli.data import read_options
from activedac.cli.output import say
from activedac.project import Project
from activedac.readers import ReadOptions
from activedac.wording import counted, listed


@click.command()
@project_options.project
@click.argument("data")
@options.from_settings(ReadOptions)
def command(project: Path, data: str, **given: Any) -> None:
    """Add the dialogues in DATA that the project lacks. The page may stay open."""
    with Project.open(project) as opened:
        corpus = opened.read(data, read_options(given))
        project_options.say_what_was_read(corpus)
        added = opened.add(corpus)
        known = f" Skipped {added.known:,} that the project has already." if added.known else ""
        say(
            f"Added {counted(added.dialogues, 'dialogue')} with "
            f"{counted(added.utterances, 'utterance')}.{known}"
        )
        if added.edited:
            say(f"These differ a little from the project's, which stay: {listed(added.edited)}.")
        if added.renamed:
            say(f"Some ids were taken, so those dialogues are now {listed(added.renamed)}.")
        if added.new_acts:
            say(f"New acts: {', '.join(added.new_acts)}.")
        say(opened.summary())
