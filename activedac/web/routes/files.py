"""Files in and out: more data, a codebook, exports and the reports."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path, PureWindowsPath
from tempfile import TemporaryDirectory
from typing import Annotated, Literal

from fastapi import APIRouter, Body
from fastapi.responses import Response
from pydantic import BaseModel

from activedac.errors import UserError
from activedac.project import Project
from activedac.web.routes.fields import Name
lazy from activedac.report.measures.page import render_measures
lazy from activedac.report.project import render_report

BINARY = "application/octet-stream"
Upload = Annotated[bytes, Body(media_type=BINARY)]
Sender = Name | None


class Export(BaseModel):
    format: Literal["csv", "xlsx", "jsonl", "project"] = "csv"


def routes(project: Project) -> APIRouter:
    """These calls can take seconds. Answers go on being saved meanwhile."""
    router = APIRouter()

    @router.post("/upload/data")
    def add_data(
        name: Name, content: Upload = b"", annotator: Sender = None, tab: Sender = None
    ) -> dict[str, str]:
        with _saved(name, content) as path:
            added = project.add(path, annotator=annotator, tab=tab)
        return {"message": "\n".join(added.describe())}

    @router.post("/upload/codebook")
    def load_codebook(
        name: Name, content: Upload = b"", annotator: Sender = None, tab: Sender = None
    ) -> dict[str, str]:
        with _saved(name, content) as path:
            return {"message": project.acts.by(annotator, tab).load(path)}

    @router.post("/export")
    def export(requested: Export) -> Response:
        with TemporaryDirectory() as folder:
            path = Path(folder, f"export.{requested.format}")
            project.export_to(path)
            return Response(path.read_bytes(), media_type=BINARY)

    @router.get("/report")
    def report() -> Response:
        return Response(render_report(project.status()), media_type=BINARY)

    @router.get("/columns")
    def columns() -> list[str]:
        return project.group_columns()

    @router.get("/measures")
    def measures(compare: Name | None = None) -> Response:
        return Response(render_measures(project.measure(compare=compare)), media_type=BINARY)

    return router


@contextmanager
def _saved(name: str, content: bytes) -> Iterator[Path]:
    """An upload as a file. It keeps its name, which tells its format and may name its dialogue."""
    # Windows paths know both kinds of slash, and drives.
    if name != PureWindowsPath(name).name or name == ".." or "\0" in name:
        raise UserError("Give the file's name alone, without a folder.")
    with TemporaryDirectory() as folder:
        path = Path(folder, name)
        path.write_bytes(content)
        try:
            yield path
        except UserError as error:
            raise UserError(str(error).replace(folder + os.sep, "")) from error
