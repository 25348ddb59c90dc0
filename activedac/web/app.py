"""The web application: the page's files and the calls under /api/."""

import mimetypes
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from fastapi import FastAPI
from fastapi.staticfiles import StaticFiles

from activedac.project import Project
from activedac.project.supervisor import Supervisor
from activedac.web.guard import Guard
from activedac.web.refusals import explain_errors
from activedac.web.routes import audio, files, finding, history, labelling, tag_set, turns
from activedac.web.routes.tabs import Tabs


@dataclass(frozen=True)
class OwnerName:
    """The name of the person who started the server. Only the first visitor is given it."""

    name: str
    is_login: bool = False


def build_app(
    project: Project,
    model: Supervisor,
    token: str | None = None,
    owner_name: OwnerName | None = None,
) -> FastAPI:
    """The ASGI application for one open project."""
    app = FastAPI(openapi_url=None)
    app.add_middleware(Guard, token=token)
    explain_errors(app)
    tabs, unclaimed_names = Tabs(project, model), iter([owner_name])

    @app.get("/api/project")
    def describe() -> dict[str, Any]:
        return {
            "name": project.path.name,
            "has_audio": bool(project.audio),
            "status": tabs.status(),
        }

    @app.post("/api/claim-name")
    def claim_name() -> OwnerName | None:
        return next(unclaimed_names, None)

    for router in (
        labelling.routes(project, tabs),
        turns.routes(project, tabs),
        history.routes(project, tabs),
        finding.routes(project),
        tag_set.routes(project, tabs),
        audio.routes(project, token),
        files.routes(project),
    ):
        app.include_router(router, prefix="/api")
    mimetypes.add_type("text/javascript", ".js")  # Windows may call it plain text.
    app.mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True))
    return app
