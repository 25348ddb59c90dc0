"""Editing a project's dimensions. Each edit is one entry in the log, and can be undone."""

import copy
import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, Self

from activedac.errors import UserError
from activedac.project.records import PENDING, StoredDimension
from activedac.project.store import acts, dimensions, log, queue
from activedac.project.store.database import Database
from activedac.wording import counted, listed
lazy from activedac.project.store.corpus import read_pool
lazy from activedac.project.store.roles import assign_roles
lazy from activedac.readers.acts import tidy
lazy from activedac.readers.answers import check_act_name, check_dimension_names, check_speakers

type Speakers = str | Iterable[str] | None


class DimensionEditing:
    """The methods of `TagSet` that are about whole dimensions. Each returns a sentence."""

    def __init__(self, db: Database, annotator: str) -> None:
        self._db, self._annotator = db, annotator
        self._tab: str | None = None
        self._dimension: int | None = None

    def by(self, annotator: str | None, tab: str | None = None) -> Self:
        """The same tag set, whose edits are made by another person or in one of their tabs."""
        other = copy.copy(self)
        other._annotator, other._tab = annotator or self._annotator, tab
        return other

    def of(self, dimension: str | int | None) -> Self:
        """The acts of one dimension, given its name or id. None gives those of all."""
        other = copy.copy(self)
        other._dimension = None if dimension is None else dimensions.find(self._db, dimension).id
        return other

    @contextmanager
    def _entry(self, summary: str) -> Iterator[None]:
        with log.change(self._db, log.ACTS, self._annotator, self._tab) as entry:
            entry.summary = summary
            yield

    def _edit(self, dimension: int, **fields: Any) -> None:
        log.edit(self._db, [log.Edit("dimensions", dimension, *field) for field in fields.items()])

    def add_dimension(self, name: str, speakers: Speakers = None, several: bool = False) -> str:
        """Add a dimension. Utterances that have answers are asked again, for this one.

        Parameters
        ----------
        name : str
        speakers : str or list of str, optional
            Whom it applies to. The default is everyone.
        several : bool
            Whether an utterance has any number of its acts.

        Examples
        --------
        >>> project.acts.add_dimension("topic", speakers="customer", several=True)
        >>> project.acts.of("topic").extend(["price", "delivery"])
        """
        db, name = self._db, tidy(name)
        with self._entry(summary := f"Added the dimension {name!r}."):
            waiting = queue.counts(db)[PENDING]
            check_dimension_names([*(one.name for one in dimensions.stored(db)), name])
            names = checked_speakers(db, speakers, f"The dimension {name!r}")
            new = dimensions.insert(db, StoredDimension(name, names, several), is_retired=True)
            self._edit(new, name=name, retired=0)
            self._check_speakers(new)
            again = queue.counts(db)[PENDING] - waiting
        return summary + f" {counted(again, 'utterance')} will be asked for it." * (again > 0)

    def change_dimension(self, name: str, speakers: Speakers = None, several: bool = False) -> str:
        """Apply a dimension to other `speakers`, or to "all", or let it take `several` acts."""
        db, one = self._db, dimensions.find(self._db, name)
        with self._entry(summary := f"Changed the dimension {one.name!r}."):
            if several and not one.several:
                for act in acts.ids_by_name(db, one.id):
                    check_act_name(act, replace(one, several=True))
                self._edit(one.id, several=1)
            if speakers:
                names = checked_speakers(db, speakers, f"The dimension {one.name!r}")
                self._edit(one.id, speakers=names and json.dumps(names))
                self._check_speakers(one.id)
        return summary

    def _check_speakers(self, dimension: int) -> None:
        if dimension not in (one.id for one in dimensions.in_use(self._db)):
            only = listed(self._db.get("only_speakers"))
            raise UserError(f"This project labels only {only}. Change that with `only_speaker`.")
        apply_roles(self._db)

    def rename_dimension(self, old: str, new: str) -> str:
        """Rename a dimension. Sheets that are still out can be imported as before."""
        one, new = dimensions.find(self._db, old), tidy(new)
        with self._entry(summary := f"Renamed the dimension {one.name!r} to {new!r}."):
            others = (other.name for other in dimensions.stored(self._db) if other.id != one.id)
            check_dimension_names([*others, new])
            self._edit(one.id, name=new)
        return summary

    def remove_dimension(self, name: str) -> str:
        """Remove a dimension. Its answers stay in the log, and come back if this is undone."""
        one = dimensions.find(self._db, name)
        with self._entry(summary := f"Removed the dimension {one.name!r}."):
            if len(dimensions.in_use(self._db)) == 1:
                raise UserError(f"{one.name!r} is the only dimension. Add another one first.")
            self._edit(one.id, retired=1)
        return summary


def checked_speakers(db: Database, typed: Speakers, source: str) -> tuple[str, ...] | None:
    """Names that the project has, or None for everyone. `source` says where they were given."""
    names = tuple(
        sorted({tidy(str(n)) for n in ([typed] if isinstance(typed, str) else typed or ())})
    )
    if names in ((), ("all",)):
        return None
    check_speakers(names, dimensions.speakers(db), source)
    return names


def apply_roles(db: Database) -> None:
    """Follow a change in whom the dimensions apply to."""
    assign_roles(db, read_pool(db).utterances)
    log.apply_dimensions(db)


def label_only(db: Database, speakers: Speakers) -> None:
    """Make everyone else's utterances context."""
    names = checked_speakers(db, speakers, "`only_speaker`")
    if list(names or ()) != (db.get("only_speakers") or []):
        db.set(only_speakers=names)
        if not dimensions.in_use(db):
            raise UserError(f"No dimension applies to {listed(names or ())}. Name another speaker.")
        apply_roles(db)
