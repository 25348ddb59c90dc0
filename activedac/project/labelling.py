"""Answering and searching: methods that need no model, and so take milliseconds."""

from collections.abc import Callable, Collection, Iterator, Mapping
from contextlib import contextmanager
from typing import Any

from activedac.errors import UserError
from activedac.project import progress
from activedac.project.base import ProjectBase, Row
from activedac.project.records import Act, Conflict, Hits, Item, StoredDimension
from activedac.project.standing import ActIds
from activedac.project.store import acts, answers, dimensions, log, people, queue, search
from activedac.project.supervisor import Supervisor
from activedac.scheme import NONE, join_acts
from activedac.wording import listed

type AnyAct = str | int | Act
type OneAnswer = AnyAct | Collection[AnyAct]
type AnyAnswer = OneAnswer | Mapping[str, OneAnswer]


class Labelling(ProjectBase):
    """Giving answers, finding utterances, and handing items to the page."""

    def answer(
        self,
        row: Row,
        act: AnyAnswer,
        annotator: str | None = None,
        tab: str | None = None,
        add_act: bool = False,
    ) -> Item:
        """Give an utterance an act. This replaces the person's own answer, and nobody else's.

        Parameters
        ----------
        row : Item, int or str
            Any utterance, whether or not it was asked.
        act : str, int, Act, list, set or dict
            An act of the tag set. Spaces and letter case don't count. Where several acts are
            allowed, give a list, a set, ``"a+b"`` or ``"none"``. A dict has an answer for each of
            several dimensions, by name.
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
        >>> project.answer(item, {"move": "question", "topics": {"price", "delivery"}})
        """
        return self._give(log.ANSWER, row, act, annotator, tab, add_act)

    def skip(self, row: Row, annotator: str | None = None, tab: str | None = None) -> Item:
        """Give an utterance no act. It is not asked again."""
        return self._give(log.SKIP, row, None, annotator, tab)

    def decide(
        self,
        row: Row,
        act: AnyAnswer | None,
        annotator: str | None = None,
        tab: str | None = None,
        seen: int | None = None,
        add_act: bool = False,
    ) -> Item:
        """Settle an utterance's act, or with None that it has none, whatever others have answered.

        `seen` is the `Item.answer` that the reviewer saw, by default that of `row` if it is an
        item. If someone else has decided since, `Conflict` is raised and nothing is stored.
        """
        seen = row.answer if seen is None and isinstance(row, Item) else seen
        with self.transaction():
            now, name = self.item(row, annotator), self.person(annotator)
            others = [one for one in now.answers if one.is_decision and one.annotator != name]
            if others and seen not in (None, now.answer):
                last = max(others, key=lambda one: one.time)
                raise Conflict(f"{last.annotator} decided on {last.act!r} meanwhile. Look again.")
            return self._give(log.DECISION, row, act, annotator, tab, add_act)

    def _give(
        self,
        kind: str,
        row: Row,
        act: AnyAnswer | None,
        annotator: str | None,
        tab: str | None,
        add_act: bool = False,
    ) -> Item:
        db, name = self._db, self.person(annotator)
        with log.change(db, kind, name, tab) as entry:
            entry.row = row = self._row(row)
            given: dict[StoredDimension, ActIds | None] = {}
            if act is None and kind != log.ANSWER:
                # A row that is asked again for a new dimension keeps its answers in the others.
                labels = self.item(row, name).labels if kind == log.SKIP else {}
                applying, did = self._applying(row), "Skipped"
                given = dict.fromkeys([d for d in applying if d.name not in labels] or applying)
            else:
                spelled = []
                for dimension, answer in self._by_dimension(row, act).items():
                    found = self._acts_in(answer, dimension, add_act)
                    given[dimension] = frozenset(meant for meant, _ in found)
                    spelled.append(repr(join_acts(today.name for _, today in found)))
                verb = "Decided on" if kind == log.DECISION else "Answered"
                did = f"{verb} {', '.join(spelled)} for"
            entry.summary = f"{did} {self._quoted(row)}."
            answers.give(db, row, given, name, kind == log.DECISION)
            return self.item(row, name)

    def _applying(self, row: int) -> list[StoredDimension]:
        if found := dimensions.of_row(self._db, row):
            return found
        role = dimensions.role_of(self._db, row)
        raise UserError(f"{self._quoted(row)} is only context: no dimension applies to {role!r}.")

    def _by_dimension(self, row: int, answer: Any) -> dict[StoredDimension, OneAnswer]:
        db, applying = self._db, self._applying(row)
        if not isinstance(answer, Mapping):
            return {acts.dimension_of(db, next(iter(_as_acts(answer)), NONE), applying): answer}
        found = {dimensions.find(db, name): one for name, one in answer.items()}
        for one in found.keys() - applying:
            raise UserError(
                f"{one.name!r} applies to {listed(one.speakers or ())}, "
                f"but {self._quoted(row)} is said by {dimensions.role_of(db, row)!r}."
            )
        if not found:
            raise UserError(f"Give an answer for {listed(one.name for one in applying)}.")
        return found

    def _acts_in(
        self, answer: OneAnswer, dimension: StoredDimension, add: bool
    ) -> list[tuple[int, Act]]:
        """Each act of an answer, as `acts.require` gives it."""
        named = _as_acts(answer)
        if dimension.several and isinstance(answer, str) and answer.strip():
            named = dimension.acts_in(answer)
        if len(named) != 1 and not dimension.several:
            raise UserError(f"{dimension.name!r} takes one act, not {len(named)}. Choose one.")
        if add:
            self.acts.of(dimension.id).extend(act for act in named if not isinstance(act, Act))
        return [acts.require(self._db, act, dimension.id) for act in named]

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
        dimension: str | None = None,
    ) -> Hits:
        """Find utterances, answered or not. Answers come newest first.

        Parameters
        ----------
        text : str
            Part of the text. Letter case and accents don't count.
        act : str, optional
            The standing act or, with `by`, that person's. It may be one of several acts.
        by : str, optional
            Someone who answered.
        status : {"labelled", "skipped", "answered", "unanswered"}, optional
        annotator : str, optional
            Who is looking. An answer that waits for their second opinion is hidden.
        limit, offset : int
            Which of the hits to return. A `limit` of None gives all.
        dimension : str, optional
            The dimension of `act`, if several have such an act.

        Examples
        --------
        >>> for hit in project.search("refund", status="unanswered").hits:
        ...     project.answer(hit.row, "complaint")
        """
        db = self._db
        with db.transaction(write=False):
            ids = None
            if act is not None and act != "":
                one = dimensions.find(db, dimension) if dimension else acts.dimension_of(db, act)
                is_none = one.several and not one.acts_in(str(act))
                ids = (one.id, 0 if is_none else acts.require(db, act, one.id)[1].id)
            filters = (text, ids, people.spelling(db, by), status, limit, offset)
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


def _as_acts(answer: Any) -> list[Any]:
    return (
        list(answer) if isinstance(answer, Collection) and not isinstance(answer, str) else [answer]
    )
