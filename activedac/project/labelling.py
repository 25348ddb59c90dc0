"""The methods of `Project` that need no model, and so answer within milliseconds."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import Any

from activedac.project import progress
from activedac.project.ids import annotator_name, login_name
from activedac.project.records import Hits, Item, Undone
from activedac.project.store import acts, answers, queue, search, turns, views
from activedac.project.store.database import Database
from activedac.project.supervisor import Supervisor
from activedac.project.tag_set import TagSet

Row = int | str | Item


class Labelling:
    """Answering, searching and splitting. A `row` is an `Item`, its `row` or its `id`.

    Threads may share the object. `annotator` defaults to the name that it was opened under.
    """

    def __init__(self, db: Database, annotator: str | None = None) -> None:
        self._db, self.path = db, db.path
        self.annotator = annotator_name(annotator) or login_name()
        self.acts = TagSet(db, self.annotator)

    def _name(self, annotator: str | None) -> str:
        return annotator_name(annotator) or self.annotator

    def _row(self, row: Row) -> int:
        return views.find_row(self._db, getattr(row, "row", row))  # type: ignore[arg-type]

    def transaction(self) -> AbstractContextManager[None]:
        """Make the changes of a `with` block in one write to disk: all of them, or none."""
        return self._db.transaction()

    def item(self, row: Row, annotator: str | None = None) -> Item:
        """Any utterance, in its conversation."""
        with self._db.transaction(write=False):
            return views.item(self._db, self._row(row), self._name(annotator))

    def answer(self, row: Row, act: str, annotator: str | None = None) -> Item:
        """Give an utterance an act. This replaces the person's own answer, and nobody else's.

        Parameters
        ----------
        row : Item, int or str
            Any utterance, whether or not it was asked.
        act : str
            An act of the tag set. Spaces and letter case don't count.
        annotator : str, optional

        Returns
        -------
        Item
            The utterance afterwards. Its `act` differs if someone else's answer stands.

        Examples
        --------
        >>> project.answer(project.next_items(1)[0], "question")
        """
        return self._give(row, str(act), annotator, is_decision=False)

    def skip(self, row: Row, annotator: str | None = None) -> Item:
        """Pass over an utterance. It is not asked again."""
        return self._give(row, None, annotator, is_decision=False)

    def decide(self, row: Row, act: str | None, annotator: str | None = None) -> Item:
        """Settle an utterance's act, or None for a skip, whatever others have answered."""
        return self._give(row, act, annotator, is_decision=True)

    def _give(self, row: Row, act: str | None, annotator: str | None, is_decision: bool) -> Item:
        with self._db.transaction():
            row, act_id = self._row(row), None if act is None else acts.require(self._db, act)
            answers.give(self._db, row, act_id, self._name(annotator), is_decision)
            return self.item(row, annotator)

    def withdraw(self, row: Row, annotator: str | None = None) -> Item:
        """Drop the person's answer to an utterance."""
        with self._db.transaction():
            answers.withdraw(self._db, self._row(row), self._name(annotator))
            return self.item(row, annotator)

    def last_answer(self, annotator: str | None = None) -> int:
        """The id of the answer that `undo` would take back, or 0."""
        return last[0] if (last := answers.last_answer(self._db, self._name(annotator))) else 0

    def undo(
        self, annotator: str | None = None, tab: str | None = None, expected: int | None = None
    ) -> Undone | None:
        """Take back the person's last standing answer. One that it had corrected counts again.

        Returns None if there is none, or if it is not the `expected` one.
        """
        db, name = self._db, self._name(annotator)
        with db.transaction():
            last = answers.last_answer(db, name)
            if last is None or expected not in (None, last[0]):
                return None
            answer, row, act = last
            answers.undo(db, row, answer, name)
            self._show_next(tab, [row], name)
            item = self.item(row, name)
            return Undone(row, item.text, act, item.own_act)

    def split(
        self, row: Row, at: int | str, annotator: str | None = None, tab: str | None = None
    ) -> list[Item]:
        """Cut an utterance in two, and queue both parts.

        Parameters
        ----------
        row : Item, int or str
        at : int or str
            Where the second part starts: an index into the text, or its first words.

        Examples
        --------
        >>> greeting, question = project.split("bpjjt-50", "Can you")
        """
        with self._db.transaction():
            parts = turns.split(self._db, self._row(row), at)
            self._show_next(tab, parts, self._name(annotator))
            return [self.item(part, annotator) for part in parts]

    def join(self, row: Row, annotator: str | None = None, tab: str | None = None) -> Item:
        """Put back the whole turn of which `row` is a part, with any answers that it had."""
        with self._db.transaction():
            whole = turns.join(self._db, self._row(row))
            self._show_next(tab, [whole], self._name(annotator))
            return self.item(whole, annotator)

    def search(
        self,
        text: str = "",
        act: str | None = None,
        by: str | None = None,
        status: str | None = None,
        annotator: str | None = None,
        limit: int | None = 50,
        offset: int = 0,
    ) -> Hits:
        """Find utterances, answered or not. Answers come newest first.

        Parameters
        ----------
        text : str
            Part of the text. Letter case and accents don't count.
        act : str, optional
            The standing act or, with `by`, that person's.
        by : str, optional
            Someone who answered.
        status : {"labelled", "skipped", "answered", "unanswered"}, optional
        annotator : str, optional
            Who is looking. An answer that waits for their second opinion is hidden.
        limit, offset : int
            Which of the hits to return. A `limit` of None gives all.

        Examples
        --------
        >>> for hit in project.search("refund", status="unanswered").hits:
        ...     project.answer(hit.row, "complaint")
        """
        db = self._db
        with db.transaction(write=False):
            act = act and acts.tag_set(db)[acts.require(db, act)].name
            filters = (text, act, annotator_name(by), status)
            return search.search(db, self._name(annotator), *filters, limit, offset)

    def annotators(self) -> list[str]:
        """Everyone who has answered."""
        return answers.annotators(self._db)

    def progress(self) -> dict[str, Any]:
        """Counts, the tag set, the last accuracy estimate and the stopping advice, fit for JSON."""
        return progress.state(self._db)

    def summary(self) -> str:
        """The progress in one line."""
        return progress.summary(self._db)

    @contextmanager
    def serving(self, report: Callable[[str], object] = print) -> Iterator[Supervisor]:
        """Keep the queue filled, from another process. `report` is told why that ever stops."""
        queue.release(self._db)
        with self._db.reusing_journal(), Supervisor(self.path, report) as supervisor:
            yield supervisor

    def claim(self, tab: str, annotator: str | None = None) -> Item | None:
        """The item that a tab should show, or None. Second opinions go only to a named person."""
        with self._db.transaction():
            row = queue.claim(self._db, tab, annotator_name(annotator) or None)
            return None if row is None else self.item(row, annotator)

    def hold(self, tab: str, row: int, annotator: str | None = None) -> bool:
        """Renew a tab's claim. False if the row is answered, gone or someone else's."""
        return queue.hold(self._db, tab, row, annotator_name(annotator) or None)

    def release(self, tab: str) -> None:
        """Put whatever a tab has claimed back in the queue."""
        queue.release(self._db, tab)

    def _show_next(self, tab: str | None, rows: list[int], annotator: str) -> None:
        """Let the tab show these rows next, if they need this person's answer."""
        if tab and (held := [row for row in rows if queue.hold(self._db, tab, row, annotator)]):
            queue.release(self._db, tab)
            for row in held:
                queue.hold(self._db, tab, row, annotator)
