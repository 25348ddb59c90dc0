"""The options of the commands that create and open projects."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import click

from activedac.cli.data import say_what_was_read
from activedac.cli.options import given_for, path
from activedac.cli.output import say
from activedac.errors import UserError
from activedac.project.drafting import as_stated
from activedac.readers import ReadOptions
from activedac.scheme import Dimension
from activedac.wording import listed
lazy from activedac.project import Project, Settings

_LISTED = 20
DATA_HELP = "The utterances: a file, a folder or a corpus name."
project = click.argument("project", type=path)
acts = click.option(
    "--acts", metavar="A,B,C|FILE", help="The tag set, or a codebook. Sheets may use no others."
)
only_speaker = click.option(
    "--only-speaker", multiple=True, metavar="NAME", help="Label only these. The rest is context."
)
annotator = click.option("--annotator", metavar="NAME", help="Your name, if not your login name.")
audio = click.option(
    "--audio", type=path, metavar="FOLDER_OR_FILE", help="Recordings for the page to play."
)
size = click.option(
    "-n", "--size", type=click.IntRange(1), default=50, show_default=True, help="How many."
)


def settings_in(given: Mapping[str, Any]) -> dict[str, Any]:
    """The options that were given for `Project.configure`."""
    only = {"only_speaker": list(given["only_speaker"])} if given["only_speaker"] else {}
    return given_for(Settings, given) | only


def scope(dimension: Dimension) -> str:
    """Whom a dimension is for and whether it takes several acts, in brackets, if that is news."""
    notes = [f"for {', '.join(dimension.speakers)}"] if dimension.speakers else []
    notes += ["any number, as a+b or none"] * dimension.several
    return f" ({'; '.join(notes)})" if notes else ""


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
    stated = as_stated(acts)
    if acts and (
        others := [a.name for a in opened.acts if a.name not in stated.acts_of(a.dimension)]
    ):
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
        former = [] if acts is None else opened.acts.fix(acts)
        if reading.guess_column or reading.rules:
            say(opened.use_guesses(reading.guess_column, reading.rules))
    if former:
        say(f"Not added again, since they were renamed or removed: {listed(former)}.")
    if opened.settings != before:
        say(f"Saved the settings: {', '.join(f'{k} {v}' for k, v in settings.items())}.")
