"""Editing a project's acts. Each edit is one entry in a log, and can be undone."""

from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

from activedac.errors import UserError
from activedac.project.records import PENDING, Act
from activedac.project.store import acts, queue
from activedac.project.store.acts import Change, StoredAct
from activedac.project.store.database import Database
from activedac.wording import counted, listed
lazy from activedac.models.learner import check_act_count
lazy from activedac.project.codebook import read_codebook
lazy from activedac.readers.acts import resolve_act, tidy

MAX_ACT_NAME = 200


class TagSet:
    """The acts of a project, as `Project.acts`. No edit rewrites an answer or changes its author.

    Iterating gives each `Act` in the order added. The editing methods, apart from `add`, return a
    sentence that says what happened.

    Examples
    --------
    >>> project.acts.add("complaint", "Says that something went wrong.", ["It broke again."])
    >>> project.acts.rename("questoin", "question")
    >>> project.acts.undo()
    """

    def __init__(self, db: Database, annotator: str) -> None:
        self._db, self._annotator = db, annotator

    def __iter__(self) -> Iterator[Act]:
        return iter(acts.tag_set(self._db).values())

    def names(self) -> list[str]:
        return list(acts.ids_by_name(self._db))

    def add(self, name: str, description: str = "", examples: Iterable[str] = ()) -> str:
        """Add an act if it is new, and return its name as the project spells it."""
        with acts.changing(self._db, self._annotator) as change:
            known = _find(change, name)
            act = _describe(known or _add(change, name), description or None, examples or None)
            change.summary = f"{'Described' if known else 'Added'} {act.name!r}."
        return act.name

    def extend(self, names: Iterable[str], fix: bool = False) -> list[str]:
        """Add the new ones of several acts, and return them. With `fix`, sheets may use no more."""
        with acts.changing(self._db, self._annotator) as change:
            new = [_add(change, name).name for name in names if not _find(change, name)]
            change.summary = f"Added {listed(new)}."
            if fix:
                self._db.set(fixed_acts=True)
        return new

    def describe(
        self, name: str, description: str | None = None, examples: Iterable[str] | None = None
    ) -> str:
        """Set what an act means, or its examples. They show on the page and in sheets."""
        with acts.changing(self._db, self._annotator) as change:
            act = _describe(_require(change, name), description, examples)
            change.summary = f"Described {act.name!r}."
        return change.summary

    def add_example(self, name: str, example: str) -> str:
        """Give an act one more example."""
        with acts.changing(self._db, self._annotator) as change:
            act = _require(change, name)
            _describe(act, None, [*act.examples, example])
            change.summary = f"Added an example of {act.name!r}."
        return change.summary

    def rename(self, old: str, new: str) -> str:
        """Rename an act. If `new` is an act already, the two are merged."""
        with acts.changing(self._db, self._annotator) as change:
            act, target = _require(change, old), _find(change, new)
            if target and target is not act:
                change.summary = f"Merged {act.name!r} into {target.name!r}."
                change.redirect(act, target)
                target.description = target.description or act.description
                target.examples = list(dict.fromkeys([*target.examples, *act.examples]))
            else:
                change.summary = f"Renamed {act.name!r} to {_checked(new)!r}."
                act.name = _checked(new)
        return change.summary

    def remove(self, name: str) -> str:
        """Remove an act. Its utterances go back in the queue."""
        return self.split(name, into=[])

    def split(self, name: str, into: Sequence[str]) -> str:
        """Replace an act with others, and ask its utterances again. `into` may repeat `name`."""
        with self._db.transaction():
            waiting = queue.counts(self._db)[PENDING]
            with acts.changing(self._db, self._annotator) as change:
                act = _require(change, name)
                change.redirect(act, None)
                parts = [(_find(change, new) or _add(change, new)).name for new in _as_list(into)]
                split = f"Split {act.name!r} into {listed(parts)}."
                change.summary = split if parts else f"Removed {act.name!r}."
            returned = queue.counts(self._db)[PENDING] - waiting
        return f"{change.summary} {counted(returned, 'utterance')} went back in the queue."

    def load(self, path: str | Path) -> str:
        """Add and describe the acts of a codebook file. Sheets may then use no others."""

        codebook = read_codebook(path := Path(path).expanduser())
        with acts.changing(self._db, self._annotator) as change:
            known = len(change.active)
            for entry in codebook:
                act = _find(change, entry.name) or _add(change, entry.name)
                _describe(act, entry.description or None, entry.examples or None)
            new = len(change.active) - known
            change.summary = f"Loaded {counted(len(codebook), 'act')} from {path.name}, {new} new."
            self._db.set(fixed_acts=True)
        return change.summary

    def last_change(self) -> str | None:
        """What `undo` would take back."""
        return last[1] if (last := acts.last_change(self._db)) else None

    def undo(self) -> str:
        """Take back the last edit. An act that it added stays if answers have used it since."""
        with acts.changing(self._db, self._annotator) as change:
            if (last := acts.last_change(self._db)) is None:
                raise UserError("There is no change to the tag set to undo.")
            change.undoes, summary, earlier = last
            added, in_use = change.acts[len(earlier) :], acts.ids_in_use(self._db)
            restored = {act.name: act for act in earlier if act.is_active}
            change.acts[: len(earlier)] = earlier
            for act in added:
                if act.name in restored or act.id not in in_use:
                    change.redirect(act, restored.get(act.name))
            change.summary = f"Undid: {summary}"
            if kept := [act.name for act in added if act.is_active]:
                change.summary += f" Kept {listed(kept)}, which answers use."
        return change.summary


def act_names(typed: str | Iterable[object]) -> list[str]:
    """The tidy names in a list, or in one string with commas between."""
    names = typed.split(",") if isinstance(typed, str) else map(str, typed)
    if tidied := [_checked(name) for name in names if name.strip()]:
        return list(dict.fromkeys(tidied))
    raise UserError("`acts` names no act. List them with commas, such as question,answer.")


def _as_list(texts: Iterable[str]) -> list[str]:
    return [texts] if isinstance(texts, str) else list(texts)


def _checked(name: str) -> str:

    if not 0 < len(name := tidy(name)) <= MAX_ACT_NAME:
        raise UserError(f"An act needs a name of 1 to {MAX_ACT_NAME} characters.")
    return name


def _find(change: Change, typed: str) -> StoredAct | None:

    active = change.active
    return active.get(typed) or active.get(resolve_act(typed, active) or "")


def _require(change: Change, typed: str) -> StoredAct:
    if act := _find(change, typed):
        return act
    raise UserError(f"There is no act {typed!r}. The acts are: {listed(change.active) or 'none'}.")


def _add(change: Change, name: str) -> StoredAct:

    check_act_count(len(change.active) + 1)
    return change.add(_checked(name))


def _describe(act: StoredAct, description: str | None, examples: Iterable[str] | None) -> StoredAct:
    if description is not None:
        act.description = description.strip()
    if examples is not None:
        act.examples = list(dict.fromkeys(filter(None, map(str.strip, _as_list(examples)))))
    return act
