"""`activedac init`: create a project without a server."""

from pathlib import Path
from typing import Any

import click

from activedac.cli import options, project_options
from activedac.cli.data import read_options
from activedac.cli.output import say
from activedac.project import Settings
from activedac.readers import ReadOptions


@click.command()
@project_options.project
@click.option("--data", required=True, metavar="FILE", help=project_options.DATA_HELP)
@project_options.acts
@project_options.only_speaker
@project_options.audio
@options.from_settings(Settings)
@options.from_settings(ReadOptions)
def command(project: Path, data: str, acts: str | None, audio: Path | None, **given: Any) -> None:
    """Create a labelling project from your data."""
    settings = project_options.settings_in(given)
    project_options.create(project, data, acts, settings, read_options(given), audio=audio).close()
    say(f"Created {project}. Label it with `activedac label`, or in sheets from `suggest`.")
