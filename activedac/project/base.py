"""What all of a project's methods share: the file, the person, and ways to name a row."""

from contextlib import AbstractContextManager
from dataclasses import replace
from typing import Any

from activedac.project.ids import annotator_name, login_name
from activedac.project.records import Hit, Hits, Item, StoredDimension
from activedac.project.store import dimensions, people, queue, views
from activedac.project.store.database import Database
from activedac.project.tag_set import TagSet

type Row = int | str | Item
_QUOTED_CHARACTERS = 60
_ACT_FIELDS = {"act", "own_act", "suggested"}


class ProjectBase:
    """A `row` is an `Item`, its `row` or its `id`. Threads may share the object.

    `annotator` defaults to the name that the project was opened under. `tab` names one of the
    person's open pages, each of which has its own items and its own undo.
    """

    def __init__(self, db: Database, annotator: str | None = None) -> None:
        self._db, self.path = db, db.path
        self.annotator = annotator_name(annotator) or login_name()
        self.acts = TagSet(db, self.annotator)

    @property
    def dimensions(self) -> list[StoredDimension]:
        """The coding scheme. A plain tag set is one dimension, called `act`."""
        return dimensions.in_use(self._db)

    def person(self, annotator: str | None = None) -> str:
        """A name as the project spells it. `Ana` and `ana` are one person."""
        return people.spelling(self._db, annotator_name(annotator) or self.annotator)

    def transaction(self) -> AbstractContextManager[None]:
        """Make the changes of a `with` block in one write to disk: all of them, or none."""
        return self._db.transaction()

    def item(self, row: Row, annotator: str | None = None) -> Item:
        """Any utterance, in its conversation."""
        with self._db.transaction(write=False):
            return self._as_given(views.item(self._db, self._row(row), self.person(annotator)))

    def cells(self, row: Row) -> dict[str, str]:
        """An utterance's cells in the data, by column."""
        return views.cells(self._db, self._row(row))

    def dialogues(self) -> list[str]:
        """The ids of the dialogues."""
        return self._db.column("SELECT DISTINCT dialogue FROM utterances WHERE NOT retired")

    def _row(self, row: Row) -> int:
        return views.find_row(self._db, getattr(row, "row", row))  # type: ignore[arg-type]

    def _quoted(self, row: int) -> str:
        text = " ".join(self._db.value("SELECT text FROM utterances WHERE row = ?", row).split())
        return f"“{text[:_QUOTED_CHARACTERS]}{'…' * (len(text) > _QUOTED_CHARACTERS)}”"

    def _as_given[T: Hit | Hits](self, found: T) -> T:
        """The same with its acts as integers, if that is how the project got them."""
        if not self.acts.are_integers:
            return found
        if isinstance(found, Hits):
            return replace(found, hits=list(map(self._as_given, found.hits)))

        given = self.acts.as_given

        def converted(record: Any) -> Any:
            fields = vars(record)
            new = {name: given(fields[name]) for name in _ACT_FIELDS & fields.keys()}
            if "acts" in fields:
                new["acts"] = list(map(given, record.acts))
            if "labels" in fields:
                new["labels"] = {name: given(act) for name, act in record.labels.items()}
            for name in fields.keys() & {"answers", "conversation", "questions"}:
                new[name] = list(map(converted, fields[name]))
            return replace(record, **new)

        return converted(found)

    def _show_next(self, tab: str | None, rows: list[int], annotator: str) -> None:
        """Let the tab show these rows next, if they need this person's answer."""
        if tab and (held := [row for row in rows if queue.hold(self._db, tab, row, annotator)]):
            queue.release(self._db, tab)
            for row in held:
                queue.hold(self._db, tab, row, annotator)
