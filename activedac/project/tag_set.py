"""Editing a project's acts. Each edit is one entry in the log, and can be undone."""

import copy
import json
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

from activedac.errors import UserError
from activedac.project.records import PENDING, Act, Conflict
from activedac.project.store import acts, log, queue, undoing
from activedac.project.store.acts import Draft, StoredAct
from activedac.project.store.database import Database
from activedac.wording import counted, listed
lazy from activedac.models.learner import check_act_count
lazy from activedac.readers.acts import resolve_act, tidy
lazy from activedac.readers.codebook_file import read_codebook

MAX_ACT_NAME = 200
type Name = str | int


class TagSet:
    """The acts of a project, as `Project.acts`. No edit rewrites an answer or changes its author.

    Iterating gives each `Act` in the order added. The editing methods, apart from `add`, return a
    sentence that says what happened.

    Attributes
    ----------
    are_integers : bool
        Whether the project was made with integer acts. Its methods then return them as integers.

    Examples
    --------
    >>> project.acts.add("complaint", "Says that something went wrong.", ["It broke again."])
    >>> project.acts.rename("questoin", "question")
    >>> project.acts.undo()
    """

    def __init__(self, db: Database, annotator: str) -> None:
        self._db, self._annotator = db, annotator
        self._tab: str | None = None
        self.are_integers: bool = db.get("integer_acts", False)

    def by(self, annotator: str | None, tab: str | None = None) -> Self:
        """The same tag set, whose edits are made by another person or in one of their tabs."""
        other = copy.copy(self)
        other._annotator, other._tab = annotator or self._annotator, tab
        return other

    def _changing(self) -> AbstractContextManager[Draft]:
        return acts.changing(self._db, self._annotator, self._tab)

    def __iter__(self) -> Iterator[Act]:
        return (replace(a, name=self.as_given(a.name)) for a in acts.tag_set(self._db).values())

    def names(self) -> list[Any]:
        return list(map(self.as_given, acts.ids_by_name(self._db)))

    def as_given(self, name: str | None) -> Any:
        """An act's name in the type that the project's acts were given in."""
        return int(name) if self.are_integers and name and re.fullmatch(r"-?\d+", name) else name

    def with_id(self, act: int) -> Act:
        """An act to answer with, which stays the same act through renames and merges."""
        if (name := log.read_field(self._db, "acts", act, "name")) is None:
            raise UserError(f"There is no act with the id {act}.")
        return Act(name, id=act)

    def add(self, name: Name, description: str = "", examples: Iterable[str] = ()) -> Any:
        """Add an act if it is new, and return its name as the project spells it."""
        with self._changing() as draft:
            known = _find(draft, name)
            act = _describe(known or _add(draft, name), description or None, examples or None)
            draft.summary = f"{'Described' if known else 'Added'} {act.name!r}."
        return self.as_given(act.name)

    def extend(self, names: Iterable[Name]) -> list[str]:
        """Add the new ones of several acts, and return them."""
        with self._changing() as draft:
            new = [_add(draft, name).name for name in names if not _find(draft, name)]
            draft.summary = f"Added {listed(new)}."
        return new

    def fix(self, names: Sequence[str]) -> list[str]:
        """Let sheets use no further acts, after adding those names that the project never had.

        Returns the names that are left out because they have been renamed, merged or removed.
        """
        with self._changing() as draft:
            history = acts.ActNames(self._db)
            former = [name for name in names if not _find(draft, name) and history.meaning(name)]
            new = [_add(draft, n).name for n in names if not _find(draft, n) and n not in former]
            draft.summary = f"Added {listed(new)}." if new else "Fixed the tag set."
            acts.fix(self._db)
        return former

    def describe(
        self,
        name: Name,
        description: str | None = None,
        examples: Iterable[str] | None = None,
        seen: tuple[str, Sequence[str]] | None = None,
    ) -> str:
        """Set what an act means, or its examples. They show on the page and in sheets.

        If the act no longer has the description and examples that were `seen`, nothing is changed.
        """
        with self._changing() as draft:
            act = _require(draft, name)
            if seen and (seen[0], list(seen[1])) != (act.description, json.loads(act.examples)):
                raise Conflict(f"Someone described {act.name!r} meanwhile. Look at it again.")
            draft.summary = f"Described {_describe(act, description, examples).name!r}."
        return draft.summary

    def add_example(self, name: Name, example: str) -> str:
        """Give an act one more example."""
        with self._changing() as draft:
            act = _require(draft, name)
            _describe(act, None, [*json.loads(act.examples), example])
            draft.summary = f"Added an example of {act.name!r}."
        return draft.summary

    def rename(self, old: Name, new: Name) -> str:
        """Rename an act. If `new` is an act already, the two are merged."""
        with self._changing() as draft:
            act, target = _require(draft, old), _find(draft, new)
            if target and target is not act:
                draft.summary = f"Merged {act.name!r} into {target.name!r}."
                draft.redirect(act, target)
                target.description = target.description or act.description
                _describe(target, None, json.loads(target.examples) + json.loads(act.examples))
            else:
                draft.summary = f"Renamed {act.name!r} to {_checked(new)!r}."
                act.name = _checked(new)
        return draft.summary

    def remove(self, name: Name) -> str:
        """Remove an act. Its utterances go back in the queue."""
        return self.split(name, into=[])

    def split(self, name: Name, into: Sequence[Name]) -> str:
        """Replace an act with others, and ask its utterances again. `into` may repeat `name`."""
        with self._db.transaction():
            waiting = queue.counts(self._db)[PENDING]
            with self._changing() as draft:
                act = _require(draft, name)
                draft.redirect(act, None)
                parts = [_part_of(draft, act, new).name for new in _as_list(into)]
                split = f"Split {act.name!r} into {listed(parts)}."
                draft.summary = split if parts else f"Removed {act.name!r}."
            returned = queue.counts(self._db)[PENDING] - waiting
        return f"{draft.summary} {counted(returned, 'utterance')} went back in the queue."

    def load(self, path: str | Path) -> str:
        """Add and describe the acts of a codebook file. Sheets may then use no others."""

        codebook = read_codebook(path := Path(path).expanduser()).entries
        with self._changing() as draft:
            known = len(draft.active)
            for entry in codebook:
                act = _find(draft, entry.name) or _add(draft, entry.name)
                _describe(act, entry.description or None, entry.examples or None)
            new = len(draft.active) - known
            draft.summary = f"Loaded {counted(len(codebook), 'act')} from {path.name}, {new} new."
            acts.fix(self._db)
        return draft.summary

    def last_change(self) -> str | None:
        """What `undo` would take back."""
        return last.summary if (last := undoing.newest_of_kind(self._db, log.ACTS)) else None

    def undo(self) -> str:
        """Take back anyone's last edit. An act that it added stays if answers use it."""
        with self._db.transaction():
            if (last := undoing.newest_of_kind(self._db, log.ACTS)) is None:
                raise UserError("There is no change to the tag set to undo.")
            used, kept = acts.ids_in_use(self._db), list[str]()
            undoing.reverse(
                self._db, last, self._annotator, self._tab, lambda: kept.extend(self._keep(used))
            )
        return f"Undid: {last.summary}" + f" Kept {listed(kept)}, which answers use." * bool(kept)

    def _keep(self, used: set[int]) -> list[str]:
        """Bring back the `used` acts that an undo took out. Each joins an older namesake."""
        with self._changing() as draft:
            kept = [act for act in draft.acts if act.id in used and act.counts_as is None]
            oldest: dict[str, StoredAct] = {}
            for act in draft.acts:
                if act.is_active or act in kept:
                    act.counts_as = oldest.setdefault(act.name, act).id
            for act in draft.acts:
                act.counts_as = act.counts_as and draft.acts[act.counts_as - 1].counts_as
        return [act.name for act in kept if act.is_active]


