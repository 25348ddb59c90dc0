"""Editing a project's acts. Each edit is one entry in the log, and can be undone."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager
from dataclasses import replace
from pathlib import Path
from typing import Any

from activedac.errors import UserError
from activedac.project.dimension_editing import DimensionEditing
from activedac.project.drafting import (
    Name,
    add_act,
    add_new,
    as_list,
    as_stated,
    checked_name,
    describe_act,
    find_act,
    part_of,
    require_act,
)
from activedac.project.records import PENDING, Act, Conflict, StoredDimension
from activedac.project.store import acts, answers, dimensions, log, queue, undoing
from activedac.project.store.acts import Draft, StoredAct
from activedac.project.store.database import Database
from activedac.wording import counted, listed
lazy from activedac.readers.answers import check_act_name
lazy from activedac.readers.codebook import Codebook
lazy from activedac.readers.codebook_file import read_codebook


class TagSet(DimensionEditing):
    """The acts of a project, as `Project.acts`. No edit rewrites an answer or changes its author.

    Iterating gives each `Act` in the order added. The editing methods, apart from `add`, return a
    sentence that says what happened. With several dimensions, `of` says which one is meant, where
    an act's name does not.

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
        super().__init__(db, annotator)
        self.are_integers: bool = db.get("integer_acts", False)

    def _meant(self, act: Name | None = None) -> StoredDimension:
        db = self._db
        return (
            dimensions.find(db, self._dimension) if self._dimension else acts.dimension_of(db, act)
        )

    def _changing(self, act: Name | None = None) -> AbstractContextManager[Draft]:
        return acts.changing(self._db, self._meant(act), self._annotator, self._tab)

    def __iter__(self) -> Iterator[Act]:
        found = acts.tag_set(self._db, self._dimension).values()
        return (replace(act, name=self.as_given(act.name)) for act in found)

    def names(self) -> list[Any]:
        return [act.name for act in self]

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
        with self._changing(name) as draft:
            known = find_act(draft, name)
            act = describe_act(known or add_act(draft, name), description or None, examples or None)
            draft.summary = f"{'Described' if known else 'Added'} {act.name!r}."
        return self.as_given(act.name)

    def extend(self, names: Iterable[Name]) -> list[str]:
        """Add the new ones of several acts, and return them."""
        with self._changing() as draft:
            new = add_new(draft, names)
            draft.summary = f"Added {listed(new)}."
        return new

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
        with self._changing(name) as draft:
            act = require_act(draft, name)
            if seen and (seen[0], list(seen[1])) != (act.description, json.loads(act.examples)):
                raise Conflict(f"Someone described {act.name!r} meanwhile. Look at it again.")
            draft.summary = f"Described {describe_act(act, description, examples).name!r}."
        return draft.summary

    def add_example(self, name: Name, example: str) -> str:
        """Give an act one more example."""
        with self._changing(name) as draft:
            act = require_act(draft, name)
            describe_act(act, None, [*json.loads(act.examples), example])
            draft.summary = f"Added an example of {act.name!r}."
        return draft.summary

    def rename(self, old: Name, new: Name) -> str:
        """Rename an act. If `new` is an act already, the two are merged."""
        with self._changing(old) as draft:
            act, target = require_act(draft, old), find_act(draft, new)
            if target and target is not act:
                draft.summary = f"Merged {act.name!r} into {target.name!r}."
                draft.redirect(act, target.id)
                target.description = target.description or act.description
                describe_act(target, None, json.loads(target.examples) + json.loads(act.examples))
            else:
                draft.summary = f"Renamed {act.name!r} to {checked_name(new)!r}."
                act.name = checked_name(new)
                check_act_name(act.name, draft.dimension)
        return draft.summary

    def remove(self, name: Name) -> str:
        """Remove an act. Its utterances go back in the queue, unless they may have several."""
        return self.split(name, into=[])

    def split(self, name: Name, into: Sequence[Name]) -> str:
        """Replace an act with others, and ask its utterances again. `into` may repeat `name`."""
        with self._db.transaction():
            waiting = queue.counts(self._db)[PENDING]
            with self._changing(name) as draft:
                act = require_act(draft, name)
                draft.redirect(
                    act, answers.DROPPED if draft.dimension.several and not into else None
                )
                parts = [part_of(draft, act, new).name for new in as_list(into)]
                split = f"Split {act.name!r} into {listed(parts)}."
                draft.summary = split if parts else f"Removed {act.name!r}."
            returned = queue.counts(self._db)[PENDING] - waiting
        again = f" {counted(returned, 'utterance')} went back in the queue."
        return draft.summary + again * (returned > 0)

    def load(self, path: str | Path) -> str:
        """Add and describe the dimensions and acts of a codebook. Sheets may then use no others."""
        codebook = read_codebook(path := Path(path).expanduser())
        with log.change(self._db, log.ACTS, self._annotator, self._tab) as entry:
            new, amount = len(self._take(codebook)[0]), counted(len(codebook.entries), "act")
            entry.summary = f"Loaded {amount} from {path.name}, {new} new."
        return entry.summary

    def fix(self, stated: Any) -> list[str]:
        """Let sheets use no further acts, after adding those that the project never had.

        `stated` is what `Project.create` takes as `acts`. Returns the names that are left out
        because they have been renamed, merged or removed.
        """
        codebook = as_stated(stated)
        with log.change(self._db, log.ACTS, self._annotator, self._tab) as entry:
            new, former = self._take(codebook, only_new=True)
            entry.summary = f"Added {listed(new)}." if new else "Fixed the tag set."
        return former

    def _take(self, codebook: Codebook, only_new: bool = False) -> tuple[list[str], list[str]]:
        """Store a codebook. Return the acts that are new, and the names that were left out."""
        db, new, former = self._db, list[str](), list[str]()
        for name, one in self._dimensions_for(codebook, only_new).items():
            if one is None:
                former.append(name)
                continue
            history = acts.ActNames(db, one)
            with acts.changing(db, one, self._annotator, self._tab) as draft:
                for entry in codebook.entries_of(name):
                    if only_new and history.meaning(entry.name):
                        former += [entry.name] * (not find_act(draft, entry.name))
                        continue
                    if not (act := find_act(draft, entry.name)):
                        new.append((act := add_act(draft, entry.name)).name)
                    describe_act(act, entry.description or None, entry.examples or None)
            if not one.is_fixed:
                self._edit(one.id, is_fixed=1)
        return new, former

    def _dimensions_for(
        self, codebook: Codebook, only_new: bool
    ) -> dict[str, StoredDimension | None]:
        """The project's dimension for each of a codebook's, added or changed as that says."""
        db, before = self._db, dimensions.stored(self._db)
        if codebook.is_plain:
            names = dict.fromkeys(entry.dimension for entry in codebook.entries)
            if list(names) in ([""], ["act"]) and (self._dimension or len(before) == 1):
                return dict.fromkeys(names, self._meant())
            return {name: dimensions.find(db, name) if name else self._meant() for name in names}
        ids = {
            name.casefold(): id_ for name, id_ in dimensions.earlier_names(db).items() if only_new
        }
        ids |= {one.name.casefold(): one.id for one in before}
        for one in codebook.dimensions:
            if one.name.casefold() not in ids:
                self.add_dimension(one.name, one.speakers, one.several)
                ids[one.name.casefold()] = db.last_id("dimensions")
            elif not only_new:
                self.change_dimension(one.name, one.speakers, one.several)
        wanted = {one.name: ids[one.name.casefold()] for one in codebook.dimensions}
        is_blank = len(before) == 1 and not acts.ids_by_name(db, before[0].id)
        if is_blank and before[0].id not in wanted.values():  # It was made without acts.
            self.remove_dimension(before[0].name)
        by_id = {one.id: one for one in dimensions.stored(db)}
        return {name: by_id.get(id_) for name, id_ in wanted.items()}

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
        with acts.changing(self._db, dimensions.find(self._db), self._annotator) as draft:
            kept = [act for act in draft.acts if act.id in used and act.counts_as is None]
            oldest: dict[tuple[int, str], StoredAct] = {}
            for act in draft.acts:
                if act.is_active or act in kept:
                    act.counts_as = oldest.setdefault((act.dimension, act.name), act).id
            for act in draft.acts:
                act.counts_as = act.counts_as and draft.acts[act.counts_as - 1].counts_as
        return [act.name for act in kept if act.is_active]
