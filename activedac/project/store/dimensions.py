"""A project's dimensions, and whom they apply to."""

import json
from collections.abc import Sequence
from dataclasses import replace

lazy import numpy as np

from activedac.errors import UserError
from activedac.project.records import StoredDimension
from activedac.project.store import audit
from activedac.project.store.database import IN_ROWS, Database
from activedac.scheme import Dimension
from activedac.wording import listed

_SHUFFLING = 7
# The name by which dimensions know the speaker of a row of `utterances`.
ROLE = """coalesce(
    (SELECT role FROM roles WHERE (dialogue, speaker) = (utterances.dialogue, utterances.speaker)),
    speaker
)"""


def stored(db: Database, with_removed: bool = False) -> list[StoredDimension]:
    """The dimensions as they were defined, in the order added."""
    sql = "SELECT name, speakers, several, id, is_fixed FROM dimensions WHERE ? OR NOT retired"
    return [
        StoredDimension(name, names and tuple(json.loads(names)), bool(several), id_, bool(fixed))
        for name, names, several, id_, fixed in db.run(sql, with_removed)
    ]


def insert(db: Database, one: Dimension, is_fixed: bool = False, is_retired: bool = False) -> int:
    """Store a dimension, and return its id."""
    values = (
        one.name,
        one.speakers and json.dumps(one.speakers),
        one.several,
        is_fixed,
        is_retired,
    )
    return db.value("INSERT INTO dimensions VALUES (NULL, ?, ?, ?, ?, ?) RETURNING id", *values)


def earlier_names(db: Database) -> dict[str, int]:
    """The id behind each name that a dimension has had, unless one in use has that name now."""
    names = db.mapping(
        "SELECT before, key FROM edits WHERE (target, field) = ('dimensions', 'name')"
    )
    names |= db.mapping("SELECT name, id FROM dimensions WHERE retired")
    taken = {one.name for one in stored(db)}
    return {name: id_ for name, id_ in names.items() if name not in taken}


def in_use(db: Database) -> list[StoredDimension]:
    """The dimensions that are asked, each narrowed to the speakers that are labelled at all."""
    if not (only := db.get("only_speakers")):
        return stored(db)
    narrowed = (replace(one, speakers=tuple(filter(one.is_for, only))) for one in stored(db))
    return [one for one in narrowed if one.speakers]


def find(db: Database, key: str | int | None = None) -> StoredDimension:
    """The dimension in use that has this name or id, by default the first."""
    dimensions = in_use(db)
    for one in dimensions:
        if key in (None, one.id) or str(key).strip().casefold() == one.name.casefold():
            return one
    names = listed(one.name for one in dimensions)
    raise UserError(f"There is no dimension {key!r}. The dimensions are: {names}.")


def role_of(db: Database, row: int) -> str:
    return db.value(f"SELECT {ROLE} FROM utterances WHERE row = ?", row)


def roles_by_row(db: Database) -> dict[int, str]:
    return db.mapping(f"SELECT row, {ROLE} FROM utterances")


def of_row(db: Database, row: int) -> list[StoredDimension]:
    """The dimensions that apply to an utterance."""
    role = role_of(db, row)
    return [one for one in in_use(db) if one.is_for(role)]


def speakers(db: Database) -> list[str]:
    """The names that a dimension can apply to."""
    return db.column(f"SELECT DISTINCT {ROLE} FROM utterances WHERE NOT retired")


def update_context(db: Database, rows: Sequence[int] | None = None) -> None:
    """Mark the rows that no dimension applies to, among these or all.

    A turn that stops being context gets its chance to be in the random sample.
    """
    dimensions = in_use(db)
    is_narrow = all(one.speakers is not None for one in dimensions)
    among, values = ("1", []) if rows is None else (f"row {IN_ROWS}", [json.dumps(rows)])
    roles = db.column(f"SELECT DISTINCT {ROLE} FROM utterances WHERE {among}", *values) * is_narrow
    others = json.dumps([role for role in roles if not any(d.is_for(role) for d in dimensions)])
    changed = db.run(
        f"UPDATE utterances SET is_context = NOT is_context WHERE {among} "
        f"AND is_context != ({ROLE} {IN_ROWS}) RETURNING row, is_context OR parent IS NOT NULL",
        *(*values, others),
    )
    if freed := sorted(row for row, stays_out in changed if not stays_out):
        add_to_draw(db, freed)


def add_to_draw(db: Database, rows: Sequence[int]) -> None:
    """Let turns be drawn for the random sample, unless they are context or were asked already."""
    left_out = db.column(
        "SELECT row FROM audit_order UNION SELECT row FROM items "
        "UNION SELECT row FROM utterances WHERE (retired OR is_context)"
    )
    rng = np.random.default_rng([seed := db.settings().seed, _SHUFFLING, min(rows, default=0)])
    audit.shuffle_in(db, rng.permutation(np.setdiff1d(rows, left_out)).tolist(), seed)
