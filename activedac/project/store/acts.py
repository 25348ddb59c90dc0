"""The table of acts, and what a typed name means in the light of its earlier states."""

import json
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from itertools import groupby

from activedac.errors import UserError
from activedac.project.records import Act, Conflict
from activedac.project.standing import ActIds
from activedac.project.store import log
from activedac.project.store.answers import FIRST_DIMENSION
from activedac.project.store.database import Database
from activedac.wording import listed
lazy from activedac.readers import resolve_act


@dataclass
class StoredAct:
    """A row of the table `acts`. `counts_as` is `id`, the act it was merged into, or None."""

    id: int
    name: str
    description: str = ""
    examples: str = "[]"
    counts_as: int | None = None

    @property
    def is_active(self) -> bool:
        return self.counts_as == self.id


@dataclass
class Draft:
    """A copy of every act there has been, to edit, and a sentence that says what was done."""

    acts: list[StoredAct]
    summary: str = ""

    @property
    def active(self) -> dict[str, StoredAct]:
        return {act.name: act for act in self.acts if act.is_active}

    def add(self, name: str) -> StoredAct:
        number = len(self.acts) + 1
        self.acts.append(StoredAct(number, name, counts_as=number))
        return self.acts[-1]

    def redirect(self, act: StoredAct, target: StoredAct | None) -> None:
        """Let the answers that count as `act` count as `target`, or as nothing."""
        for merged in [other for other in self.acts if other.counts_as == act.id]:
            merged.counts_as = target.id if target else None


def version(db: Database) -> int:
    """A number that rises with every change of the tag set."""
    return db.get("acts_version", 0)


def tag_set(db: Database) -> dict[int, Act]:
    """The acts in use by their ids, in the order added."""
    found = db.run("SELECT id, name, description, examples, count FROM acts WHERE counts_as = id")
    return {
        id_: Act(name, description, tuple(json.loads(examples)), count, id_)
        for id_, name, description, examples, count in found
    }


def ids_by_name(db: Database) -> dict[str, int]:
    return db.mapping("SELECT name, id FROM acts WHERE counts_as = id")


def stored_acts(db: Database) -> list[StoredAct]:
    found = db.run("SELECT id, name, description, examples, counts_as FROM acts")
    return [StoredAct(*act) for act in found]


def ids_in_use(db: Database) -> set[int]:
    """The acts that someone's current answer counts as."""
    return set(db.column("SELECT DISTINCT value FROM counted, json_each(acts)"))


def is_fixed(db: Database) -> bool:
    """Whether a sheet may use only the acts that the tag set has."""
    return bool(log.read_field(db, "dimensions", FIRST_DIMENSION, "is_fixed"))


def fix(db: Database) -> None:
    if not is_fixed(db):
        log.edit(db, [log.Edit("dimensions", FIRST_DIMENSION, "is_fixed", 1)])


@contextmanager
def changing(db: Database, annotator: str, tab: str | None = None) -> Iterator[Draft]:
    """Store the block's edits as one entry. No answer is rewritten."""
    with log.change(db, log.ACTS, annotator, tab) as entry:
        yield (draft := Draft(stored_acts(db)))
        db.run_many(
            "INSERT OR IGNORE INTO acts (id, dimension, name) VALUES (?, ?, ?)",
            ((act.id, FIRST_DIMENSION, act.name) for act in draft.acts),
        )
        edits = [
            log.Edit("acts", new.id, field, value)
            for old, new in zip(stored_acts(db), draft.acts, strict=True)
            for field, value in asdict(new).items()
            if value != getattr(old, field)
        ]
        log.edit(db, edits)
        entry.summary = draft.summary


class ActNames:
    """Every name that an act has had, so that a file from before a rename still makes sense.

    Attributes
    ----------
    versions : list of dict
        The acts' ids by name in each state of the tag set, from today's back to the first.
    """

    def __init__(self, db: Database) -> None:
        self._acts = {act.id: act for act in stored_acts(db)}
        earlier, self.versions = {act.id: act for act in stored_acts(db)}, [ids_by_name(db)]
        edits = db.run(
            "SELECT entry, key, field, before FROM edits "
            "WHERE target = 'acts' AND field IN ('name', 'counts_as') ORDER BY id DESC"
        )
        self._has_counted_as = {act.id: {act.id, act.counts_as} for act in earlier.values()}
        for _, of_entry in groupby(edits, key=lambda edit: edit["entry"]):
            for _, act, field, before in of_entry:
                setattr(earlier[act], field, before)
                self._has_counted_as[act].add(earlier[act].counts_as)
            self.versions.append({act.name: act.id for act in earlier.values() if act.is_active})

    def meaning(self, typed: str, then: Mapping[str, int] | None = None) -> int | None:
        """The act that had this name in the tag set `then`, or else the last one that had it."""
        for ids in filter(None, [then, *self.versions]):
            if name := typed if typed in ids else resolve_act(typed, ids):
                return ids[name]
        return None

    def counts_as(self, act: int) -> int | None:
        return self._acts[act].counts_as

    def shown_as(self, meant: ActIds | None) -> set[int | None]:
        """Every act that an export may have shown for these, since it shows merged acts as one."""
        return {other for act in meant or () for other in self._has_counted_as[act]}

    def name_of(self, acts: ActIds) -> str:
        return "+".join(sorted(self._acts[act].name for act in acts))


def require(db: Database, act: object) -> tuple[int, Act]:
    """The id of the act that a person means, also by an earlier name, and what that is today."""
    if isinstance(act, Act):
        meant, name = act.id, act.name
    else:
        name = str(act)
        meant = ids_by_name(db).get(name) or ActNames(db).meaning(name) or 0
    if today := log.read_field(db, "acts", meant, "counts_as"):
        return meant, tag_set(db)[today]
    others = f", or use one of: {listed(ids)}" if (ids := ids_by_name(db)) else ""
    raise (Conflict if meant else UserError)(f"There is no act {name!r}. Add it first{others}.")


def start_with(db: Database, names: Sequence[str], is_fixed: bool) -> dict[str, int]:
    """Store the acts of a new project, which is no change to undo. Return their ids."""
    sql = "INSERT INTO dimensions (id, name, is_fixed) VALUES (?, 'act', ?)"
    db.run(sql, FIRST_DIMENSION, is_fixed)
    db.run_many(
        "INSERT INTO acts (id, dimension, name, counts_as) VALUES (?, ?, ?, ?)",
        ((n, FIRST_DIMENSION, name, n) for n, name in enumerate(names, 1)),
    )
    return ids_by_name(db)
