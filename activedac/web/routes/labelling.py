"""Asking for items and answering them."""

from collections.abc import Container
from typing import Literal

from fastapi import APIRouter

from activedac.errors import UserError
from activedac.project import Project
from activedac.project.records import Item
from activedac.web.routes.fields import Index, Name, Text
from activedac.web.routes.tabs import Json, RowChange, Tabs, Visit


class Heartbeat(Visit):
    row: Index | None = None


class Answer(RowChange):
    """The status `pending` takes an answer back.

    `act` is one answer, or has one for each of several dimensions. Several acts may be a list.
    A decision stands above everyone's answers, and names the `Item.answer` that was `seen`.
    """

    status: Literal["labelled", "skipped", "pending"] = "labelled"
    act: Text | list[Text] | dict[Name, Text | list[Text]] | None = None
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
            before = project.item(given.row, given.annotator)
            saved = _save(project, given)
            return {"standing": _outvoting(saved, project.person(given.annotator), before.labels)}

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
    if given.act is None or given.act == "":
        raise UserError("Give an act, or the status skipped.")
    if not given.is_decision:
        return project.answer(row, given.act, add_act=given.add_act, **by)
    return project.decide(row, given.act, seen=given.seen, add_act=given.add_act, **by)


def _outvoting(item: Item, person: str, dimensions: Container[str]) -> Json | None:
    """An answer in one of the dimensions that stands above the person's own, and who gave it."""
    for question in item.questions:
        given = [one for one in item.answers if one.dimension == question.dimension]
        has_answered = any(one.annotator == person for one in given)
        is_outvoted = has_answered and question.act not in (None, question.own_act)
        if is_outvoted and question.dimension in dimensions:
            alike = [one for one in given if one.act == question.act]
            by = max(alike, key=lambda one: one.is_decision).annotator if alike else "the vote"
            return {"act": question.act, "annotator": by}
    return None
