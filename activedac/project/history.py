"""A project's undo, redo and history."""

from dataclasses import replace

from activedac.project.base import ProjectBase
from activedac.project.records import Change
from activedac.project.store import log, undoing, views


class ProjectHistory(ProjectBase):
    """Taking changes back. Without a `tab`, a person's changes count wherever they were made."""

    def next_undo(self, annotator: str | None = None, tab: str | None = None) -> Change | None:
        """What `undo` would take back."""
        return undoing.newest_of(self._db, self.person(annotator), tab, is_redo=False)

    def next_redo(self, annotator: str | None = None, tab: str | None = None) -> Change | None:
        """What `redo` would restore."""
        return undoing.newest_of(self._db, self.person(annotator), tab, is_redo=True)

    def undo(
        self, annotator: str | None = None, tab: str | None = None, expected: int | None = None
    ) -> Change | None:
        """Take back the whole of the person's last change, whatever its kind.

        Parameters
        ----------
        annotator, tab : str, optional
        expected : int, optional
            The id of `next_undo`, so that nothing else is taken back.

        Returns
        -------
        Change or None
            What was taken back. None if there is nothing, or if it is not the expected change.

        Raises
        ------
        Conflict
            If later work rests on the change. Nothing is done.
        """
        with self.transaction():
            return self._reverse(self.next_undo(annotator, tab), annotator, tab, expected)

    def redo(
        self, annotator: str | None = None, tab: str | None = None, expected: int | None = None
    ) -> Change | None:
        """Restore what the person last took back, unless they have made a change since."""
        with self.transaction():
            return self._reverse(self.next_redo(annotator, tab), annotator, tab, expected)

    def _reverse(
        self, last: Change | None, annotator: str | None, tab: str | None, expected: int | None
    ) -> Change | None:
        if last is None or expected not in (None, last.id):
            return None
        rows = undoing.reverse(self._db, last, name := self.person(annotator), tab)
        if last.row is not None:
            self._show_next(tab, rows, name)
        return last

    def history(
        self,
        annotator: str | None = None,
        limit: int | None = 50,
        tab: str | None = None,
        viewer: str | None = None,
    ) -> list[Change]:
        """The last changes, the newest first: one person's, or by default everyone's.

        A `viewer` is not told other people's answers to rows that wait for their second opinion.

        Examples
        --------
        >>> for change in project.history(limit=None):
        ...     print(change.time, change.author, change.step, change.summary)
        """
        changes = log.history(self._db, self.person(annotator) if annotator else None, tab, limit)
        hidden = set(views.hidden_rows(self._db, self.person(viewer)) if viewer else ())
        return [
            replace(change, summary=f"Answered {self._quoted(change.row)}.")
            if change.row in hidden and change.kind in (log.ANSWER, log.DECISION)
            else change
            for change in changes
        ]
