"""`activedac label`: the annotation page."""

from pathlib import Path
from typing import Any

import click

from activedac.cli import options, project_options
from activedac.cli.data import (
    read_options,
)
from activedac.cli.output import say
from activedac.project import Settings, Store, answers, views
from activedac.readers import ReadOptions


@click.command()
@project_options.project
@click.option("--data", metavar="FILE", help=project_options.DATA_HELP)
@project_options.acts
@click.option("--annotator", metavar="NAME", help="Your name, if not your login name.")
@click.option(
    "--host",
    default="127.0.0.1",
    show_default=True,
    help="The address to serve on. Any but loopback needs a token.",
)
@click.option("--port", type=click.IntRange(0, 65535), help="8765, or any that is free.")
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
    host: str,
    port: int | None,
    token: str | None,
    browser: bool,
    **given: Any,
) -> None:
    """Label in your browser. With --data, a project that doesn't exist yet is created."""
    from activedac.web.server import Server

    settings, reading = options.given_for(Settings, given), read_options(given)
    name = project_options.annotator_name(annotator)
    with Server(host, port, token) as server:
        is_new = data is not None and not project.exists()
        if data is not None and is_new:
            project_options.create_project(project, data, acts, settings, reading)
        with Store.open(project) as store:
            if not is_new:
                project_options.update_project(store, data, acts, settings, reading)
            say(views.summary(store))
            say(f"Label at {server.url} and press Ctrl+C here to stop.")
            if server.is_shared:
                say("Anyone with this link can read the transcripts. Traffic is not encrypted.")
            # Behind a token there may be several people, so the page asks each for a name.
            server.run(
                store, name or ("" if server.token else answers.default_annotator()), browser
            )
            print()
            say(views.summary(store))
