"""Asking for items and answering them."""

from typing import Literal

from fastapi import APIRouter

from activedac.errors import UserError
from activedac.project import Project
from activedac.project.records import Item
from activedac.web.routes.fields import Index, Text
from activedac.web.routes.tabs import Json, RowChange, Tabs, Visit


class Heartbeat(Visit):
    row: Index | None = None


class Answer(RowChange):
    """The status `pending` takes an answer back.

    A decision stands above everyone's answers, and names the `Item.answer` that was `seen`.
    """

    status: Literal["labelled", "skipped", "pending"] = "labelled"
    act: Text | None = None
    add_act: bool = False
    is_decision: bool = False
    seen: Index | None = None


def routes(project: Project, tabs: Tabs) -> APIRouter:
    """A tab holds its item for as long as it sends heartbeats."""
    router = APIRouter()

    @router.post("/next")
    def next_item(visit: Visit) -> Json:
        return tabs.next_for(visit)

    @router.post("/answer")
    def answer(given: Answer) -> Json:
        def write() -> Json:
            # A second opinion sees no act beforehand, and is told of none afterwards.
            had_act = project.item(given.row, given.annotator).act is not None
            saved = _save(project, given)
            standing = {"act": saved.act, "annotator": saved.annotator}
            return {"standing": standing if had_act and saved.act != given.act else None}

        return tabs.apply(given, write)

    @router.post("/heartbeat")
    def heartbeat(beat: Heartbeat) -> Json:
        is_held = beat.row is not None and project.hold(beat.tab, beat.row, beat.annotator)
        return {"is_held": is_held, **tabs.news(beat)}

    @router.post("/leave")
    def leave(visit: Visit) -> None:
        project.release(visit.tab)

    return router


def _save(project: Project, given: Answer) -> Item:
    row, by = given.row, given.by
    if given.status == "pending":
        return project.withdraw(row, **by)
    if given.status == "skipped":
        return (project.pass_over if given.is_decision else project.skip)(row, **by)
    if not given.act:
        raise UserError("Give an act, or the status skipped.")
    if not given.is_decision:
        return project.answer(row, given.act, add_act=given.add_act, **by)
    if given.add_act:
        project.acts.by(**by).add(given.act)
    return project.decide(row, given.act, seen=given.seen, **by)
