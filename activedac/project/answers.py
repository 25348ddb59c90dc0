"""The log of answers, and the acts and counts that follow from it."""

import getpass
import sqlite3
from collections.abc import Iterable
from datetime import UTC, datetime

from activedac.project.store import Store

LABELLED, SKIPPED, PENDING, UNASKED = "labelled", "skipped", "pending", "unasked"
VIA_DATA, VIA_PAGE, VIA_SHEET = "data", "page", "sheet"
MAX_NAME = 200


def default_annotator() -> str:
    try:
        return getpass.getuser()
    except (KeyError, OSError):  # A container's user may have no name.
        return "annotator"


def act_counts(store: Store) -> dict[str, int]:
    """Every act, in the order added, with the number of rows that have it now."""
    return {act["name"]: act["count"] for act in store.run("SELECT * FROM acts ORDER BY rowid")}


def add_acts(store: Store, names: Iterable[str]) -> None:
    store.run_many("INSERT OR IGNORE INTO acts (name) VALUES (?)", ((name,) for name in names))


def item_at(store: Store, row: int) -> sqlite3.Row | None:
    """Where a row stands, and who last answered it. None if it was never asked."""
    found = store.run(
        "SELECT items.*, annotator, via FROM items LEFT JOIN answers ON id = answer "
        "WHERE items.row = ?",
        row,
    )
    return found[0] if found else None


def last_batch(store: Store) -> int:
    return store.value("SELECT max(id) FROM batches") or 0


def record(store: Store, row: int, status: str, act: str | None, annotator: str, via: str) -> None:
    """Append an answer. `act` is None unless `status` is LABELLED; PENDING takes an answer back."""
    now = datetime.now(UTC).isoformat(timespec="milliseconds")
    with store.transaction():
        store.run(
            "INSERT INTO answers VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)",
            *(row, status, act, annotator, now, via, last_batch(store)),
        )
        answer = store.value("SELECT last_insert_rowid()")
        store.run(
            "UPDATE acts SET count = count - 1 WHERE name = (SELECT act FROM items WHERE row = ?)",
            row,
        )
        store.run("UPDATE acts SET count = count + 1 WHERE name = ?", act)
        store.run("INSERT OR IGNORE INTO items (row) VALUES (?)", row)
        store.run(
            "UPDATE items SET status = ?, act = ?, answer = ?, tab = NULL, held_until = 0 "
            "WHERE row = ?",
            *(status, act, answer, row),
        )
        if status == PENDING:
            store.run("UPDATE items SET sheet = NULL WHERE row = ?", row)


def was_given(store: Store, row: int, status: str, act: str | None) -> bool:
    """Whether the row ever had this answer."""
    sql = "SELECT 1 FROM answers WHERE row = ? AND status = ? AND act IS ? LIMIT 1"
    return bool(store.value(sql, row, status, act))


def asked_count(store: Store) -> int:
    return store.value("SELECT max(position) FROM items") or 0


def progress(store: Store) -> dict[str, int]:
    with store.transaction(write=False):
        total = store.note("size")
        count = "SELECT count(*) FROM items WHERE status = ?"
        return {
            LABELLED: sum(act_counts(store).values()),
            SKIPPED: store.value(count, SKIPPED),
            PENDING: store.value(count, PENDING),
            UNASKED: total - asked_count(store),
            "total": total,
        }
