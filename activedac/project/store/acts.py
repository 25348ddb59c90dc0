"""The table of acts, and what a typed name means in the light of its earlier states."""

import json
from collections.abc import Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import asdict, dataclass
from functools import cache
from itertools import groupby

from activedac.errors import UserError
from activedac.project.records import Act, Conflict, StoredDimension
from activedac.project.standing import ActIds
from activedac.project.store import answers, dimensions, log
from activedac.project.store.database import Database
from activedac.scheme import join_acts
from activedac.wording import listed
lazy from activedac.readers import resolve_act
lazy from activedac.readers.answers import read_answer
lazy from activedac.readers.codebook import Entry


@dataclass
class StoredAct:
    """A row of the table `acts`. See the schema for `counts_as`."""

    id: int
    dimension: int
    name: str
    description: str = ""
    examples: str = "[]"
    counts_as: int | None = None

    @property
    def is_active(self) -> bool:
        return self.counts_as == self.id


@dataclass
class Draft:
    """A copy of every act there has been, to edit in one dimension, and what was done."""

    acts: list[StoredAct]
    dimension: StoredDimension
    summary: str = ""

    @property
    def active(self) -> dict[str, StoredAct]:
        return {a.name: a for a in self.acts if a.is_active and a.dimension == self.dimension.id}

    def add(self, name: str) -> StoredAct:
        number = len(self.acts) + 1
        self.acts.append(StoredAct(number, self.dimension.id, name, counts_as=number))
        return self.acts[-1]

    def redirect(self, act: StoredAct, counts_as: int | None) -> None:
        """Let the answers that count as `act` count as something else."""
        for merged in [other for other in self.acts if other.counts_as == act.id]:
            merged.counts_as = counts_as


def version(db: Database) -> int:
    """A number that rises with every change of the tag set."""
    return db.get("acts_version", 0)


def tag_set(db: Database, dimension: int | None = None) -> dict[int, Act]:
    """The acts in use by their ids, in the order added: of one dimension, or of all."""
    names = {one.id: one.name for one in dimensions.in_use(db) if dimension in (None, one.id)}
    sql = "SELECT id, dimension, name, description, examples, count FROM acts WHERE counts_as = id"
    return {
        id_: Act(name, description, tuple(json.loads(examples)), count, id_, names[key])
        for id_, key, name, description, examples, count in db.run(sql)
        if key in names
    }


def ids_by_name(db: Database, dimension: int | None = None) -> dict[str, int]:
    """The acts of one dimension, by default the first."""
    sql = "SELECT name, id FROM acts WHERE counts_as = id AND dimension = ?"
    return dict(map(tuple, db.run(sql, dimension or dimensions.find(db).id)))


def stored_acts(db: Database) -> list[StoredAct]:
    found = db.run("SELECT id, dimension, name, description, examples, counts_as FROM acts")
    return [StoredAct(*act) for act in found]


def ids_in_use(db: Database) -> set[int]:
    """The acts that someone's current answer counts as."""
    return set(db.column("SELECT DISTINCT value FROM counted, json_each(acts)"))


@contextmanager
def changing(
    db: Database, dimension: StoredDimension, annotator: str, tab: str | None = None
) -> Iterator[Draft]:
    """Store the block's edits as one entry. No answer is rewritten."""
    with log.change(db, log.ACTS, annotator, tab) as entry:
        yield (draft := Draft(stored_acts(db), dimension))
        db.run_many(
            "INSERT OR IGNORE INTO acts (id, dimension, name) VALUES (?, ?, ?)",
            ((act.id, act.dimension, act.name) for act in draft.acts),
        )
        edits = [
            log.Edit("acts", new.id, field, value)
            for old, new in zip(stored_acts(db), draft.acts, strict=True)
            for field, value in asdict(new).items()
            if value != getattr(old, field)
        ]
        log.edit(db, edits)
        entry.summary = draft.summary


class Spelling:
    """Turns the ids in stored answers into today's names."""

    def __init__(self, db: Database) -> None:
        self.dimensions = dimensions.in_use(db)
        self._names = db.mapping("SELECT id, name FROM acts")
        self.of_json = cache(lambda stored: self.of(json.loads(stored or "null")))

    def of(self, acts: Iterable[int] | None) -> str | None:
        return None if acts is None else join_acts(map(self._names.__getitem__, acts))

    def labels(self, stored: str | None) -> dict[str, str]:
        """The answers by dimension name, given a JSON object of stored ones by dimension id."""
        found = json.loads(stored or "{}")
        named = ((one.name, self.of_json(found.get(str(one.id)))) for one in self.dimensions)
        return {name: answer for name, answer in named if answer}


