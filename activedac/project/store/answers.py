"""The log of answers, and keeping each item in step with it."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence

from activedac.project.records import (
    LABELLED,
    PENDING,
    RETIRED,
    SKIPPED,
    VIA_DATA,
    VIA_PAGE,
    VIA_PICKED,
)
from activedac.project.standing import DATA, Entry, Standing, standing
from activedac.project.store.database import Database, now

IN_ROWS = "IN (SELECT value FROM json_each(?))"
_APPEND = "INSERT INTO answers VALUES (NULL, ?, ?, ?, ?, ?, ?, ?, ?, ?)"


def logs(db: Database, rows: Sequence[int]) -> dict[int, list[Entry]]:
    """Every entry for each of the rows, oldest first."""
    found = db.run(
        "SELECT row, answers.id, status, counts_as, annotator, is_decision, undoes FROM answers "
        f"LEFT JOIN acts ON acts.id = act WHERE row {IN_ROWS} ORDER BY answers.id",
        json.dumps(rows),
    )
    by_row = defaultdict(list)
    for row, *fields in found:
        by_row[row].append(Entry(*fields))
    return by_row


def standing_of(db: Database, row: int) -> Standing:
    return standing(logs(db, [row])[row])


def enqueue(db: Database, rows: Sequence[int]) -> None:
    """Put those of the rows that were never asked at the end of the queue, and update them all."""
    db.run_many("INSERT OR IGNORE INTO items (row) VALUES (?)", ((row,) for row in rows))
    update_items(db, rows)


def update_items(db: Database, rows: Sequence[int] | None = None) -> None:
    """Derive the state of items, by default all, from the log."""
    rows = db.column("SELECT row FROM items") if rows is None else rows
    listed, share, by_row = json.dumps(rows), db.get("settings").get("overlap", 0), logs(db, rows)
    states, current = [], []
    for row, position, retired in db.run(
        f"SELECT row, position, retired FROM items JOIN utterances USING (row) WHERE row {IN_ROWS}",
        listed,
    ):
        found = standing([] if retired else by_row[row])
        winner = found.winner
        overlaps = int(position * share) > int((position - 1) * share)
        states.append(
            (
                RETIRED if retired else found.status,
                *((winner.act, winner.id, winner.annotator) if winner else (None, 0, None)),
                found.is_disputed,
                0 if retired else found.answers_needed(overlaps),
                row,
            )
        )
        current += [(entry.id,) for entry in (*found.answers, found.decision) if entry]
    db.run_many(
        "UPDATE items SET status = ?, act = ?, answer = ?, annotator = ?, disputed = ?, needed = ? "
        "WHERE row = ?",
        states,
    )
    db.run(
        f"DELETE FROM current_ids WHERE id IN (SELECT id FROM answers WHERE row {IN_ROWS})", listed
    )
    db.run_many("INSERT INTO current_ids VALUES (?)", current)


def record(
    db: Database,
    given: Iterable[tuple[int, str, int | None, str]],
    via: str,
    is_decision: bool = False,
    undoes: int | None = None,
) -> None:
    """Append answers, each a row, a status, an act's id or None, and an annotator."""
    given = list(given)
    with db.transaction():
        shared = (now(), via, db.last_id("batches"), is_decision, undoes)
        db.run_many(_APPEND, (answer + shared for answer in given))
        rows = [row for row, *_ in given]
        enqueue(db, rows)
        db.run(f"UPDATE items SET tab = NULL, held_until = 0 WHERE row {IN_ROWS}", json.dumps(rows))
        db.run_many(
            "UPDATE assignments SET is_open = 0 WHERE row = ? AND annotator = ? AND NOT is_review",
            ((row, annotator) for row, _, _, annotator in given),
        )


def record_from_data(db: Database, acts: Iterable[tuple[int, int]]) -> None:
    """Store the acts that came with the data, each a row and an act's id."""
    record(db, ((row, LABELLED, act, DATA) for row, act in acts), VIA_DATA)


def give(db: Database, row: int, act: int | None, annotator: str, is_decision: bool) -> None:
    """Store an act, or a skip, unless it is this person's answer already."""
    found = standing_of(db, row)
    # A reviewer who changes their mind changes the decision.
    is_decision |= found.decision is not None and found.decision.annotator == annotator
    own = found.decision if is_decision else found.answer_of(annotator)
    if own is None or own.act != act:
        was_asked = own or db.value("SELECT tab FROM items WHERE row = ?", row)
        via = VIA_PAGE if was_asked else VIA_PICKED
        record(db, [(row, LABELLED if act else SKIPPED, act, annotator)], via, is_decision)


def withdraw(db: Database, row: int, annotator: str) -> None:
    """Drop a person's answer to a row, and their decision on it."""
    if db.value("SELECT 1 FROM current_answers WHERE row = ? AND annotator = ?", row, annotator):
        record(db, [(row, PENDING, None, annotator)], VIA_PAGE)


def last_answer(db: Database, annotator: str) -> tuple[int, int, str | None] | None:
    """The id, row and act of the person's newest answer that has not been taken back."""
    found = db.run(
        "SELECT id, row, name FROM current_answers WHERE annotator = ? ORDER BY id DESC LIMIT 1",
        annotator,
    )
    return tuple(found[0]) if found else None


def undo(db: Database, row: int, answer: int, annotator: str) -> None:
    """Cancel one entry, so that whatever it replaced counts again."""
    record(db, [(row, PENDING, None, annotator)], VIA_PAGE, undoes=answer)


def annotators(db: Database) -> list[str]:
    """Everyone who has ever answered."""
    return db.column("SELECT DISTINCT annotator FROM answers WHERE annotator > '' ORDER BY 1")


def page_answers_since(db: Database, answer: int) -> int:
    return db.value("SELECT count(*) FROM answers WHERE id > ? AND via = ?", answer, VIA_PAGE)
