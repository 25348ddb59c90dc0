"""Looking up utterances: by row, by search, by likeness to an act, or for review."""

from typing import Literal

from fastapi import APIRouter

from activedac.project import Project
from activedac.project.records import Hits, Item
from activedac.web.routes.fields import Index, Name, Text

PAGE_SIZE = 50


def routes(project: Project) -> APIRouter:
    """`annotator` is the person who looks, from whom other people's answers may be hidden."""
    router = APIRouter()

    @router.get("/item")
    def item(row: Index, annotator: Name | None = None) -> Item:
        return project.item(row, annotator)

    @router.get("/search")
    def search(
        text: Text = "",
        act: Text | None = None,
        dimension: Name | None = None,
        by: Name | None = None,
        status: Literal["labelled", "skipped", "answered", "unanswered"] | None = None,
        annotator: Name | None = None,
        offset: Index = 0,
    ) -> Hits:
        return project.search(text, act, by, status, annotator, PAGE_SIZE, offset, dimension)

    @router.get("/annotators")
    def annotators() -> list[str]:
        return project.annotators()

    @router.get("/like")
    def like(act: Text, dimension: Name | None = None, annotator: Name | None = None) -> Hits:
        return project.like(act, PAGE_SIZE, annotator, dimension)

    @router.get("/review")
    def review(annotator: Name | None = None) -> list[Item]:
        return project.review(PAGE_SIZE, annotator)

    return router
