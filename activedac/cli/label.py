"""`activedac label`: the annotation page."""

from typing import TYPE_CHECKING, Annotated, Any

import typer

from activedac.cli import project_options as options
from activedac.cli.data_options import with_read_options
from activedac.cli.project_options import say
from activedac.project import Store, answers, views

if TYPE_CHECKING:
    from activedac.readers import ReadOptions


@with_read_options
@options.with_settings
def command(
    project: options.Project,
    data: Annotated[str | None, typer.Option(metavar="FILE", help=options.DATA_HELP)] = None,
    acts: options.Acts = None,
    annotator: Annotated[
        str | None, typer.Option(metavar="NAME", help="Your name, if not your login name.")
    ] = None,
    host: Annotated[
        str, typer.Option(help="The address to serve on. Any but loopback needs a token.")
    ] = "127.0.0.1",
    port: Annotated[
        int | None, typer.Option(min=0, max=65535, help="[default: 8765, or any that is free]")
    ] = None,
    token: Annotated[
        str | None,
        typer.Option(envvar="ACTIVEDAC_TOKEN", help="The page's secret. Made up if one is needed."),
    ] = None,
    browser: Annotated[bool, typer.Option(help="Open the page in your browser.")] = True,
    *,
    settings: dict[str, Any],
    read_options: "ReadOptions",
) -> None:
    """Label in your browser. With --data, a project that doesn't exist yet is created."""
    from activedac.web.server import Server

    name = options.annotator_name(annotator)
    with Server(host, port, token) as server:
        is_new = data is not None and not project.exists()
        if data is not None and is_new:
            options.create_project(project, data, acts, settings, read_options)
        with Store.open(project) as store:
            if not is_new:
                options.update_project(store, data, acts, settings, read_options)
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