def act_names(typed: str | Iterable[object]) -> list[str]:
    """The tidy names in a list, or in one string with commas between."""
    names = typed.split(",") if isinstance(typed, str) else map(str, typed)
    if tidied := [_checked(name) for name in names if name.strip()]:
        return list(dict.fromkeys(tidied))
    raise UserError("`acts` names no act. List them with commas, such as question,answer.")


def _as_list(texts: Iterable[Any]) -> list[Any]:
    return [texts] if isinstance(texts, str) else list(texts)


def _checked(typed: Name) -> str:
    if not 0 < len(name := tidy(str(typed))) <= MAX_ACT_NAME:
        raise UserError(f"An act needs a name of 1 to {MAX_ACT_NAME} characters.")
    return name


def _find(draft: Draft, typed: Name) -> StoredAct | None:
    active = draft.active
    return active.get(str(typed)) or active.get(resolve_act(str(typed), active) or "")


def _require(draft: Draft, typed: Name) -> StoredAct:
    if act := _find(draft, typed):
        return act
    raise UserError(f"There is no act {typed!r}. The acts are: {listed(draft.active) or 'none'}.")


def _add(draft: Draft, name: Name) -> StoredAct:
    check_act_count(len(draft.active) + 1)
    return draft.add(_checked(name))


def _part_of(draft: Draft, whole: StoredAct, name: Name) -> StoredAct:
    """A new part starts with the whole's description, and its namesake with the examples too."""
    if known := _find(draft, name):
        return known
    part = _add(draft, name)
    part.description = whole.description
    if resolve_act(part.name, [whole.name]):
        part.examples = whole.examples
    return part


def _describe(act: StoredAct, description: str | None, examples: Iterable[str] | None) -> StoredAct:
    if description is not None:
        act.description = description.strip()
    if examples is not None:
        tidied = filter(None, map(str.strip, _as_list(examples)))
        act.examples = json.dumps(list(dict.fromkeys(tidied)))
    return act
