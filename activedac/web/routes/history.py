"""Undo, redo and a person's history."""

from fastapi import APIRouter

from activedac.project import Project, records
from activedac.web.routes.fields import Index, Name
from activedac.web.routes.tabs import Change, Json, Tabs


class Reversal(Change):
    """`expected` is the id of the change that the page named, so that no other is reversed."""

    expected: Index | None = None


def routes(project: Project, tabs: Tabs) -> APIRouter:
    """A reply names the change that was `reversed`, or None."""
    router = APIRouter()

    @router.post("/undo")
    def undo(step: Reversal) -> Json:
        return tabs.apply(
            step, lambda: {"reversed": project.undo(expected=step.expected, **step.by)}
        )

    @router.post("/redo")
    def redo(step: Reversal) -> Json:
        return tabs.apply(
            step, lambda: {"reversed": project.redo(expected=step.expected, **step.by)}
        )

    # Other people's changes would give their answers away to a second opinion.
    @router.get("/history")
    def history(annotator: Name, limit: Index = 100) -> list[records.Change]:
        return project.history(annotator, limit)

    return router
