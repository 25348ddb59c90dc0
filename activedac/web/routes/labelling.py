"""Asking for items and answering them. None of these calls waits for the model."""

from collections.abc import Callable
from typing import Any, Literal

from fastapi import APIRouter, HTTPException
from pydantic import BaseModel

from activedac.errors import UserError
from activedac.project import Project
from activedac.project.records import Item
from activedac.web.routes.fields import Index, Name, Text

Json = dict[str, Any]


class Visit(BaseModel):
    """`tab` is any name that no other open page uses."""

    tab: Name
    annotator: Name | None = None


class Heartbeat(Visit):
    row: Index | None = None


class Change(Visit):
    """`identity` tells which project the page has on screen."""

    annotator: Name
    identity: Name | None = None


class RowChange(Change):
    row: Index


class Answer(RowChange):
    """The status `pending` takes an answer back. A decision stands above everyone's answers."""

    status: Literal["labelled", "skipped", "pending"] = "labelled"
    act: Text | None = None
    is_decision: bool = False


class Split(RowChange):
    """`at` counts the characters before the second part."""

    at: Index


def routes(project: Project, status: Callable[[], Json]) -> APIRouter:
    """Every reply to a change holds the tab's next `item` and the project's `status`."""
    router = APIRouter()

    def next_for(visit: Visit) -> Json:
        return {"item": project.claim(visit.tab, visit.annotator), "status": status()}

    def apply(change: Change, write: Callable[[], Json]) -> Json:
        """The transaction ends, and so the change is on disk, before the reply is sent."""
        if change.identity not in (None, project.identity):
            raise HTTPException(409, "The server now has another project open. Reload the page.")
        with project.transaction():
            return {**write(), **next_for(change)}

    @router.post("/next")
    def next_item(visit: Visit) -> Json:
        return next_for(visit)

    @router.post("/answer")
    def answer(given: Answer) -> Json:
        def write() -> Json:
            # A second opinion sees no act beforehand, and is told of none afterwards.
            had_act = project.item(given.row, given.annotator).act is not None
            saved = _save(project, given)
            standing = {"act": saved.act, "annotator": saved.annotator}
            return {"standing": standing if had_act and saved.act != given.act else None}

        return apply(given, write)

    @router.post("/undo")
    def undo(change: Change) -> Json:
        return apply(change, lambda: {"undone": project.undo(change.annotator, change.tab)})

    @router.post("/split")
    def split(cut: Split) -> Json:
        return apply(cut, lambda: {"parts": project.split(cut.row, cut.at, cut.annotator, cut.tab)})

    @router.post("/join")
    def join(part: RowChange) -> Json:
        return apply(part, lambda: {"turn": project.join(part.row, part.annotator, part.tab)})

    @router.post("/heartbeat")
    def heartbeat(beat: Heartbeat) -> Json:
        is_held = beat.row is not None and project.hold(beat.tab, beat.row, beat.annotator)
        return {"is_held": is_held, "status": status()}

    @router.post("/leave")
    def leave(visit: Visit) -> None:
        project.release(visit.tab)

    return router


def _save(project: Project, given: Answer) -> Item:
    if given.status == "pending":
        return project.withdraw(given.row, given.annotator)
    act = None if given.status == "skipped" else given.act
    if given.status == "labelled" and not act:
        raise UserError("Give an act, or the status skipped.")
    if given.is_decision:
        return project.decide(given.row, act, given.annotator)
    if act is None:
        return project.skip(given.row, given.annotator)
    return project.answer(given.row, act, given.annotator)
