"""The record of each sheet and export that was written, and of each file that was imported."""

import json
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from activedac.project.records import EXPORT, REVIEW, StoredDimension
from activedac.project.store import acts, dimensions, people
from activedac.project.store.database import IN_ROWS, Database


class Issued(NamedTuple):
    """A file as it was written: by which command, for whom, and with which names for the acts.

    `acts` is by dimension id, and `columns` has the dimension id of each column of answers.
    """

    id: int
    command: str
    annotator: str
    acts: dict[int, dict[str, int]]
    columns: dict[str, int]
    size: int
    is_marked: bool
    digest: str | None


class Sent(NamedTuple):
    """A row on a sheet.

    `after_answer` is the project's newest answer at that time. `hints` are the changeable cells
    that were written beside it, or None if format 1 did not record them.
    """

    row: int
    sheet: Issued
    is_open: bool
    after_answer: int
    hints: list[str] | None


def answer_columns(db: Database) -> dict[str, StoredDimension]:
    """The dimension in each column of answers. A single one has the column `act`."""
    in_use = dimensions.in_use(db)
    return {one.name if len(in_use) > 1 else "act": one for one in in_use}


def _tag_sets(db: Database) -> tuple[dict[int, dict[str, int]], dict[str, int]]:
    """The `acts` and `columns` of a file that is written now."""
    columns = {name: one.id for name, one in answer_columns(db).items()}
    return {id_: acts.ids_by_name(db, id_) for id_ in columns.values()}, columns


def issued(db: Database) -> list[Issued]:
    """Every file, the oldest first."""
    return [
        Issued(id_, command, person, _by_id(names), json.loads(columns), *others)
        for id_, command, person, names, columns, *others in db.run("SELECT * FROM sheets")
    ]


def _by_id(stored: str) -> dict[int, dict[str, int]]:
    return {int(dimension): names for dimension, names in json.loads(stored).items()}


def of(db: Database, command: str) -> list[Issued]:
    return [sheet for sheet in issued(db) if sheet.command == command]


def of_rows(db: Database, rows: Sequence[int]) -> list[Sent]:
    by_id = {sheet.id: sheet for sheet in issued(db)}
    found = db.run(f"SELECT * FROM sheet_rows WHERE row {IN_ROWS}", json.dumps(rows))
    return [
        Sent(row, by_id[sheet], is_open, after_answer, json.loads(hints or "null"))
        for row, sheet, is_open, after_answer, hints in found
    ]


def record_sheet(db: Database, command: str, annotator: str, hints: Mapping[int, list[str]]) -> int:
    """Record a new sheet's rows with their hints. Return the number to mark its ids with, or 0."""
    annotator = people.register(db, annotator)
    is_marked = _could_be_mistaken(db, command, annotator, list(hints))
    sheet = _insert(db, command, annotator, len(hints), is_marked)
    newest = db.last_id("answers")
    db.run_many(
        "INSERT INTO sheet_rows VALUES (?, ?, 1, ?, ?)",
        ((row, sheet, newest, json.dumps(cells)) for row, cells in hints.items()),
    )
    return sheet if is_marked else 0


def _could_be_mistaken(db: Database, command: str, annotator: str, rows: list[int]) -> bool:
    """Whether, by its ids alone, a new sheet could pass for an earlier one that meant otherwise."""
    (names, columns), shared = _tag_sets(db), Counter[int]()

    def means_otherwise(earlier: Issued) -> bool:
        pairs = [(columns, earlier.columns), *((names[d], earlier.acts.get(d, {})) for d in names)]
        return any(now | then != then | now for now, then in pairs)

    for sent in of_rows(db, rows):
        if (earlier := sent.sheet).is_marked:
            continue
        if (earlier.command, earlier.annotator) != (command, annotator):
            shared[earlier.id] += 1
        elif command == REVIEW or not sent.is_open or means_otherwise(earlier):
            return True
    return len(rows) in shared.values()


def record_export(db: Database, size: int, digest: str) -> None:
    known = ((export.digest, export.acts, export.columns) for export in of(db, EXPORT)[-1:])
    if (digest, *_tag_sets(db)) not in known:
        _insert(db, EXPORT, "", size, digest=digest)


def _insert(
    db: Database,
    command: str,
    annotator: str,
    size: int,
    is_marked: bool = False,
    digest: str | None = None,
) -> int:
    values = (command, annotator, *map(json.dumps, _tag_sets(db)), size, is_marked, digest)
    return db.value("INSERT INTO sheets VALUES (NULL, ?, ?, ?, ?, ?, ?, ?) RETURNING id", *values)


def close(db: Database, returned: Iterable[Sent]) -> None:
    """Note that rows have come back, also on the same person's other sheets of that kind."""
    db.run_many(
        "UPDATE sheet_rows SET is_open = 0 WHERE row = ? AND sheet IN "
        "(SELECT id FROM sheets WHERE command = ? AND annotator = ? AND id <= ?)",
        ((sent.row, sent.sheet.command, sent.sheet.annotator, sent.sheet.id) for sent in returned),
    )


def imported_as(db: Database, digest: str) -> list[str]:
    """The names that a file has been imported under, the latest last. "" is for none."""
    return db.column("SELECT annotator FROM imports WHERE digest = ? ORDER BY rowid", digest)


def record_import(db: Database, digest: str, annotator: str) -> None:
    db.run("INSERT OR IGNORE INTO imports VALUES (?, ?)", digest, annotator)
