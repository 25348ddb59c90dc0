"""Which rows went out on whose sheets."""

import json
from collections.abc import Mapping, Sequence
from typing import NamedTuple

from activedac.project.store import answers
from activedac.project.store.database import Database


class Assignment(NamedTuple):
    """A row on a sheet.

    `acts_version` tells what the acts were called when it was written. `hints` are the changeable
    cells that were written beside it, or None if format 1 did not record them.
    """

    row: int
    annotator: str
    is_review: bool
    is_open: bool
    acts_version: int
    hints: list[str] | None


def assign(db: Database, hints: Mapping[int, list[str]], annotator: str, is_review: bool) -> None:
    """Record the rows of a new sheet with their hints, and keep them from other people."""
    answers.enqueue(db, list(hints))
    earlier = {old[:3]: old.hints or [] for old in of_rows(db, list(hints))}
    version = db.last_id("act_changes")
    for row, cells in hints.items():
        key = (row, annotator, is_review)
        listed = json.dumps(sorted({*cells, *earlier.get(key, [])}))
        db.run(
            "INSERT OR REPLACE INTO assignments VALUES (?, ?, ?, 1, ?, ?)", *key, version, listed
        )


def of_rows(db: Database, rows: Sequence[int]) -> list[Assignment]:
    found = db.run(f"SELECT * FROM assignments WHERE row {answers.IN_ROWS}", json.dumps(rows))
    return [Assignment._make((*fields, json.loads(hints or "null"))) for *fields, hints in found]


def close(db: Database, returned: Sequence[Assignment]) -> None:
    db.run_many(
        "UPDATE assignments SET is_open = 0 WHERE row = ? AND annotator = ? AND is_review = ?",
        (assignment[:3] for assignment in returned),
    )
