"""Answering and searching: methods that need no model, and so take milliseconds."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Any

from activedac.project import progress
from activedac.project.base import ProjectBase, Row
from activedac.project.records import Act, Conflict, Hits, Item
from activedac.project.store import acts, answers, log, people, queue, search
from activedac.project.supervisor import Supervisor

type AnyAct = str | int | Act


class Labelling(ProjectBase):
    """Giving answers, finding utterances, and handing items to the page."""

    def answer(
        self,
        row: Row,
        act: AnyAct,
        annotator: str | None = None,
        tab: str | None = None,
        add_act: bool = False,
    ) -> Item:
        """Give an utterance an act. This replaces the person's own answer, and nobody else's.

        Parameters
        ----------
        row : Item, int or str
            Any utterance, whether or not it was asked.
        act : str, int or Act
            An act of the tag set. Spaces and letter case don't count.
        annotator, tab : str, optional
        add_act : bool
            Add the act if it is new. One `undo` then takes back both.

        Returns
        -------
        Item
            The utterance afterwards. Its `act` differs if someone else's answer stands.

        Examples
        --------
        >>> project.answer(project.next_items(1)[0], "question")
        """
        return self._give(log.ANSWER, row, act, annotator, tab, add_act)

    def skip(self, row: Row, annotator: str | None = None, tab: str | None = None) -> Item:
        """Give an utterance no act. It is not asked again."""
        return self._give(log.SKIP, row, None, annotator, tab)

    def decide(
        self,
        row: Row,
        act: AnyAct | None,
        annotator: str | None = None,
        tab: str | None = None,
        seen: int | None = None,
    ) -> Item:
        """Settle an utterance's act, or with None that it has none, whatever others have answered.

        `seen` is the `Item.answer` that the reviewer saw, by default that of `row` if it is an
        item. If someone else has decided since, `Conflict` is raised and nothing is stored.
        """
        seen = row.answer if seen is None and isinstance(row, Item) else seen
        with self.transaction():
            now = self.item(row, annotator)
            is_anothers = now.decided and now.annotator != self.person(annotator)
            if is_anothers and seen not in (None, now.answer):
                raise Conflict(f"{now.annotator} decided on {now.act!r} meanwhile. Look again.")
            return self._give(log.DECISION, row, act, annotator, tab)

    def _give(
        self,
        kind: str,
        row: Row,
        act: AnyAct | None,
        annotator: str | None,
        tab: str | None,
        add_act: bool = False,
    ) -> Item:
        db, name = self._db, self.person(annotator)
        with log.change(db, kind, name, tab) as entry:
            entry.row, did, ids = self._row(row), "Skipped", None
            if add_act:
                self.acts.add(str(act))
            if act is not None or kind == log.ANSWER:
                meant, today = acts.require(db, act)
                verb = "Decided on" if kind == log.DECISION else "Answered"
                did, ids = f"{verb} {today.name!r} for", frozenset([meant])
            entry.summary = f"{did} {self._quoted(entry.row)}."
            answers.give(db, entry.row, ids, name, kind == log.DECISION)
            return self.item(row, name)

    def pass_over(self, row: Row, annotator: str | None = None, tab: str | None = None) -> Item:
        """Leave an utterance as it is in a review. The next `undo` takes back only this."""
        with log.change(self._db, log.SKIP, self.person(annotator), tab) as entry:
            entry.row = self._row(row)
            entry.summary = f"Passed over {self._quoted(entry.row)}."
            return self.item(row, annotator)

    def withdraw(self, row: Row, annotator: str | None = None, tab: str | None = None) -> Item:
        """Drop the person's answer to an utterance."""
        with log.change(self._db, log.ANSWER, name := self.person(annotator), tab) as entry:
            entry.row = self._row(row)
            entry.summary = f"Withdrew the answer to {self._quoted(entry.row)}."
            answers.withdraw(self._db, entry.row, name)
            return self.item(row, name)

    def search(
        self,
        text: str = "",
        act: AnyAct | None = None,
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
            act_id = None if act is None or act == "" else acts.require(db, act)[1].id
            filters = (text, act_id, people.spelling(db, by), status, limit, offset)
            return self._as_given(search.search(db, self.person(annotator), *filters))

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
            row = queue.claim(self._db, tab, people.spelling(self._db, annotator) or None)
            return None if row is None else self.item(row, annotator)

    def hold(self, tab: str, row: int, annotator: str | None = None) -> bool:
        """Renew a tab's claim. False if the row is answered, gone or someone else's."""
        return queue.hold(self._db, tab, row, people.spelling(self._db, annotator) or None)

    def release(self, tab: str) -> None:
        """Put whatever a tab has claimed back in the queue."""
        queue.release(self._db, tab)
