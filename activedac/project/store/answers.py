"""Storing answers, and deriving from them where each row stands."""

import json
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cache

from activedac.project.records import (
    BY_DATA,
    BY_PICKING,
    LABELLED,
    PENDING,
    RETIRED,
    SKIPPED,
    VIA_DATA,
    VIA_PAGE,
    VIA_PICKED,
)
from activedac.project.standing import DATA, ActIds, Given, Standing, standing
from activedac.project.store.database import Database, now

IN_ROWS = "IN (SELECT value FROM json_each(?))"
# A plain tag set is a scheme of this one dimension.
FIRST_DIMENSION = 1


@cache
def _as_json(acts: ActIds | None) -> str | None:
    return None if acts is None else json.dumps(sorted(acts))


def logs(
    db: Database, rows: Sequence[int], dimension: int = FIRST_DIMENSION
) -> dict[int, list[Given]]:
    """Every answer ever given to each of the rows, oldest first, the undone ones too."""
    counts_as = db.mapping("SELECT id, counts_as FROM acts")

    @cache
    def meant_and_now(stored: str | None) -> tuple[ActIds | None, ActIds | None]:
        if stored is None:
            return None, None
        meant = frozenset(json.loads(stored))
        acts = frozenset(filter(None, map(counts_as.get, meant)))
        return meant, acts if acts or not meant else None

    found = db.run(
        "SELECT a.row, a.id, status, acts, annotator, is_decision, sheet, via, is_undone "
        "FROM answers a CROSS JOIN entries ON entries.id = entry "
        f"WHERE a.row {IN_ROWS} AND dimension = ? ORDER BY a.row, a.id",
        *(json.dumps(rows), dimension),
    )
    by_row = defaultdict(list)
    for row, id_, status, acts, *others in found:
        by_row[row].append(Given(id_, status, *meant_and_now(acts), *others))
    return by_row


def standing_of(db: Database, row: int, dimension: int = FIRST_DIMENSION) -> Standing:
    return standing(logs(db, [row], dimension)[row])


def rows_given(db: Database, acts: Sequence[int]) -> list[int]:
    """The rows to which anyone ever gave one of these acts."""
    sql = f"SELECT DISTINCT row FROM answers, json_each(acts) given WHERE given.value {IN_ROWS}"
    return db.column(sql, json.dumps(acts)) if acts else []


def enqueue(db: Database, rows: Sequence[int], asked_by: str) -> None:
    """Put those of the rows that were never asked at the end of the queue, and update them all."""
    before = db.last_id("items")
    sql = "INSERT OR IGNORE INTO items (row, asked_by) VALUES (?, ?)"
    db.run_many(sql, ((row, asked_by) for row in rows))
    if asked_by == BY_DATA:
        db.set(labelled_in_data=db.get("labelled_in_data") + db.last_id("items") - before)
    update_items(db, rows)


def update_items(db: Database, rows: Sequence[int] | None = None) -> None:
    """Derive from the log the answers that count and the state of items, by default of all."""
    rows = db.column("SELECT row FROM items") if rows is None else rows
    listed, share = json.dumps(rows), db.get("settings").get("overlap", 0)
    dimensions = db.column("SELECT id FROM dimensions WHERE NOT retired")
    by_dimension = [logs(db, rows, dimension) for dimension in dimensions]
    states, counted = [], []
    for row, position, retired in db.run(
        f"SELECT row, position, retired FROM items JOIN utterances USING (row) WHERE row {IN_ROWS}",
        listed,
    ):
        found = [] if retired else [standing(by_row[row]) for by_row in by_dimension]
        overlaps = int(position * share) > int((position - 1) * share)
        states.append((*_item_state(found, overlaps), row))
        for one in found:
            winner = one.winner
            counted += [
                (given.id, row, given.annotator, _as_json(given.acts), given is winner)
                for given in filter(None, (*one.answers, one.decision))
            ]
    db.run_many(
        "UPDATE items SET status = ?, answer = ?, annotator = ?, disputed = ?, needed = ? "
        "WHERE row = ?",
        states,
    )
    db.run(f"DELETE FROM counted WHERE row {IN_ROWS}", listed)
    db.run_many("INSERT INTO counted VALUES (?, ?, ?, ?, ?)", counted)


