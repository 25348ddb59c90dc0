"""Splitting, joining and correcting a project's turns."""

from activedac.errors import UserError
from activedac.project.base import ProjectBase, Row
from activedac.project.records import Conflict, Item
from activedac.project.store import log, turns


class TurnEditing(ProjectBase):
    """Changes to the utterances themselves. Each can be undone."""

    def split(
        self, row: Row, at: int | str, annotator: str | None = None, tab: str | None = None
    ) -> list[Item]:
        """Cut an utterance in two, and queue both parts. Its answers are set aside.

        Parameters
        ----------
        row : Item, int or str
        at : int or str
            Where the second part starts: an index into the text, or its first words.

        Examples
        --------
        >>> greeting, question = project.split("bpjjt-50", "Can you")
        """
        with log.change(self._db, log.SPLIT, self.person(annotator), tab) as entry:
            entry.row = row = self._row(row)
            entry.summary = f"Split {self._quoted(row)}. {self.set_aside(row)}".strip()
            parts = turns.split(self._db, row, at)
            self._show_next(tab, parts, self.person(annotator))
            return [self.item(part, annotator) for part in parts]

    def join(self, row: Row, annotator: str | None = None, tab: str | None = None) -> Item:
        """Put back the whole turn of which `row` is a part, with any answers that it had."""
        with log.change(self._db, log.JOIN, self.person(annotator), tab) as entry:
            set_aside = self.set_aside(row, join=True)
            entry.row = whole = turns.join(self._db, self._row(row))
            entry.summary = f"Joined the parts of {self._quoted(whole)}. {set_aside}".strip()
            self._show_next(tab, [whole], self.person(annotator))
            return self.item(whole, annotator)

    def set_aside(self, row: Row, join: bool = False) -> str:
        """A sentence on whose answers a split, or a `join`, would set aside. "" if nobody's."""
        row = self._row(row)
        rows = [part["row"] for part in turns.parts_with(self._db, row)] if join else [row]
        return turns.set_aside(self._db, rows)

    def correct(
        self,
        row: Row,
        text: str | None = None,
        speaker: str | None = None,
        annotator: str | None = None,
        tab: str | None = None,
        seen: tuple[str, str] | None = None,
    ) -> Item:
        """Correct an utterance's text or speaker. Its id and answers stay, as does the original.

        Parameters
        ----------
        row : Item, int or str
        text, speaker : str, optional
        seen : tuple of str, optional
            The text and speaker that the person saw. If they differ now, `Conflict` is raised.

        Examples
        --------
        >>> project.correct("bpjjt-50", text="Can you hear me?", speaker="agent")
        """
        if text is None and speaker is None:
            raise UserError("Give the new `text`, the new `speaker`, or both.")
        text, speaker = (None if new is None else str(new).strip() for new in (text, speaker))
        if text == "":
            raise UserError("An utterance needs a text. To leave it out of the labelling, skip it.")
        with log.change(self._db, log.CORRECTION, self.person(annotator), tab) as entry:
            old = self.item(row)
            if seen and tuple(seen) != (old.text, old.speaker):
                raise Conflict(f"Someone corrected this meanwhile, to {self._quoted(old.row)}.")
            entry.row, entry.summary = old.row, f"Corrected {self._quoted(old.row)}"
            turns.correct(self._db, old.row, text, speaker)
            new = self.item(row, annotator)
            entry.summary += f" to {self._quoted(new.row)}" * (new.text != old.text)
            entry.summary += f": the speaker is {new.speaker!r}" * (new.speaker != old.speaker)
            entry.summary += "."
            return new
