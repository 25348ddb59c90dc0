"""Who sends a request, and what their tab is told after each change."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from pydantic import BaseModel

from activedac.project import Conflict, Project
from activedac.project.supervisor import Supervisor
from activedac.web.routes.fields import Index, Name

type Json = dict[str, Any]


class Visit(BaseModel):
    """`tab` is any name that no other open page uses."""

    tab: Name
    annotator: Name | None = None


class Change(Visit):
    """`identity` tells which project the page has on screen."""

    annotator: Name
    identity: Name | None = None

    @property
    def by(self) -> Json:
        """The keywords under which the project logs the change."""
        return {"annotator": self.annotator, "tab": self.tab}


class RowChange(Change):
    row: Index


@dataclass(frozen=True)
class Tabs:
    """The replies that keep the open pages up to date. None of them waits for the model."""

    project: Project
    model: Supervisor

    def status(self) -> Json:
        """What all tabs show alike."""
        model_state = {"model_running": self.model.is_running, "model_problem": self.model.problem}
        return {**self.project.progress(), **model_state}

    def news(self, visit: Visit) -> Json:
        """The `status`, and what this tab's `undo` and `redo` would do."""
        return {
            "status": self.status(),
            "undo": self.project.next_undo(visit.annotator, visit.tab),
            "redo": self.project.next_redo(visit.annotator, visit.tab),
        }

    def next_for(self, visit: Visit) -> Json:
        """The tab's next `item`, the person's name as the project spells it, and the news."""
        item = self.project.claim(visit.tab, visit.annotator)
        name = visit.annotator and self.project.person(visit.annotator)
        return {"item": item, "annotator": name, **self.news(visit)}

    def apply(self, change: Change, write: Callable[[], Json]) -> Json:
        """Make a change. It is on disk before the reply, which adds to what `write` returns."""
        if change.identity not in (None, self.project.identity):
            raise Conflict("The server now has another project open. Reload the page.")
        with self.project.transaction():
            return {**write(), **self.next_for(change)}
