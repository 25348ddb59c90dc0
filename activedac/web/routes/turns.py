"""Splitting, joining and correcting turns."""

from fastapi import APIRouter

from activedac.project import Project
from activedac.web.routes.fields import Index, Text
from activedac.web.routes.tabs import Json, RowChange, Tabs


class Split(RowChange):
    """`at` counts the characters before the second part."""

    at: Index


class Correction(RowChange):
    """`seen` is the text and the speaker that were on screen."""

    text: Text | None = None
    speaker: Text | None = None
    seen: tuple[str, str] | None = None


def routes(project: Project, tabs: Tabs) -> APIRouter:
    """The page asks what a split or a join would set aside before it makes one."""
    router = APIRouter()

    @router.get("/set-aside")
    def set_aside(row: Index, join: bool = False) -> str:
        return project.set_aside(row, join)

    @router.post("/split")
    def split(cut: Split) -> Json:
        return tabs.apply(cut, lambda: {"parts": project.split(cut.row, cut.at, **cut.by)})

    @router.post("/join")
    def join(part: RowChange) -> Json:
        return tabs.apply(part, lambda: {"turn": project.join(part.row, **part.by)})

    @router.post("/correct")
    def correct(new: Correction) -> Json:
        def write() -> Json:
            return {
                "turn": project.correct(new.row, new.text, new.speaker, seen=new.seen, **new.by)
            }

        return tabs.apply(new, write)

    return router
