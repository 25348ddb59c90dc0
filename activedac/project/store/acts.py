"""The table of acts, its log of changes, and what a typed name means in the light of both."""

import json
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import astuple, dataclass

from activedac.errors import UserError
from activedac.project.records import Act
from activedac.project.store import answers
from activedac.project.store.database import Database, now
from activedac.wording import listed
lazy from activedac.readers import resolve_act


@dataclass
class StoredAct:
    """A row of the table `acts`. `counts_as` is `id`, the act it was merged into, or None."""

    id: int
    name: str
    description: str
    examples: list[str]
    counts_as: int | None

    @property
    def is_active(self) -> bool:
        return self.counts_as == self.id


@dataclass
class Change:
    """A copy of every act there has been, to edit, and a sentence that says what was done."""

    acts: list[StoredAct]
    summary: str = ""
    undoes: int | None = None

    @property
    def active(self) -> dict[str, StoredAct]:
        return {act.name: act for act in self.acts if act.is_active}

    def add(self, name: str) -> StoredAct:
        number = len(self.acts) + 1
        self.acts.append(StoredAct(number, name, "", [], number))
        return self.acts[-1]

    def redirect(self, act: StoredAct, target: StoredAct | None) -> None:
        """Let the answers that count as `act` count as `target`, or as nothing."""
        for merged in [other for other in self.acts if other.counts_as == act.id]:
            merged.counts_as = target.id if target else None


def tag_set(db: Database) -> dict[int, Act]:
    """The acts in use by their ids, in the order added."""
    found = db.run("SELECT id, name, description, examples, count FROM acts WHERE counts_as = id")
    return {
        id_: Act(name, description, tuple(json.loads(examples)), count)
        for id_, name, description, examples, count in found
    }


def ids_by_name(db: Database) -> dict[str, int]:
    return db.mapping("SELECT name, id FROM acts WHERE counts_as = id")


def stored_acts(db: Database) -> list[StoredAct]:
    found = db.run("SELECT id, name, description, examples, counts_as FROM acts")
    return [StoredAct(**{**act, "examples": json.loads(act["examples"])}) for act in found]


@contextmanager
def changing(db: Database, annotator: str) -> Iterator[Change]:
    """Store the block's edits as one entry. No answer is rewritten."""
    with db.transaction():
        before = stored_acts(db)
        yield (change := Change(stored_acts(db)))
        if change.acts == before and not change.undoes:
            return
        db.run(
            "INSERT INTO act_changes VALUES (NULL, ?, ?, ?, ?, ?)",
            *(change.summary, json.dumps(list(map(astuple, before)))),
            *(annotator, now(), change.undoes),
        )
        db.run_many(
            "INSERT INTO acts VALUES (?, ?, ?, ?, ?, 0) ON CONFLICT (id) DO UPDATE SET "
            "(name, description, examples, counts_as) = "
            "(excluded.name, excluded.description, excluded.examples, excluded.counts_as)",
            (
                (a.id, a.name, a.description, json.dumps(a.examples), a.counts_as)
                for a in change.acts
            ),
        )
        moved = [
            a.id for a, b in zip(before, change.acts, strict=False) if a.counts_as != b.counts_as
        ]
        if rows := rows_given(db, moved):
            answers.update_items(db, rows)
            db.set(readings=[], estimate=None)  # They describe another task.


def rows_given(db: Database, acts: Sequence[int]) -> list[int]:
    """The rows to which anyone ever gave one of these acts."""
    sql = f"SELECT DISTINCT row FROM answers WHERE act {answers.IN_ROWS}"
    return db.column(sql, json.dumps(acts)) if acts else []


def ids_in_use(db: Database) -> set[int]:
    """The acts that someone's current answer counts as."""
    return set(db.column("SELECT DISTINCT act FROM current_answers"))


def ids_given(db: Database, row: int) -> set[int]:
    """Every act ever given to a row, as it was given."""
    return set(db.column("SELECT act FROM answers WHERE row = ?", row))


def last_change(db: Database) -> tuple[int, str, list[StoredAct]] | None:
    """The id and summary of the newest change that can be undone, and the acts before it."""
    found = db.run(
        "SELECT id, summary, before FROM act_changes WHERE undoes IS NULL AND id NOT IN "
        "(SELECT undoes FROM act_changes WHERE undoes IS NOT NULL) ORDER BY id DESC LIMIT 1"
    )
    return next(((id_, summary, _parsed(before)) for id_, summary, before in found), None)


def _parsed(acts: str) -> list[StoredAct]:
    return [StoredAct(*fields) for fields in json.loads(acts)]


class ActNames:
    """Every name that an act has had, so that a sheet from before a rename still makes sense."""

    def __init__(self, db: Database) -> None:
        self._acts = {act.id: act for act in stored_acts(db)}
        # Entry `v` holds the names in use after `v` changes.
        versions = [*map(_parsed, db.column("SELECT before FROM act_changes")), self._acts.values()]
        self._versions = [{a.name: a.id for a in acts if a.is_active} for acts in versions]

    @property
    def current(self) -> list[str]:
        return list(self._versions[-1])

    def meanings(self, typed: str, version: int | None = None) -> list[int]:
        """The acts that have had this name: that of `version` first, then from the newest back."""

        preferred = [] if version is None else self._versions[version : version + 1]
        versions = [*preferred, *reversed(self._versions)]
        name = resolve_act(typed, versions[0]) or resolve_act(
            typed, {name for names in versions for name in names}
        )
        return list(dict.fromkeys(names[name] for names in versions if name in names))

    def counts_as(self, act: int) -> int | None:
        return self._acts[act].counts_as

    def name_of(self, act: int) -> str:
        return self._acts[act].name

    def today(self, typed: str) -> int | None:
        """The act in use that this name stands for, after any renames and merges."""
        meanings = self.meanings(typed)
        return self.counts_as(meanings[0]) if meanings else None


def require(db: Database, typed: str) -> int:
    """The id of the act that a person means, also by a name that it had before."""
    ids = ids_by_name(db)
    if act := ids.get(typed) or ActNames(db).today(typed):
        return act
    others = f", or use one of: {listed(ids)}" if ids else ""
    raise UserError(f"There is no act {typed!r}. Add it first{others}.")


def start_with(db: Database, names: Sequence[str]) -> dict[str, int]:
    """Store the acts of a new project, which is no change to undo. Return their ids."""
    db.run_many(
        "INSERT INTO acts (id, name, counts_as) VALUES (?, ?, ?)",
        ((n, name, n) for n, name in enumerate(names, 1)),
    )
    return ids_by_name(db)
