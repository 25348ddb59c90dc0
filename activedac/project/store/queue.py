"""Putting batches in the queue, and handing their items to tabs and sheets."""

import json
import random
import time
from collections.abc import Iterable, Sequence
from itertools import starmap
from typing import NamedTuple

from activedac.project.records import (
    BY_CHANCE,
    BY_STRATEGY,
    LABELLED,
    PENDING,
    RETIRED,
    SKIPPED,
    UNASKED,
)
from activedac.project.store import acts, answers, audit, dimensions
from activedac.project.store.database import IN_ROWS, Database

# An open page renews its hold. Browsers let a hidden page do so about once a minute.
HOLD_SECONDS = 150
# How many audit items may be asked early, while the model has nothing ready.
AUDIT_ADVANCE = 10
# Beyond those, one more is asked whenever someone has waited this long.
_LONGEST_WAIT_SECONDS = 0.3
# A text is asked again only after this many others, if the next items allow it.
_SPACING = 5
_LOOK_AHEAD = 200

_ON_SHEETS = (
    "(SELECT count(DISTINCT a.annotator) FROM assignments a "
    "WHERE a.row = i.row AND is_open AND NOT is_review"
)
# A second opinion must come from someone else, and so needs a name.
_NEEDS_ANNOTATOR = "needed > 0 AND (status = 'pending' OR i.annotator != :annotator)"
_NOT_HELD = "held_until < :now"
_FREE = (
    f"{_NEEDS_ANNOTATOR} AND {_NOT_HELD} AND needed > {_ON_SHEETS}) "
    f"AND NOT {_ON_SHEETS} AND a.annotator = coalesce(:annotator, a.annotator))"
)


class Ranking(NamedTuple):
    """The ids of a row's likeliest acts in a dimension, and what speaks for the first.

    `dimension` is an id, by default the first's. `suggested` is a prediction of several acts.
    """

    row: int
    acts: list[int]
    because: list[str]
    dimension: int | None = None
    suggested: list[int] | None = None


def counts(db: Database) -> dict[str, int]:
    """How many utterances have each status, and their `total`, apart from the context."""
    with db.transaction(write=False):
        skipped, pending, retired = (
            db.value("SELECT count(*) FROM items WHERE status = ?", status)
            for status in (SKIPPED, PENDING, RETIRED)
        )
        asked = db.last_id("items") - retired
        total = db.last_id("utterances") + 1
        total -= db.value("SELECT count(*) FROM utterances WHERE retired OR is_context")
        return {
            LABELLED: asked - skipped - pending,
            SKIPPED: skipped,
            PENDING: pending,
            UNASKED: total - asked,
            "total": total,
        }


def unasked_count(db: Database) -> int:
    return counts(db)[UNASKED]


def add_batch(
    db: Database,
    rows: Sequence[int],
    strategy: str,
    guesses: Sequence[str] = (),
    validation_score: float | None = None,
) -> None:
    """Queue a batch, with the audit items now due mixed in so that nobody can tell them apart."""
    with db.transaction():
        # Someone may have answered a row while the model was choosing.
        asked = set(db.column(f"SELECT row FROM items WHERE row {IN_ROWS}", json.dumps(rows)))
        guesses = [guess for row, guess in zip(rows, guesses, strict=False) if row not in asked]
        if not (queued := [row for row in rows if row not in asked]):
            return
        share, size = db.settings().audit, len(queued)
        chance, due = random.Random(db.last_id("batches") + 1), audit.due_size(db, size)
        if share > 0.5 and audit.next_rows(db, 1):  # The strategy's part of the batch shrinks.
            del queued[int(size * (1 - share) / share + chance.random()) :]
            due = db.last_id("audit_order")
        if queued:
            batch = (json.dumps(queued), strategy, json.dumps(_as_ids(db, guesses[: len(queued)])))
            db.run("INSERT INTO batches VALUES (NULL, ?, ?, ?, ?)", *batch, validation_score)
        drawn = audit.grow_sample(db, due, size, set(queued))
        # The draws keep their order, so that any part of the queue holds a random sample.
        places = sorted(chance.sample(range(len(queued) + len(drawn)), len(drawn)))
        for place, row in zip(places, drawn, strict=True):
            queued.insert(place, row)
        answers.enqueue(db, queued, BY_STRATEGY)
        sql = f"UPDATE items SET asked_by = ? WHERE row {IN_ROWS}"
        db.run(sql, BY_CHANCE, json.dumps(drawn))


def _as_ids(db: Database, guesses: Sequence[str]) -> list[dict[int, list[int]]]:
    """A batch's guesses as they are stored, so that they follow renames and merges."""
    ids = {one: acts.ids_by_name(db, one.id) for one in dimensions.in_use(db)}
    return [
        {
            one.id: [ids[one].get(name, 0) for name in one.acts_in(answer)]
            for one, answer in zip(ids, guess.split("\t"), strict=False)
            if answer
        }
        for guess in guesses
    ]


def _items(db: Database, where: str, annotator: str | None, limit: int) -> list[tuple[int, str]]:
    """The first rows in the queue that meet a condition, with their texts in lower case."""
    found = db.run(
        "SELECT row, coalesce(folded, lower(text)) FROM items i INDEXED BY items_needed "
        f"JOIN utterances USING (row) WHERE {where} ORDER BY position LIMIT :limit",
        annotator=annotator,
        now=time.time(),
        limit=limit,
    )
    return [(row, text.strip(" .,")) for row, text in found]


