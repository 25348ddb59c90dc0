"""Files in and out: more data, exports and the report."""

import os
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory
from typing import Annotated, Literal

from fastapi import APIRouter, Body
from fastapi.responses import Response
from pydantic import BaseModel

from activedac.errors import UserError
from activedac.project import Project
from activedac.project.records import Added
from activedac.web.routes.fields import Name
from activedac.wording import counted

BINARY = "application/octet-stream"


class Export(BaseModel):
    format: Literal["csv", "xlsx", "jsonl", "project"] = "csv"


def routes(project: Project) -> APIRouter:
    """These calls can take seconds. Answers go on being saved meanwhile."""
    router = APIRouter()

    @router.post("/data")
    def add_data(name: Name, content: Annotated[bytes, Body(media_type=BINARY)]) -> dict[str, str]:
        with TemporaryDirectory() as folder:
            # The file keeps its name, since that tells its format and may name its dialogue.
            path = Path(folder, _file_name(name))
            path.write_bytes(content)
            try:
                return {"message": _summary(project.add(path))}
            except UserError as error:
                raise UserError(str(error).replace(folder + os.sep, "")) from error

    @router.post("/export")
    def export(wanted: Export) -> Response:
        with TemporaryDirectory() as folder:
            path = Path(folder, f"export.{wanted.format}")
            project.export_to(path)
            return Response(path.read_bytes(), media_type=BINARY)

    @router.get("/report")
    def report() -> Response:
        from activedac.report.project import render_report

        return Response(render_report(project.status()), media_type=BINARY)

    return router


def _summary(added: Added) -> str:
    return f"Added {counted(added.utterances, 'utterance')}."


def _file_name(name: str) -> str:
    # Windows paths know both kinds of slash, and drives.
    if name != PureWindowsPath(name).name or name == ".." or "\0" in name:
        raise UserError("Give the file's name alone, without a folder.")
    return name
