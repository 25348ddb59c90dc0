"""The web application: the page's files, the calls under /api/ and their errors."""

import mimetypes
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from fastapi import FastAPI, Request
from fastapi.exceptions import RequestValidationError
from fastapi.responses import JSONResponse, Response
from fastapi.staticfiles import StaticFiles

from activedac.errors import UserError
from activedac.project import Project, UnknownRow
from activedac.project.supervisor import Supervisor
from activedac.web.guard import Guard
from activedac.web.routes import files, finding, labelling, tag_set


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
    for kind in (UserError, OSError, RequestValidationError):
        app.add_exception_handler(kind, _explain)
    unclaimed_names = iter([owner_name])

    def status() -> dict[str, Any]:
        model_state = {"model_running": model.is_running, "model_problem": model.problem}
        return {**project.progress(), **model_state}

    @app.get("/api/project")
    def describe() -> dict[str, Any]:
        return {"name": project.path.name, "status": status()}

    @app.post("/api/claim-name")
    def claim_name() -> OwnerName | None:
        return next(unclaimed_names, None)

    for router in (
        labelling.routes(project, status),
        finding.routes(project),
        tag_set.routes(project),
        files.routes(project),
    ):
        app.include_router(router, prefix="/api")
    mimetypes.add_type("text/javascript", ".js")  # Windows may call it plain text.
    app.mount("/", StaticFiles(directory=Path(__file__).with_name("static"), html=True))
    return app


def _explain(_: Request, error: Exception) -> Response:
    if isinstance(error, RequestValidationError):
        # The usual reply repeats the input, which JSON can't always hold: NaN, for one.
        first = error.errors()[0]
        return JSONResponse({"detail": f"{first['loc'][-1]}: {first['msg']}."}, 422)
    if isinstance(error, OSError):
        return JSONResponse({"detail": f"The server can't use a file: {error.strerror}."}, 400)
    return JSONResponse({"detail": str(error)}, 404 if isinstance(error, UnknownRow) else 400)
