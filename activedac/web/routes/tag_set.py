"""Reading and changing the tag set."""

from typing import Any

from fastapi import APIRouter, HTTPException
from pydantic import BaseModel

from activedac.project import Project
from activedac.web.routes.fields import Name, Text


class NewAct(BaseModel):
    name: Name


class KnownAct(BaseModel):
    name: Text


class Description(KnownAct):
    description: Text
    examples: list[Text]


class Renaming(KnownAct):
    """Renaming onto an existing act merges the two."""

    to: Name


class Splitting(KnownAct):
    into: list[Name]


class Undoing(BaseModel):
    """`last_change` is what the page showed, so that nobody undoes a change they haven't seen."""

    last_change: Text


def routes(project: Project) -> APIRouter:
    """A change replies with a `message` that says what happened."""
    router, acts = APIRouter(prefix="/acts"), project.acts

    @router.get("")
    def read() -> dict[str, Any]:
        return {"acts": list(acts), "last_change": acts.last_change()}

    @router.post("")
    def add(act: NewAct) -> dict[str, str]:
        name = acts.add(act.name)
        return {"name": name, "message": f"“{name}” is in the tag set."}

    @router.post("/describe")
    def describe(act: Description) -> dict[str, str]:
        return {"message": acts.describe(act.name, act.description, act.examples)}

    @router.post("/rename")
    def rename(act: Renaming) -> dict[str, str]:
        return {"message": acts.rename(act.name, act.to)}

    @router.post("/split")
    def split(act: Splitting) -> dict[str, str]:
        return {"message": acts.split(act.name, into=act.into)}

    @router.post("/remove")
    def remove(act: KnownAct) -> dict[str, str]:
        return {"message": acts.remove(act.name)}

    @router.post("/undo")
    def undo(seen: Undoing) -> dict[str, str]:
        with project.transaction():
            if seen.last_change != acts.last_change():
                raise HTTPException(409, "Someone changed the tag set meanwhile. Open it again.")
            return {"message": acts.undo()}

    return router
