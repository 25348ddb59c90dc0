"""Serving the page, with the model's process beside it."""

import re
import secrets
import socket
import threading
import webbrowser
from collections.abc import Callable
from contextlib import suppress
from typing import Self
from urllib.parse import quote

from starlette.types import ASGIApp
lazy import uvicorn

from activedac.errors import UserError
from activedac.project import Project
from activedac.web.guard import is_loopback
lazy from activedac.web.app import OwnerName, build_app

USUAL_PORT = 8765
_TOKEN = re.compile(r"[A-Za-z0-9_.~-]{16,200}")


class Server:
    """The HTTP server of the labelling page, or of a model.

    It listens from the start, so that a bad address is reported before any work is done.
    """

    def __init__(self, host: str, port: int | None, token: str | None) -> None:
        if token is not None and not _TOKEN.fullmatch(token):
            raise UserError("`token` needs 16 to 200 letters, digits, dashes or underscores.")
        self._socket = _listen(host, port)
        address, port = self._socket.getsockname()[:2]
        self.is_shared = not is_loopback(address)
        self.token = token or (secrets.token_urlsafe(24) if self.is_shared else None)
        if address in ("0.0.0.0", "::"):
            address = socket.gethostname()
        self.address = f"http://{f'[{address}]' if ':' in address else address}:{port}/"
        # A browser never sends or logs the part after the #.
        self.url = f"{self.address}#token={self.token}" if self.token else self.address

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._socket.close()

    def run(
        self, project: Project, is_named: bool, open_browser: bool, report: Callable[[str], None]
    ) -> None:
        """Serve until interrupted.

        Parameters
        ----------
        project : Project
            Its `annotator` is the person who starts the server.
        is_named : bool
            Whether that person gave a name. If not, it is the login name.
        open_browser : bool
            Whether to open the page in that person's browser.
        report : callable
            Called with a line of text when the model's process has to be restarted.
        """
        with suppress(KeyboardInterrupt), project.serving(report) as model:
            url, owner_name = self.url, None
            if self.token:
                # Anyone may come first, so the name goes only to the browser that we open.
                url += f"&name={quote(project.annotator)}" if is_named else ""
            elif is_named or project.annotator not in project.annotators():
                owner_name = OwnerName(project.annotator, is_login=not is_named)
            app = build_app(project, model, self.token, owner_name)
            if open_browser:
                threading.Thread(target=webbrowser.open, args=(url,), daemon=True).start()
            self.serve(app)

    def serve(self, app: ASGIApp) -> None:
        """Run an application until interrupted. No request is logged."""
        with suppress(KeyboardInterrupt):
            config = uvicorn.Config(app, log_level="warning", ws="none", lifespan="off")
            uvicorn.Server(config).run([self._socket])


def _listen(host: str, port: int | None) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, USUAL_PORT if port is None else port), family=family)
    except OSError as error:
        if port is None:
            return _listen(host, 0)
        raise UserError(
            f"Can't serve on {host}: {error.strerror}. Choose another `host` or `port`."
        ) from error
    # Connections inherit this. Without it each reply waits 40 ms between its headers and body.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener
