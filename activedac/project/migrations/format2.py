"""From format 1 to 2: acts get ids, and every person's answer counts.

This makes only those parts of format 2 that the next step reads.
"""

import json
import sqlite3
from collections import defaultdict

from activedac.project.records import StoredDimension
from activedac.project.standing import Given, standing
from activedac.project.store.database import Database
from activedac.project.store.search import stored_fold

_TABLES = ("notes", "utterances", "source", "draw", "acts", "batches", "answers", "items")
_CHANGES = """
CREATE TABLE properties (name TEXT PRIMARY KEY, value TEXT NOT NULL);
INSERT INTO properties SELECT iif(name = 'drawn', 'sample_size', name), value FROM notes
    WHERE name NOT IN ('size', 'stopping');
INSERT INTO properties SELECT 'labelled_in_data', value - (SELECT count(*) FROM draw)
    FROM notes WHERE name = 'size';
DROP TABLE notes;
ALTER TABLE utterances ADD COLUMN folded;
ALTER TABLE utterances ADD COLUMN parent;
ALTER TABLE utterances ADD COLUMN start DEFAULT 0;
ALTER TABLE utterances ADD COLUMN retired DEFAULT 0;
ALTER TABLE items ADD COLUMN because DEFAULT '[]';
ALTER TABLE draw RENAME TO audit_order;
ALTER TABLE acts RENAME TO first_acts;
CREATE TABLE acts (
    id INTEGER PRIMARY KEY, name, description DEFAULT '', examples DEFAULT '[]', counts_as
);
INSERT INTO acts (name) SELECT name FROM first_acts ORDER BY rowid;
UPDATE acts SET counts_as = id;
DROP TABLE first_acts;
CREATE TABLE act_changes (id, summary, before, annotator, time, undoes);
CREATE TABLE assignments AS SELECT row, sheet AS annotator, 0 AS is_review,
    status = 'pending' AS is_open, 0 AS acts_version, NULL AS hints
    FROM items WHERE sheet IS NOT NULL;
CREATE TABLE current_ids (id);
DROP TABLE answers;
CREATE TABLE answers (id, row, status, act, annotator, time, via, after_batch, is_decision, undoes);
"""


def upgrade(db: Database) -> None:
    if not set(db.column("SELECT name FROM sqlite_master")).issuperset(_TABLES):
        raise db.damaged("tables are missing")
    answers = db.run("SELECT * FROM answers ORDER BY id")
    db.run_script(_CHANGES)
    texts = db.run("SELECT row, text FROM utterances")
    db.run_many(
        "UPDATE utterances SET folded = ? WHERE row = ?",
        ((folded, row) for row, text in texts if (folded := stored_fold(text))),
    )
    ids = db.mapping("SELECT name, id FROM acts")
    try:
        _names_to_ids(db, "batches", "guesses", ids)
        _names_to_ids(db, "items", "ranking", ids)
        _copy_answers(db, answers, ids)
    except (KeyError, json.JSONDecodeError) as error:
        raise db.damaged("its answers and acts don't match") from error


def _names_to_ids(db: Database, table: str, column: str, ids: dict[str, int]) -> None:
    found = db.run(f"SELECT rowid, {column} FROM {table} WHERE {column} != '[]'")
    db.run_many(
        f"UPDATE {table} SET {column} = ? WHERE rowid = ?",
        ((json.dumps([ids[name] for name in json.loads(names)]), key) for key, names in found),
    )


def _copy_answers(db: Database, old: list[sqlite3.Row], ids: dict[str, int]) -> None:
    """In format 1 the latest answer stood. One that overruled someone else becomes a decision."""
    logs, copied = defaultdict[int, list[Given]](list), []
    for id_, row, status, name, annotator, *details in old:
        acts = None if name is None else frozenset([ids[name]])
        given = Given(id_, StoredDimension(), status, acts, acts, annotator.casefold())
        if standing([*logs[row], given]).winner != (None if given.is_void else given):
            given = given._replace(is_decision=True)
        logs[row].append(given)
        copied.append((id_, row, status, ids.get(name), annotator, *details, given.is_decision))
    db.run_many("INSERT INTO answers VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, NULL)", copied)
