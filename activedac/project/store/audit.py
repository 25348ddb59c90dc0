"""The random sample on which accuracy and shares are estimated: the start of a list of turns.

Each turn that came without an act has a random `lot`. Its `level` is its rank by lot within its
group, less a random fraction, and the list is in the order of levels. So the groups take turns, and
draws up to level 5 give each turn in a group of 100 a chance of 5%.
"""

import json
from collections.abc import Collection, Sequence
from itertools import takewhile

lazy import numpy as np
lazy import pandas as pd

from activedac.project.records import PENDING, VIA_PICKED
from activedac.project.store.database import Database
lazy from activedac.project.store.groups import group_names

AUDIT = "audit"


def shuffle_in(db: Database, shuffled: Sequence[int], seed: int) -> None:
    """Give lots to any new turns, and put the list in order for the groups of `audit_by`.

    This starts a new one of the `periods`. In a migrated list, the places stand in for the lots.
    """
    starts, sizes = periods(db)
    rng, count = np.random.default_rng([seed, len(starts)]), len(shuffled)
    fields = "row, coalesce(lot, place * 1.0 / max(place) OVER ()), stratum, coalesce(level, place)"
    earlier = db.run(f"SELECT {fields} FROM audit_order ORDER BY place")
    rows, lots, strata, old_levels = np.array(list(map(tuple, earlier))).reshape(-1, 4).T
    rows, strata = np.r_[rows, shuffled].astype(int), np.r_[strata, [-1] * count].astype(int)
    turns = pd.Series(np.r_[lots, (np.arange(count) + rng.random(count)) / max(count, 1)])
    keys = [group_names(db, column)[rows] for column in db.settings().audit_by]
    groups = turns.groupby(keys or np.zeros(len(rows)))
    levels = groups.rank(method="first").to_numpy() - rng.random(len(rows))
    order, size = np.argsort(levels), groups.transform("size").to_numpy(int)
    # An asked turn keeps its level, which tells how far the draws had got.
    asked = np.flatnonzero(np.isin(rows[: len(earlier)], db.column("SELECT row FROM items")))
    levels[asked] = old_levels[asked]
    # The turns of a stratum have been in groups of the same size in every period.
    pairs = strata * (len(rows) + 1) + size
    _, firsts, new_strata = np.unique(pairs, return_index=True, return_inverse=True)
    history = np.c_[sizes, np.zeros(len(sizes), int)][:, strata[firsts]]
    db.set(audit_periods=[[*starts, db.last_id("items")], np.r_[history, [size[firsts]]].tolist()])
    db.run("DELETE FROM audit_order")
    columns = (values[order].tolist() for values in (rows, turns.to_numpy(), levels, new_strata))
    db.run_many("INSERT INTO audit_order VALUES (NULL, ?, ?, ?, ?)", zip(*columns, strict=True))
    # The sample ends before the first turn that was not in it, and grows back as items are asked.
    db.set(sample_size=int(np.argmax(np.r_[order >= db.get("sample_size", 0), True])))


def periods(db: Database) -> tuple[list[int], np.ndarray]:
    """How many rows had been asked at each reordering, and each stratum's group size from then on.

    The size is 0 before a stratum was added.
    """
    starts, sizes = db.get("audit_periods", [[0], [[db.last_id("audit_order")]]])
    return starts, np.array(sizes, dtype=int)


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
        "AND NOT (SELECT retired OR is_context FROM utterances WHERE row = audit_order.row) "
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
