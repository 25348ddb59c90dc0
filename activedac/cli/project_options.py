"""The options of the commands that create and open projects."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import click

from activedac.cli import with_option_names
from activedac.cli.options import path
from activedac.cli.output import say
from activedac.errors import UserError
from activedac.project.tag_set import act_names
from activedac.readers import ReadOptions
from activedac.wording import listed
lazy from activedac.dialogue import Corpus
lazy from activedac.project import Project
lazy from activedac.readers import describe

_LISTED = 20
DATA_HELP = "The utterances: a file, a folder or a corpus name."
project = click.argument("project", type=path)
acts = click.option("--acts", metavar="A,B,C", help="The tag set. Sheets may then use no others.")
annotator = click.option("--annotator", metavar="NAME", help="Your name, if not your login name.")
audio = click.option(
    "--audio", type=path, metavar="FOLDER_OR_FILE", help="Recordings for the page to play."
)
size = click.option(
    "-n", "--size", type=click.IntRange(1), default=50, show_default=True, help="How many."
)


def say_what_was_read(corpus: Corpus) -> None:
    say(with_option_names(describe(corpus)))


def say_list(heading: str, lines: Sequence[str]) -> None:
    """Print the first lines of a list under a heading, or nothing if it is empty."""
    if lines:
        say(heading)
    for line in lines[:_LISTED]:
        say(f"  {line}")
    if len(lines) > _LISTED:
        say(f"  and {len(lines) - _LISTED:,} more")


def open_as_text(path: Path, annotator: str | None = None) -> Project:
    """Open a project so that it gives every act as text, even if Python gave it integers."""
    opened = Project.open(path, annotator)
    opened.acts.are_integers = False
    return opened


def create(
    path: Path,
    data: str,
    acts: str | None,
    settings: Mapping[str, Any],
    reading: ReadOptions,
    annotator: str | None = None,
    audio: Path | None = None,
) -> Project:
    opened = Project.create(
        path, data, acts, annotator, reading, say_what_was_read, audio, **settings
    )
    if acts and (others := opened.acts.names()[len(act_names(acts)) :]):
        say(f"The data also has acts that --acts lacks, which are kept: {', '.join(others)}.")
    return opened


def open_or_create(
    path: Path,
    data: str | None,
    acts: str | None,
    settings: Mapping[str, Any],
    reading: ReadOptions,
    annotator: str | None = None,
    audio: Path | None = None,
) -> Project:
    """Create the project if it is new. If not, apply the options that differ from its own."""
    if data is not None and not path.exists():
        return create(path, data, acts, settings, reading, annotator, audio)
    opened = open_as_text(path, annotator)
    try:
        _update(opened, data, acts, settings, reading)
        opened.configure(audio=audio)
    except BaseException:
        opened.close()
        raise
    return opened


def _update(
    opened: Project,
    data: str | None,
    acts: str | None,
    settings: Mapping[str, Any],
    reading: ReadOptions,
) -> None:
    if data is not None and not opened.was_made_from(data):
        say_what_was_read(corpus := opened.read(data, reading))
        if not opened.has(corpus):
            raise UserError(
                f"{opened.path} holds other utterances than {data}. Leave out --data to go on "
                "with it, take them in with `activedac add`, or name a new project."
            )
        say(f"{opened.path} has these utterances already. Acts in the data are not read again.")
    before = opened.settings
    with opened.transaction():
        opened.configure(**settings)
        former = [] if acts is None else opened.acts.fix(act_names(acts))
    if former:
        say(f"Not added again, since they were renamed or removed: {listed(former)}.")
    if opened.settings != before:
        say(f"Saved the settings: {', '.join(f'{k} {v}' for k, v in settings.items())}.")
