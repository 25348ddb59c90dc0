"""Changing the tag set: its acts and its dimensions."""

from collections.abc import Callable

from fastapi import APIRouter

from activedac.project import Project
from activedac.project.tag_set import TagSet
from activedac.web.routes.fields import Name, Text
from activedac.web.routes.tabs import Change, Json, Tabs


class Edit(Change):
    """`dimension` is that of the act, and is needed if its name does not tell."""

    dimension: Name | None = None


class NewAct(Edit):
    name: Name


class NewDimension(Edit):
    name: Name
    speakers: list[Name] | None = None
    several: bool = False


class Known(Edit):
    name: Text


class Description(Known):
    """What is left out stays. `seen` is the description and the examples that were on screen."""

    description: Text | None = None
    examples: list[Text] | None = None
    seen: tuple[Text, list[Text]] | None = None


class Renaming(Known):
    """Renaming onto an existing act merges the two."""

    to: Name


class Splitting(Known):
    into: list[Name]


def routes(project: Project, tabs: Tabs) -> APIRouter:
    """Each reply has a `message` that says what happened."""
    router = APIRouter()

    def apply(change: Edit, edit: Callable[[TagSet], str]) -> Json:
        acts = project.acts.by(**change.by).of(change.dimension)
        return tabs.apply(change, lambda: {"message": edit(acts)})

    @router.post("/acts")
    def add(act: NewAct) -> Json:
        return apply(act, lambda acts: f"“{acts.add(act.name)}” is in the tag set.")

    @router.post("/acts/describe")
    def describe(act: Description) -> Json:
        return apply(
            act, lambda acts: acts.describe(act.name, act.description, act.examples, act.seen)
        )

    @router.post("/acts/rename")
    def rename(act: Renaming) -> Json:
        return apply(act, lambda acts: acts.rename(act.name, act.to))

    @router.post("/acts/split")
    def split(act: Splitting) -> Json:
        return apply(act, lambda acts: acts.split(act.name, into=act.into))

    @router.post("/acts/remove")
    def remove(act: Known) -> Json:
        return apply(act, lambda acts: acts.remove(act.name))

    @router.post("/dimensions")
    def add_dimension(new: NewDimension) -> Json:
        return apply(new, lambda acts: acts.add_dimension(new.name, new.speakers, new.several))

    @router.post("/dimensions/rename")
    def rename_dimension(one: Renaming) -> Json:
        return apply(one, lambda acts: acts.rename_dimension(one.name, one.to))

    @router.post("/dimensions/remove")
    def remove_dimension(one: Known) -> Json:
        return apply(one, lambda acts: acts.remove_dimension(one.name))

    return router
