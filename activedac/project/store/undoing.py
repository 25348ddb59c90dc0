"""Undo and redo. Each is a new entry that reverses an earlier one, whole or not at all."""

import sqlite3
from collections.abc import Callable

from activedac.project.records import Change, Conflict
from activedac.project.store import answers, dimensions, log
from activedac.project.store.database import Database
from activedac.wording import listed

_EDIT = "target, key, field"
_NEWEST_OPEN = "SELECT max(id) FROM entries WHERE is_open AND (step = 'undo') = :is_redo AND"


def newest_of(db: Database, person: str, tab: str | None, is_redo: bool) -> Change | None:
    """The entry that this person's next undo or redo reverses: in one tab, or in any."""
    scopes = ["author = :person", f"kind = '{log.IMPORT}' AND credited = :person"]
    if tab:
        scopes = ["tab = :tab AND author = :person"]
    values = {"person": person, "tab": tab, "is_redo": is_redo}
    return _change(db, max(db.value(f"{_NEWEST_OPEN} {scope}", **values) or 0 for scope in scopes))


def newest_of_kind(db: Database, kind: str) -> Change | None:
    """Anyone's newest entry of this kind that can be undone."""
    return _change(db, db.value(f"{_NEWEST_OPEN} kind = :kind", kind=kind, is_redo=False))


def _change(db: Database, entry: int | None) -> Change | None:
    return next(iter(log.changes(db, "id = :entry", entry=entry)), None)


def reverse(
    db: Database,
    last: Change,
    author: str,
    tab: str | None = None,
    amend: Callable[[], object] = lambda: None,
) -> list[int]:
    """Undo an entry or, if it is an undo, redo what it undid. Return the rows that it concerns.

    `amend` may make further edits, before it is checked that no later work has been lost.
    """
    step = log.REDO if last.step == log.UNDO else log.UNDO
    try:
        with log.change(db, last.kind, author, tab, step) as entry:
            entry.summary, entry.row = last.summary, last.row
            ((change, entry.credited),) = db.run(
                "SELECT coalesce(change, id), credited FROM entries WHERE id = ?", last.id
            )
            db.run("UPDATE entries SET change = ? WHERE id = ?", change, entry.id)
            db.run("UPDATE entries SET is_open = 0 WHERE id = ?", last.id)
            _check_no_later_add(db, last)
            later = _counted_after(db, last.id)
            edited = _reverse_edits(db, last.id)
            answered = _switch_answers(db, change, step == log.UNDO, may_be_idle=bool(edited))
            amend()
            _check_tag_set(db)
            if lost := later - _counted_after(db, last.id):
                names = listed(sorted({name or "the data" for _, name in lost}))
                raise Conflict(f"It would set aside later answers by {names}.")
    except Conflict as reason:
        raise Conflict(f"Can't {step} this: {last.summary}\n{reason} Nothing changed.") from None
    return sorted({*answered, *(one.key for one in edited if one.target == "utterances")})


def _counted_after(db: Database, entry: int) -> set[tuple[int, str]]:
    sql = "SELECT id, counted.annotator FROM answers CROSS JOIN counted USING (id) WHERE entry > ?"
    return set(map(tuple, db.run(sql, entry)))


def _check_no_later_add(db: Database, last: Change) -> None:
    """Later data was matched against the rows as they were, and would be doubled or cut off."""
    later = "SELECT 1 FROM entries WHERE is_open AND kind = ? AND step != ? AND id > ? AND id < ?"
    if last.kind == log.ADD and db.value(later, log.ADD, log.UNDO, last.id, db.entry.id):
        raise Conflict("More data has been added since.")


def _reverse_edits(db: Database, entry: int) -> list[log.Edit]:
    found = db.run(f"SELECT {_EDIT}, before, after FROM edits WHERE entry = ? ORDER BY id", entry)
    if found and (cause := _change(db, _entry_in_the_way(db, entry, found))):
        did = "undid" if cause.step == log.UNDO else "did"
        raise Conflict(f"Since then, {cause.author} {did} this: {cause.summary}")
    log.edit(db, edits := [log.Edit(*one[:4]) for one in reversed(found)])
    return edits


def _entry_in_the_way(db: Database, entry: int, edits: list[sqlite3.Row]) -> int | None:
    """A later entry that has changed a field of these edits, or rests on one that they changed."""
    left = {tuple(one[:3]): one["after"] for one in edits}
    changed = {tuple(one[:3]) for one in edits if one["before"] != one["after"]}
    for later, *field, is_change in db.run(
        f"SELECT entry, {_EDIT}, before IS NOT after FROM edits CROSS JOIN entries "
        "ON entries.id = entry WHERE entry > ? AND is_open AND step != 'undo' ORDER BY entry DESC",
        entry,
    ):
        if tuple(field) in (left if is_change else changed):
            return later
    for key, value in left.items():
        if log.read_field(db, *key) != value:
            return db.value(f"SELECT max(entry) FROM edits WHERE ({_EDIT}) = (?, ?, ?)", *key)
    return None


def _switch_answers(db: Database, change: int, is_undone: bool, may_be_idle: bool) -> list[int]:
    """Let the answers of an entry stop counting, or count again. Return their rows."""
    of_change = "SELECT DISTINCT row FROM answers WHERE entry = ?"
    counted = f"SELECT id FROM counted WHERE row IN ({of_change}) ORDER BY id"
    rows, before = db.column(of_change, change), db.column(counted, change)
    db.run("UPDATE entries SET is_undone = ? WHERE id = ?", is_undone, change)
    answers.update_items(db, rows)
    if rows and not may_be_idle and db.column(counted, change) == before:
        raise Conflict("A later answer, split or change of the tag set has taken its place.")
    return rows


def _check_tag_set(db: Database) -> None:
    in_use = "SELECT name FROM acts WHERE counts_as = id"
    if name := db.value(f"{in_use} GROUP BY dimension, name HAVING count(*) > 1"):
        raise Conflict(f"There would be two acts called {name!r}.")
    merged_into = "SELECT name FROM acts WHERE id IN (SELECT counts_as FROM acts)"
    if name := db.value(f"{merged_into} AND counts_as IS NOT id"):
        raise Conflict(f"The act {name!r} has been part of a later change.")
    names = [one.name.casefold() for one in dimensions.stored(db)]
    if not dimensions.in_use(db) or len(set(names)) < len(names):
        raise Conflict("The dimensions have been changed since.")
