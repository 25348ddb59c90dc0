"""Putting batches in the queue, and handing their items to tabs and sheets."""

import json
import random
import time
from collections.abc import Mapping, Sequence

from activedac.project.answers import PENDING, asked_count, item_at, last_batch
from activedac.project.store import Store

AUDIT = "audit"
# An open page renews its hold. Browsers let a hidden page do so about once a minute.
HOLD_SECONDS = 150
# How many audit items may be asked early, while the model has nothing ready.
AUDIT_ADVANCE = 10
_FREE = f"status = '{PENDING}' AND sheet IS NULL AND held_until < ?"


def free_count(store: Store) -> int:
    """Pending items that are on nobody's screen or sheet."""
    return store.value(f"SELECT count(*) FROM items WHERE {_FREE}", time.time())


def add_batch(
    store: Store,
    rows: Sequence[int],
    strategy: str,
    guesses: Sequence[str] = (),
    validation_score: float | None = None,
) -> None:
    """Queue a batch, with the audit items now due mixed in so that nobody can tell them apart."""
    with store.transaction():
        # An import may have answered a row while the model was choosing.
        kept = [place for place, row in enumerate(rows) if item_at(store, row) is None]
        queued = [rows[place] for place in kept]
        guesses = [guesses[place] for place in kept] if guesses else ()
        _log_batch(store, queued, strategy, guesses, validation_score)
        chance = random.Random(last_batch(store))
        for row in _draw(store, _sample_size(store, len(queued)), set(queued)):
            queued.insert(chance.randint(0, len(queued)), row)
        _enqueue(store, queued)


def _log_batch(
    store: Store,
    rows: Sequence[int],
    strategy: str,
    guesses: Sequence[str] = (),
    validation_score: float | None = None,
) -> None:
    if rows:
        values = (json.dumps(rows), strategy, json.dumps(guesses), validation_score)
        store.run("INSERT INTO batches VALUES (NULL, ?, ?, ?, ?)", *values)


def _enqueue(store: Store, rows: Sequence[int]) -> None:
    store.run_many("INSERT INTO items (row) VALUES (?)", ((row,) for row in rows))


def _sample_size(store: Store, coming: int = 0) -> int:
    """How large the audit sample should be once `coming` more rows are asked."""
    unlabelled_at_start = store.value("SELECT max(place) FROM draw") or 0
    asked = asked_count(store) - (store.note("size") - unlabelled_at_start)
    return min(int(store.settings().audit * (asked + coming)), unlabelled_at_start)


def _draw(store: Store, size: int, taken: set[int]) -> list[int]:
    """Grow the audit sample to `size`. Return those of its new rows that were never asked.

    Rows that the strategy got to first stay in the sample. They are the hard ones, and without
    them the estimate would flatter the model.
    """
    drawn = store.note("drawn", 0)
    if size <= drawn:
        return []
    found = store.run(
        "SELECT row FROM draw LEFT JOIN items USING (row) "
        "WHERE place > ? AND place <= ? AND position IS NULL ORDER BY place",
        *(drawn, size),
    )
    rows = [row for (row,) in found if row not in taken]
    store.set_note("drawn", size)
    _log_batch(store, rows, AUDIT)
    return rows


def _draw_early(store: Store) -> int | None:
    """An audit item ahead of its turn. It needs no model, so nobody waits for one."""
    if not store.settings().audit:
        return None
    last = min(_sample_size(store) + AUDIT_ADVANCE, store.value("SELECT max(place) FROM draw") or 0)
    for size in range(store.note("drawn", 0) + 1, last + 1):
        if rows := _draw(store, size, set()):
            _enqueue(store, rows)
            return rows[0]
    return None


def set_rankings(store: Store, rankings: Mapping[int, Sequence[str]]) -> None:
    changes = ((json.dumps(acts), row) for row, acts in rankings.items())
    store.run_many("UPDATE items SET ranking = ? WHERE row = ?", changes)


def claim(store: Store, tab: str) -> int | None:
    """The row that this tab should show next. None if there is none just now."""
    with store.transaction():
        first = "SELECT row FROM items WHERE {} ORDER BY position LIMIT 1"
        row = store.value(first.format("status = ? AND tab = ?"), PENDING, tab)
        if row is None:
            row = store.value(first.format(_FREE), time.time())
        if row is None and asked_count(store) == store.note("size"):
            # Only items on sheets are left, and a sheet may never come back.
            row = store.value(first.format("status = ? AND held_until < ?"), PENDING, time.time())
        if row is None:
            row = _draw_early(store)
        if row is None:
            store.set_note("waiting_after", last_batch(store))
        else:
            hold(store, tab, row)
        return row


def is_awaited(store: Store) -> bool:
    """Whether someone has found the queue empty since the last batch."""
    return store.note("waiting_after") == last_batch(store)


def hold(store: Store, tab: str, row: int) -> None:
    """Keep a pending row for this tab, unless another has it. A fresh hold costs no write."""
    now = time.time()
    store.run(
        "UPDATE items SET tab = ?, held_until = ? "
        "WHERE row = ? AND status = ? AND held_until < CASE WHEN tab = ? THEN ? ELSE ? END",
        *(tab, now + HOLD_SECONDS, row, PENDING, tab, now + HOLD_SECONDS * 0.8, now),
    )


def release(store: Store, tab: str | None = None) -> None:
    """Free what a tab holds, or what any tab holds."""
    store.run(
        "UPDATE items SET tab = NULL, held_until = 0 WHERE status = ? AND tab = coalesce(?, tab)",
        *(PENDING, tab),
    )


def sheet_rows(store: Store, annotator: str, size: int) -> list[int]:
    """Up to `size` rows: first those left on this annotator's sheets, then free ones."""
    found = store.run(
        f"SELECT row FROM items WHERE status = ? AND sheet = ? OR {_FREE} "
        "ORDER BY sheet IS NULL, position LIMIT ?",
        *(PENDING, annotator, time.time(), size),
    )
    return [row for (row,) in found]


def reserve(store: Store, annotator: str, rows: Sequence[int]) -> None:
    store.run_many("UPDATE items SET sheet = ? WHERE row = ?", ((annotator, row) for row in rows))
