"""`activedac label`: the labelling page."""

from pathlib import Path
from typing import Any

import click

from activedac.cli import options, project_options
from activedac.cli.data import read_options
from activedac.cli.output import say
from activedac.project import Settings
from activedac.readers import ReadOptions
lazy from activedac.web.server import Server


@click.command()
@project_options.project
@click.option("--data", metavar="FILE", help=project_options.DATA_HELP)
@project_options.acts
@project_options.only_speaker
@project_options.annotator
@project_options.audio
@options.host
@options.port
@click.option(
    "--token", envvar="ACTIVEDAC_TOKEN", help="The page's secret. Made up if one is needed."
)
@click.option("--browser/--no-browser", default=True, help="Open the page in your browser.")
@options.from_settings(Settings)
@options.from_settings(ReadOptions)
def command(
    project: Path,
    data: str | None,
    acts: str | None,
    annotator: str | None,
    audio: Path | None,
    host: str,
    port: int | None,
    token: str | None,
    browser: bool,
    **given: Any,
) -> None:
    """Label in your browser. With --data, a project that doesn't exist yet is created."""
    settings, reading = project_options.settings_in(given), read_options(given)
    with (
        Server(host, port, token) as server,
        project_options.open_or_create(
            project, data, acts, settings, reading, annotator, audio
        ) as opened,
    ):
        say(opened.summary())
        say(f"Label at {server.url} and press Ctrl+C here to stop.")
        if server.is_shared:
            say("Anyone with this link can read the transcripts. Traffic is not encrypted.")
        server.run(opened, is_named=bool(annotator), open_browser=browser, report=say)
        print()
        say(opened.summary())
