"""The random sample on which accuracy is estimated: the start of a shuffled list of turns."""

import json
import random
from collections.abc import Collection, Sequence
from itertools import takewhile

from activedac.project.records import PENDING, VIA_PICKED
from activedac.project.store.database import Database

AUDIT = "audit"


def shuffle_in(db: Database, shuffled: Sequence[int], seed: int) -> None:
    """Merge new turns into the list at random places, so that it stays a shuffle of them all."""
    earlier = db.run("SELECT row, stratum FROM audit_order ORDER BY place")
    new = [(row, "") for row in shuffled]
    sources = [iter(earlier)] * len(earlier) + [iter(new)] * len(new)
    if earlier:
        random.Random(f"{seed} {len(earlier)}").shuffle(sources)
    merged = list(map(next, sources))
    db.run("DELETE FROM audit_order")
    db.run_many("INSERT INTO audit_order VALUES (NULL, ?, ?)", merged)
    # The sample ends before the first new turn, and grows back as items are asked.
    kept = takewhile(lambda pair: pair[0] == pair[1], zip(earlier, merged, strict=False))
    db.set(sample_size=min(db.get("sample_size", 0), len(list(kept))))


def due_size(db: Database, coming: int = 0) -> int:
    """How large the sample should be once `coming` more rows are asked."""
    asked = db.last_id("items") - db.get("labelled_in_data")
    return int(db.get("settings")["audit"] * (asked + coming))


def next_rows(db: Database, count: int) -> list[int]:
    """The rows that would join the sample next."""
    sql = "SELECT row FROM audit_order WHERE place > ? ORDER BY place LIMIT ?"
    return db.column(sql, db.get("sample_size", 0), count)


def grow_sample(db: Database, size: int, most: int, taken: Collection[int] = ()) -> list[int]:
    """Grow the sample towards `size`. Return its new rows that need asking, at `most` so many.

    Rows that a strategy or a person got to first stay in the sample. They are the hard ones, and
    without them the estimate would flatter the model.
    """
    start, size = db.get("sample_size", 0), min(size, db.last_id("audit_order"))
    found = db.run(
        "SELECT place, row FROM audit_order LEFT JOIN items USING (row) "
        "WHERE place <= ? AND position IS NULL "
        "AND NOT (SELECT retired FROM utterances WHERE row = audit_order.row) "
        "ORDER BY place LIMIT ?",
        *(size, most + len(taken) + 1),
    )
    unasked = [(place, row) for place, row in found if row not in taken]
    db.set(sample_size=unasked[most][0] - 1 if len(unasked) > most else max(start, size))
    rows = [row for _, row in unasked[:most]]
    if rows:
        db.run("INSERT INTO batches VALUES (NULL, ?, ?, '[]', NULL)", json.dumps(rows), AUDIT)
    return rows


def sample(db: Database) -> tuple[list[int], list[int]]:
    """The rows of the sample, and those that people have got through. Parts stand in for a turn."""
    with db.transaction(write=False):
        found = db.run(
            "WITH turns AS (SELECT * FROM audit_order WHERE place <= ?), members AS ("
            " SELECT place, row FROM turns UNION ALL"
            " SELECT turns.place, u.row FROM turns JOIN utterances u ON parent = turns.row) "
            "SELECT row, status, (SELECT via FROM answers WHERE row = m.row ORDER BY id) AS via,"
            " EXISTS (SELECT 1 FROM sheet_rows WHERE row = m.row AND is_open) AS is_on_sheet "
            "FROM members m JOIN items USING (row) WHERE status != 'retired' ORDER BY place, row",
            db.get("sample_size", 0),
        )
        drawn = set(
            db.column("SELECT value FROM batches, json_each(rows) WHERE strategy = ?", AUDIT)
        )
    rows = [row for row, *_ in found]
    # People have got as far as the first unanswered row. We don't wait for a row that is on a
    # sheet, since it may never be filled in.
    reached = list(takewhile(lambda m: m["status"] != PENDING or m["is_on_sheet"], found))
    if any(status == PENDING for _, status, _, _ in reached):
        # Rows that were picked by hand say nothing about how far people have got.
        in_turn = [
            place
            for place, (row, status, via, _) in enumerate(reached, 1)
            if row in drawn and status != PENDING and via != VIA_PICKED
        ]
        reached = reached[: max(in_turn, default=0)]
    return rows, rows[: len(reached)]
