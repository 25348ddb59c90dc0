"""`activedac serve`: a model behind HTTP."""

from pathlib import Path

import click

from activedac.cli import options
from activedac.cli.model_data import min_confidence
from activedac.cli.output import say
lazy from activedac.models.live import Tagger
lazy from activedac.models.storage import read_model
lazy from activedac.web.server import Server
lazy from activedac.web.tagging import build_tagging_app


@click.command()
@click.argument("model", type=options.path)
@options.host
@options.port
@click.option(
    "--token", envvar="ACTIVEDAC_TOKEN", help="The callers' secret. Made up if one is needed."
)
@min_confidence
def command(
    model: Path, host: str, port: int | None, token: str | None, min_confidence: float
) -> None:
    """Tag conversations over HTTP, with POST /tag.

    MODEL is a file that `train` wrote.
    """
    with Server(host, port, token) as server:
        app = build_tagging_app(Tagger(read_model(model), min_confidence), server.token)
        say(f"Serving {model.name} at {server.address} until you press Ctrl+C here.")
        say(f"POST conversations to {server.address}tag, as {server.address}docs shows.")
        if server.token:
            say(f"Send the header Authorization: Bearer {'YOUR_TOKEN' if token else server.token}")
        if server.is_shared:
            say("Traffic is not encrypted.")
        server.serve(app)
