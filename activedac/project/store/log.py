"""Writing the log. Every change is one entry, which holds its answers and its edits."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import Any, NamedTuple

from activedac.project.records import Change
from activedac.project.store import answers, dimensions, people
from activedac.project.store.database import Database, Entry, now

DO, UNDO, REDO = "do", "undo", "redo"
CREATE, ADD, IMPORT, ACTS, GUESSES = "create", "add", "import", "acts", "guesses"
ANSWER, SKIP, DECISION = "answer", "skip", "decision"
SPLIT, JOIN, CORRECTION = "split", "join", "correction"
# These are entries even if they change nothing, so that the next undo takes back nothing else.
_ALWAYS_LOGGED = (CREATE, ANSWER, SKIP, DECISION, CORRECTION)
# The names come back from the file on an undo and go into SQL, so only these are accepted.
_EDITABLE = {
    "acts": ("name", "description", "examples", "counts_as"),
    "dimensions": ("name", "speakers", "several", "is_fixed", "retired"),
    "utterances": ("text", "folded", "speaker", "retired"),
    "guess_sources": ("recipe",),
    "properties": ("value",),
}


class Edit(NamedTuple):
    """A new value for one field of the record with this key, in the table `target`."""

    target: str
    key: int
    field: str
    value: Any


def revision(db: Database) -> int:
    """A number that rises with every change."""
    return db.last_id("entries")


@contextmanager
def change(
    db: Database, kind: str, author: str, tab: str | None = None, step: str = DO
) -> Iterator[Entry]:
    """Make the block one transaction and one entry. Inside another such block, it joins that."""
    with db.transaction():
        if db.is_in_entry:
            yield Entry(db.entry.id)
            return
        author = people.register(db, author)
        sql = "INSERT INTO entries (step, kind, author, tab, time) VALUES (?, ?, ?, ?, ?)"
        with db.savepoint():
            db.run(sql, step, kind, author, tab, now())
            with db.writing(Entry(revision(db))) as entry:
                yield entry
            _finish(db, entry, kind, step, author, tab)


def _finish(db: Database, entry: Entry, kind: str, step: str, author: str, tab: str | None) -> None:
    tables = ("answers", "edits", "guesses")
    holds = " UNION ALL ".join(f"SELECT 1 FROM {table} WHERE entry = :id" for table in tables)
    if step == DO and kind not in _ALWAYS_LOGGED and not db.run(f"{holds} LIMIT 1", id=entry.id):
        db.run("DELETE FROM entries WHERE id = ?", entry.id)
        return
    db.run(
        "UPDATE entries SET summary = ?, row = ?, credited = ?, is_open = ? WHERE id = ?",
        *(entry.summary, entry.row, entry.credited, kind != CREATE, entry.id),
    )
    if step == DO:  # As in an editor, new work ends the chance to redo.
        db.run(
            "UPDATE entries SET is_open = 0 "
            "WHERE is_open AND tab IS ? AND author = ? AND (step = 'undo') = 1",
            *(tab, author),
        )


def read_field(db: Database, target: str, key: int, field: str) -> Any:
    if field not in _EDITABLE.get(target, ()):
        raise db.damaged("its log edits an unknown field")
    return db.value(f"SELECT {field} FROM {target} WHERE rowid = ?", key)


def edit(db: Database, edits: Iterable[Edit]) -> None:
    """Make edits as part of the entry that is being written, and update what follows from them.

    An edit that keeps a value is stored too. The entry can then be undone or redone only while the
    field still has that value.
    """
    changed = []
    for one in edits:
        target, key, field, value = one
        before = read_field(db, target, key, field)
        sql = "INSERT INTO edits VALUES (NULL, ?, ?, ?, ?, ?, ?)"
        db.run(sql, db.entry.id, target, key, field, before, value)
        if before != value:
            db.run(f"UPDATE {target} SET {field} = ? WHERE rowid = ?", value, key)
            changed.append(one)
    targets = {one.target for one in changed}
    if targets & {"acts", "dimensions"}:
        db.set(acts_version=db.get("acts_version", 0) + 1)
    fields = {one.field for one in changed if one.target == "dimensions"}
    if "utterances" in targets or "name" in fields:
        db.set(data_version=db.get("data_version", 0) + 1)
    if fields & {"speakers", "several", "retired"}:
        apply_dimensions(db)
    relabelled = answers.rows_given(db, [one.key for one in changed if one.field == "counts_as"])
    if relabelled:
        db.set(assessments={})  # They describe another task.
    if moved := list({one.key for one in changed if one.target == "utterances"}):
        dimensions.update_context(db, moved)
    answers.update_items(db, [*relabelled, *moved])


def apply_dimensions(db: Database) -> None:
    """Update all that follows from the dimensions and whom they apply to."""
    db.set(acts_version=db.get("acts_version", 0) + 1, data_version=db.get("data_version", 0) + 1)
    db.set(assessments={})
    dimensions.update_context(db)
    answers.update_items(db)


def changes(db: Database, where: str, limit: int | None = None, **values: Any) -> list[Change]:
    """The entries that meet a condition in SQL, the newest first."""
    found = db.run(
        "SELECT id, step, kind, summary, author, time, row, is_undone FROM entries "
        f"WHERE {where} ORDER BY id DESC LIMIT :limit",
        limit=-1 if limit is None else limit,
        **values,
    )
    return [Change(**{**entry, "is_undone": bool(entry["is_undone"])}) for entry in found]


def history(db: Database, person: str | None, tab: str | None, limit: int | None) -> list[Change]:
    """Everyone's entries, or those of one person or tab."""
    where = "(:person IS NULL OR :person IN (author, credited)) AND (:tab IS NULL OR tab = :tab)"
    return changes(db, where, limit, person=person, tab=tab)