class ActNames:
    """Every name that a dimension's acts have had, so that an old file still makes sense.

    Attributes
    ----------
    dimension : StoredDimension
    versions : list of dict
        The acts' ids by name in each state of the tag set, from today's back to the first.
    """

    def __init__(self, db: Database, dimension: StoredDimension | int | None = None) -> None:
        if not isinstance(dimension, StoredDimension):
            dimension = dimensions.find(db, dimension)
        self.dimension, self.versions = dimension, [ids_by_name(db, dimension.id)]
        earlier = {act.id: act for act in stored_acts(db) if act.dimension == dimension.id}
        self._counts_as = {act.id: act.counts_as for act in earlier.values()}
        edits = db.run(
            "SELECT entry, key, field, before FROM edits WHERE target = 'acts' AND field IN "
            "('name', 'counts_as') AND key IN (SELECT id FROM acts WHERE dimension = ?) "
            "ORDER BY id DESC",
            dimension.id,
        )
        self._states = [self._counts_as]
        for _, of_entry in groupby(edits, key=lambda edit: edit["entry"]):
            for _, act, field, before in of_entry:
                setattr(earlier[act], field, before)
            self._states.append({act.id: act.counts_as for act in earlier.values()})
            self.versions.append({act.name: act.id for act in earlier.values() if act.is_active})

    def meaning(self, typed: str, then: Mapping[str, int] | None = None) -> int | None:
        """The act that had this name in the tag set `then`, or else the last one that had it."""
        for ids in filter(None, [then, *self.versions]):
            if name := typed if typed in ids else resolve_act(typed, ids):
                return ids[name]
        return None

    def meant(self, answer: str, then: Mapping[str, int] | None = None) -> ActIds | None:
        """The `meaning` of each act in an answer, or None if any has none."""
        ids = [self.meaning(name, then) for name in self.dimension.acts_in(answer)]
        return frozenset(filter(None, ids)) if answer and all(ids) else None

    def counts_as(self, act: int) -> int | None:
        return self._counts_as.get(act)

    def as_counted(self, meant: ActIds | None) -> ActIds | None:
        return None if meant is None else answers.as_counted(meant, self._counts_as)

    def shown_as(self, meant: ActIds | None) -> set[ActIds]:
        """All that an export may have shown for these acts, since it shows merged acts as one."""
        if meant is None:
            return set()
        shown = (answers.as_counted(meant, state) for state in self._states)
        return {meant, *(acts for acts in shown if acts is not None)}


def dimension_of(
    db: Database, act: object, among: Sequence[StoredDimension] | None = None
) -> StoredDimension:
    """The one dimension, `among` these or all, that an act can be meant for."""
    found = among = among or dimensions.in_use(db)
    if len(among) > 1 and isinstance(act, Act) and act.id:
        key = db.value("SELECT dimension FROM acts WHERE id = ?", act.id)
        found = [one for one in among if one.id == key]
    elif len(among) > 1:
        found = [one for one in among if act and _has(db, one, str(act))]
    if len(found) != 1:
        names = listed(one.name for one in found or among)
        about = f" for {getattr(act, 'name', act)!r}" if act else ""
        raise UserError(f"Say which `dimension` is meant{about}: {names}.")
    return found[0]


def _has(db: Database, dimension: StoredDimension, answer: str) -> bool:
    known = ids_by_name(db, dimension.id)
    return all(resolve_act(name, known) for name in dimension.acts_in(answer))


def require(db: Database, act: object, dimension: str | int | None = None) -> tuple[int, Act]:
    """The id of the act that a person means, also by an earlier name, and what that is today."""
    one = dimension_of(db, act) if dimension is None else dimensions.find(db, dimension)
    acts, ids = tag_set(db, one.id), ids_by_name(db, one.id)
    if isinstance(act, Act):
        meant, name = act.id, act.name
    else:
        meant = ids.get(name := str(act)) or ActNames(db, one).meaning(name) or 0
    if (today := log.read_field(db, "acts", meant, "counts_as")) in acts:
        return meant, acts[today]
    check_placed(db, name, one)
    others = f", or use one of: {listed(ids)}" if ids else ""
    raise (Conflict if meant else UserError)(f"There is no act {name!r}. Add it first{others}.")


def check_placed(db: Database, answer: str, dimension: StoredDimension) -> None:
    """Refuse an act of another dimension, and two acts where one is allowed."""
    known = {one.name: list(ids_by_name(db, one.id)) for one in dimensions.in_use(db)}
    read_answer(answer, dimension, known)


def start_with(db: Database, dimension: StoredDimension, entries: Iterable[Entry]) -> None:
    """Store a dimension's acts in a new project, which is no change to undo."""
    db.run_many(
        "INSERT INTO acts VALUES (?, ?, ?, ?, ?, ?, 0)",
        [
            (id_, dimension.id, act.name, act.description, json.dumps(act.examples), id_)
            for id_, act in enumerate(entries, db.last_id("acts") + 1)
        ],
    )
