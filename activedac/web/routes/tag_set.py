"""Changing the tag set."""

from collections.abc import Callable

from fastapi import APIRouter

from activedac.project import Project
from activedac.project.tag_set import TagSet
from activedac.web.routes.fields import Name, Text
from activedac.web.routes.tabs import Change, Json, Tabs


class NewAct(Change):
    name: Name


class KnownAct(Change):
    name: Text


class Description(KnownAct):
    """What is left out stays. `seen` is the description and the examples that were on screen."""

    description: Text | None = None
    examples: list[Text] | None = None
    seen: tuple[Text, list[Text]] | None = None


class Renaming(KnownAct):
    """Renaming onto an existing act merges the two."""

    to: Name


class Splitting(KnownAct):
    into: list[Name]


def routes(project: Project, tabs: Tabs) -> APIRouter:
    """Each reply has a `message` that says what happened."""
    router = APIRouter(prefix="/acts")

    def apply(change: Change, edit: Callable[[TagSet], str]) -> Json:
        return tabs.apply(change, lambda: {"message": edit(project.acts.by(**change.by))})

    @router.post("")
    def add(act: NewAct) -> Json:
        return apply(act, lambda acts: f"“{acts.add(act.name)}” is in the tag set.")

    @router.post("/describe")
    def describe(act: Description) -> Json:
        return apply(
            act, lambda acts: acts.describe(act.name, act.description, act.examples, act.seen)
        )

    @router.post("/rename")
    def rename(act: Renaming) -> Json:
        return apply(act, lambda acts: acts.rename(act.name, act.to))

    @router.post("/split")
    def split(act: Splitting) -> Json:
        return apply(act, lambda acts: acts.split(act.name, into=act.into))

    @router.post("/remove")
    def remove(act: KnownAct) -> Json:
        return apply(act, lambda acts: acts.remove(act.name))

    return router