def _item_state(found: list[Standing], overlaps: bool) -> tuple[str, int, str | None, bool, int]:
    """An item's derived columns, given where it stands in each dimension."""
    if not found:
        return RETIRED, 0, None, False, 0
    statuses = {one.status for one in found}
    status = next(status for status in (PENDING, LABELLED, SKIPPED) if status in statuses)
    newest = max(filter(None, (one.winner for one in found)), default=None)
    answer, annotator = (newest.id, newest.annotator) if newest else (0, None)
    needed = max(one.answers_needed(overlaps) for one in found)
    return status, answer, annotator, any(one.is_disputed for one in found), needed


def record(
    db: Database, answers: Sequence[tuple[int, Given]], dimension: int = FIRST_DIMENSION
) -> None:
    """Append answers, each to a row, as part of the log's entry that is being written."""
    if not answers:
        return
    shared = (db.entry.id, dimension, now(), db.last_id("batches"))
    db.run_many(
        "INSERT INTO answers (entry, dimension, time, after_batch, row, status, acts, annotator, "
        "is_decision, sheet, via) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (
            (*shared, row, a.status, _as_json(a.meant), a.annotator, a.is_decision, a.sheet, a.via)
            for row, a in answers
        ),
    )
    rows = [row for row, _ in answers]
    enqueue(db, rows, BY_DATA if answers[0][1].via == VIA_DATA else BY_PICKING)
    db.run(f"UPDATE items SET tab = NULL, held_until = 0 WHERE row {IN_ROWS}", json.dumps(rows))
    db.run_many(
        "UPDATE sheet_rows SET is_open = 0 WHERE row = ? "
        "AND sheet IN (SELECT id FROM sheets WHERE annotator = ? AND command = 'suggest')",
        ((row, given.annotator) for row, given in answers if given.annotator),
    )


def record_from_data(db: Database, acts: Iterable[tuple[int, int]]) -> None:
    """Store the acts that came with the data, each a row and an act's id."""
    given = cache(lambda act: Given(0, LABELLED, frozenset([act]), None, DATA, via=VIA_DATA))
    record(db, [(row, given(act)) for row, act in acts])


def give(db: Database, row: int, acts: ActIds | None, annotator: str, is_decision: bool) -> None:
    """Store acts, or a skip, unless that is this person's answer already."""
    found = standing_of(db, row)
    if acts is not None and found.decision and found.decision.annotator == annotator:
        is_decision = True  # A reviewer who changes their mind changes the decision.
    own = found.decision if is_decision else found.answer_of(annotator)
    if own is None or own.meant != acts:
        was_asked = own or db.value("SELECT tab FROM items WHERE row = ?", row)
        status, via = SKIPPED if acts is None else LABELLED, VIA_PAGE if was_asked else VIA_PICKED
        record(db, [(row, Given(0, status, acts, None, annotator, is_decision, via=via))])


def withdraw(db: Database, row: int, annotator: str) -> None:
    """Drop a person's answer to a row, and their decision on it."""
    if db.value("SELECT 1 FROM counted WHERE row = ? AND +annotator = ?", row, annotator):
        record(db, [(row, Given(0, PENDING, None, None, annotator, via=VIA_PAGE))])


def annotators(db: Database) -> list[str]:
    """Everyone who has an answer that counts."""
    return db.column("SELECT DISTINCT annotator FROM counted WHERE annotator > '' ORDER BY 1")


def page_answers_since(db: Database, revision: int) -> int:
    return db.value("SELECT count(*) FROM answers WHERE entry > ? AND via = ?", revision, VIA_PAGE)
