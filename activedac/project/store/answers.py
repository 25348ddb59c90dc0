"""Storing answers, and deriving from them where each row stands."""

import json
from collections import defaultdict
from collections.abc import Iterable, Mapping, Sequence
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
    StoredDimension,
)
from activedac.project.standing import DATA, ActIds, Given, Standing, standing
from activedac.project.store import dimensions
from activedac.project.store.database import IN_ROWS, Database, now

# Answers by row and dimension id.
type Logs = dict[tuple[int, int], list[Given]]
# What an act counts as once it has been dropped from the sets that have it.
DROPPED = 0


@cache
def _as_json(acts: ActIds | None) -> str | None:
    return None if acts is None else json.dumps(sorted(acts))


def as_counted(meant: ActIds, counts_as: Mapping[int, int | None]) -> ActIds | None:
    """What acts count as after merges and removals, or None if they must be asked again."""
    acts = [counts_as.get(act) for act in meant]
    return None if None in acts else frozenset(filter(None, acts))


def logs(db: Database, rows: Sequence[int]) -> Logs:
    """Every answer ever given to each of the rows, oldest first, the undone ones too."""
    counts_as = db.mapping("SELECT id, counts_as FROM acts")
    by_id = {one.id: one for one in dimensions.stored(db, with_removed=True)}

    @cache
    def meant_and_now(stored: str | None) -> tuple[ActIds | None, ActIds | None]:
        if stored is None:
            return None, None
        return (meant := frozenset(json.loads(stored))), as_counted(meant, counts_as)

    found = db.run(
        "SELECT a.row, a.id, dimension, status, acts, annotator, is_decision, sheet, via, "
        "is_undone FROM answers a CROSS JOIN entries ON entries.id = entry "
        f"WHERE a.row {IN_ROWS} ORDER BY a.row, a.id",
        json.dumps(rows),
    )
    given: Logs = defaultdict(list)
    for row, id_, key, status, acts, *others in found:
        given[row, key].append(Given(id_, by_id[key], status, *meant_and_now(acts), *others))
    return given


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
    in_use, given = dimensions.in_use(db), logs(db, rows)
    applying = cache(lambda role: [one.id for one in in_use if one.is_for(role)])
    states, counted = [], []
    for row, position, retired, role in db.run(
        f"SELECT row, position, retired, {dimensions.ROLE} FROM items "
        f"JOIN utterances USING (row) WHERE row {IN_ROWS}",
        listed,
    ):
        found = [] if retired else [standing(given[row, key]) for key in applying(role)]
        overlaps = int(position * share) > int((position - 1) * share)
        states.append((*_item_state(found, overlaps), row))
        for one in found:
            if winner := one.winner:
                stands = {winner.id: _as_json(winner.acts) or "null"}
                counted += [
                    (a.id, row, a.dimension.id, a.annotator, _as_json(a.acts), stands.get(a.id))
                    for a in filter(None, (*one.answers, one.decision))
                ]
    db.run_many(
        "UPDATE items SET status = ?, answer = ?, annotator = ?, disputed = ?, needed = ?, "
        "is_blind = ? WHERE row = ?",
        states,
    )
    db.run(f"DELETE FROM counted WHERE row {IN_ROWS}", listed)
    db.run_many("INSERT INTO counted VALUES (?, ?, ?, ?, ?, ?)", counted)


def _item_state(found: list[Standing], overlaps: bool) -> tuple[object, ...]:
    """An item's derived columns, given where it stands in each dimension that applies."""
    if not found:
        return RETIRED, 0, None, False, 0, False
    winners = [winner for one in found if (winner := one.winner)]
    if not winners:
        return PENDING, 0, None, False, 1 + overlaps, False
    newest = max(winners)
    if all(winner.status == SKIPPED for winner in winners):
        return SKIPPED, newest.id, newest.annotator, False, 0, False
    alone = [one.answers[0] for one in found if overlaps and one.lacks_second_opinion]
    is_pending, is_disputed = len(winners) < len(found), any(one.is_disputed for one in found)
    status, needed = (PENDING, 1 + overlaps) if is_pending else (LABELLED, bool(alone))
    return status, newest.id, max(alone, default=newest).annotator, is_disputed, needed, bool(alone)


def record(db: Database, answers: Sequence[tuple[int, Given]]) -> None:
    """Append answers, each to a row, as part of the log's entry that is being written."""
    if not answers:
        return
    shared = (db.entry.id, now(), db.last_id("batches"))
    db.run_many(
        "INSERT INTO answers (entry, time, after_batch, row, dimension, status, acts, annotator, "
        "is_decision, sheet, via) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, ?)",
        (
            (
                *(*shared, row, a.dimension.id, a.status, _as_json(a.meant)),
                *(a.annotator, a.is_decision, a.sheet, a.via),
            )
            for row, a in answers
        ),
    )
    rows = list(dict.fromkeys(row for row, _ in answers))
    enqueue(db, rows, BY_DATA if answers[0][1].via == VIA_DATA else BY_PICKING)
    db.run(f"UPDATE items SET tab = NULL, held_until = 0 WHERE row {IN_ROWS}", json.dumps(rows))
    db.run_many(
        "UPDATE sheet_rows SET is_open = 0 WHERE row = ? "
        "AND sheet IN (SELECT id FROM sheets WHERE annotator = ? AND command = 'suggest')",
        ((row, given.annotator) for row, given in answers if given.annotator),
    )


def record_from_data(db: Database, given: Iterable[tuple[int, StoredDimension, ActIds]]) -> None:
    """Store the acts that came with the data, each with its row and dimension."""
    answer = cache(lambda one, acts: Given(0, one, LABELLED, acts, None, DATA, via=VIA_DATA))
    record(db, [(row, answer(dimension, acts)) for row, dimension, acts in given])


def give(
    db: Database,
    row: int,
    answers: Mapping[StoredDimension, ActIds | None],
    annotator: str,
    is_decision: bool,
) -> None:
    """Store acts, or None for a skip, wherever that is not this person's answer already."""
    given, new = logs(db, [row]), []
    was_asked = db.value("SELECT tab FROM items WHERE row = ?", row)
    for dimension, acts in answers.items():
        found = standing(given[row, dimension.id])
        # A reviewer who changes their mind changes the decision.
        is_own = found.decision is not None and found.decision.annotator == annotator
        decides = is_decision or (is_own and acts is not None)
        own = found.decision if decides else found.answer_of(annotator)
        if own is None or own.meant != acts:
            via = VIA_PAGE if own or was_asked else VIA_PICKED
            status = SKIPPED if acts is None else LABELLED
            new.append((row, Given(0, dimension, status, acts, None, annotator, decides, via=via)))
    record(db, new)


def withdraw(db: Database, row: int, annotator: str) -> None:
    """Drop a person's answers to a row, and their decisions on it."""
    own = db.column(
        "SELECT dimension FROM counted WHERE row = ? AND +annotator = ?", row, annotator
    )
    answered = (one for one in dimensions.in_use(db) if one.id in own)
    nothing = (PENDING, None, None, annotator)
    record(db, [(row, Given(0, one, *nothing, via=VIA_PAGE)) for one in answered])


def annotators(db: Database) -> list[str]:
    """Everyone who has an answer that counts."""
    return db.column("SELECT DISTINCT annotator FROM counted WHERE annotator > '' ORDER BY 1")


def page_answers_since(db: Database, revision: int) -> int:
    sql = "SELECT count(DISTINCT entry) FROM answers WHERE entry > ? AND via = ?"
    return db.value(sql, revision, VIA_PAGE)