def _recent_texts(db: Database, annotator: str | None) -> list[str]:
    found = db.column(
        "SELECT coalesce(folded, lower(text)) FROM counted JOIN utterances USING (row) "
        f"WHERE {'annotator = :name' if annotator else '1'} "
        "AND id = (SELECT max(id) FROM counted c WHERE (c.row, +c.annotator) = "
        f"(counted.row, counted.annotator)) ORDER BY id DESC LIMIT {_SPACING}",
        name=annotator,
    )
    return [text.strip(" .,") for text in reversed(found)]


def free_rows(db: Database, annotator: str | None, size: int) -> list[int]:
    """The next rows for a person: in queue order, but with repeats of a text spaced out."""
    waiting, texts = _items(db, _FREE, annotator, size + _LOOK_AHEAD), _recent_texts(db, annotator)
    rows: list[int] = []
    while waiting and len(rows) < size:
        recent = texts[-_SPACING:]
        fresh = (at for at, (_, text) in enumerate(waiting[:_LOOK_AHEAD]) if text not in recent)
        row, text = waiting.pop(next(fresh, 0))
        rows.append(row)
        texts.append(text)
    return rows


def ready_count(db: Database) -> int:
    """How many first-time items could be asked now. Repeats of a text count once, up to a point."""
    texts = [text for _, text in _items(db, f"status = 'pending' AND {_FREE}", None, 1000)]
    return max(len(set(texts)), len(texts) - _LOOK_AHEAD // 2)


def claim(db: Database, tab: str, annotator: str | None) -> int | None:
    """The row that this tab should show next. None if there is none just now."""
    with db.transaction():
        row = db.value(
            "SELECT row FROM items i INDEXED BY items_by_tab "
            f"WHERE tab = :tab AND {_NEEDS_ANNOTATOR} ORDER BY position",
            tab=tab,
            annotator=annotator,
        )
        if row is None:
            row = _next_row(db, annotator)
        if row is not None:
            hold(db, tab, row, annotator)
        elif not is_awaited(db):
            db.set(waiting_after=db.last_id("batches"), waiting_since=time.time())
        return row


def _next_row(db: Database, annotator: str | None) -> int | None:
    rows = free_rows(db, annotator, 1)
    if not unasked_count(db):
        # If only items on sheets are left, ask those: a sheet may never come back.
        left = f"{_NEEDS_ANNOTATOR} AND {_NOT_HELD}"
        return next(iter(rows or [row for row, _ in _items(db, left, annotator, 1)]), None)
    if db.value("SELECT 1 FROM batches WHERE strategy != ? LIMIT 1", audit.AUDIT):
        return next(iter(rows or _ask_early(db)), None)
    # The first batch, which is varied, is moments away. Waiting for it beats a repeat.
    recent = _recent_texts(db, annotator)
    while True:
        for row, text in _items(db, _FREE, annotator, _LOOK_AHEAD):
            if text not in recent or not db.settings().works_ahead:
                return row
        if not _ask_early(db):
            return None


def _ask_early(db: Database) -> list[int]:
    """Queue an audit item ahead of its turn. It needs no model, so nobody waits for one."""
    settings, size = db.settings(), audit.due_size(db) + AUDIT_ADVANCE
    if not settings.audit:
        return []
    waited = time.time() - db.get("waiting_since", 0) if is_awaited(db) else 0
    if settings.works_ahead and waited > _LONGEST_WAIT_SECONDS:
        size = db.last_id("audit_order")
    rows = audit.grow_sample(db, size, most=1)
    answers.enqueue(db, rows, BY_CHANCE)
    return rows


def is_awaited(db: Database) -> bool:
    """Whether someone has found the queue empty since the last batch."""
    return db.get("waiting_after") == db.last_id("batches")


def hold(db: Database, tab: str, row: int, annotator: str | None) -> bool:
    """Keep a row for this tab. False if another has it, or it no longer needs this person."""
    wanted = f"row = :row AND {_NEEDS_ANNOTATOR} AND (tab = :tab OR {_NOT_HELD})"
    values = {"row": row, "tab": tab, "annotator": annotator, "now": time.time()}
    until = db.value(f"SELECT held_until FROM items i WHERE {wanted}", **values)
    if until is None or until > time.time() + HOLD_SECONDS * 0.8:  # A fresh hold costs no write.
        return until is not None
    renew = f"UPDATE items AS i SET tab = :tab, held_until = :now + {HOLD_SECONDS} WHERE {wanted}"
    return bool(db.run(f"{renew} RETURNING row", **values))


def release(db: Database, tab: str | None = None) -> None:
    """Free what a tab holds, or what any tab holds."""
    db.run(
        "UPDATE items SET tab = NULL, held_until = 0 "
        "WHERE tab IS NOT NULL AND tab = coalesce(?, tab)",
        tab,
    )


def rows_to_rank(db: Database, limit: int) -> list[int]:
    """The next unanswered items. A new ranking for a second opinion would give the first away."""
    return db.column(
        f"SELECT row FROM items i WHERE status = ? ORDER BY {_ON_SHEETS}), position LIMIT ?",
        *(PENDING, limit),
    )


def set_rankings(db: Database, rankings: Iterable[Ranking]) -> None:
    first = dimensions.find(db).id
    db.run_many(
        "UPDATE items SET ranking = json_set(ranking, ?, json(?)) "
        "WHERE row = ? AND status = 'pending'",
        (
            (f'$."{dimension or first}"', json.dumps([likeliest, because, suggested]), row)
            for row, likeliest, because, dimension, suggested in starmap(Ranking, rankings)
        ),
    )


def open_sheet_rows(db: Database, annotator: str, size: int) -> list[int]:
    """The rows that are still unanswered on this person's sheets."""
    on_own_sheet = f"{_NEEDS_ANNOTATOR} AND {_ON_SHEETS} AND a.annotator = :annotator)"
    return [row for row, _ in _items(db, on_own_sheet, annotator, size)]
