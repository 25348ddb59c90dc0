"""From format 1 to 2: acts get ids, every person's answer counts, and data can be added.

This step builds on `store/schema.sql`. Before that file changes, give this step its own copy.
"""

import json
import sqlite3
from collections import defaultdict

from activedac.project.standing import Entry, standing
from activedac.project.store.answers import update_items
from activedac.project.store.database import Database, schema
from activedac.project.store.search import stored_fold

_TABLES = ("notes", "utterances", "source", "draw", "acts", "batches", "answers", "items")
_DROP_OLD_NAMES = """
DROP INDEX IF EXISTS answers_by_row;
DROP INDEX IF EXISTS answers_by_annotator;
DROP INDEX IF EXISTS items_by_status;
DROP TRIGGER IF EXISTS answers_never_change;
DROP TRIGGER IF EXISTS answers_never_go;
"""
_COPY = """
INSERT INTO properties SELECT iif(name = 'drawn', 'sample_size', name), value FROM old_notes
    WHERE name NOT IN ('size', 'stopping');
INSERT INTO properties SELECT 'labelled_in_data', value - (SELECT count(*) FROM old_draw)
    FROM old_notes WHERE name = 'size';
INSERT INTO utterances (row, number, dialogue, speaker, text) SELECT * FROM old_utterances;
INSERT INTO source SELECT * FROM old_source;
INSERT INTO audit_order SELECT * FROM old_draw;
INSERT INTO acts (name) SELECT name FROM old_acts ORDER BY rowid;
UPDATE acts SET counts_as = id;
INSERT INTO batches SELECT * FROM old_batches;
INSERT INTO items (position, row, ranking) SELECT position, row, ranking FROM old_items;
INSERT INTO assignments SELECT row, sheet, 0, status = 'pending', 0, NULL FROM old_items
    WHERE sheet IS NOT NULL;
"""


def upgrade(db: Database) -> None:
    if not set(db.column("SELECT name FROM sqlite_master")).issuperset(_TABLES):
        raise db.damaged("tables are missing")
    db.run_script(_DROP_OLD_NAMES)
    for table in _TABLES:
        db.run(f"ALTER TABLE {table} RENAME TO old_{table}")
    db.run_script(schema() + _COPY)
    db.settings()
    texts = db.run("SELECT row, text FROM utterances")
    db.run_many(
        "UPDATE utterances SET folded = ? WHERE row = ?",
        ((folded, row) for row, text in texts if (folded := stored_fold(text))),
    )
    ids = db.mapping("SELECT name, id FROM acts")
    try:
        _names_to_ids(db, "batches", "guesses", ids)
        _names_to_ids(db, "items", "ranking", ids)
        _copy_answers(db, db.run("SELECT * FROM old_answers ORDER BY id"), ids)
    except (KeyError, json.JSONDecodeError) as error:
        raise db.damaged("its answers and acts don't match") from error
    update_items(db)
    for table in _TABLES:
        db.run(f"DROP TABLE old_{table}")


def _names_to_ids(db: Database, table: str, column: str, ids: dict[str, int]) -> None:
    found = db.run(f"SELECT rowid, {column} FROM {table} WHERE {column} != '[]'")
    db.run_many(
        f"UPDATE {table} SET {column} = ? WHERE rowid = ?",
        ((json.dumps([ids[name] for name in json.loads(names)]), key) for key, names in found),
    )


def _copy_answers(db: Database, old: list[sqlite3.Row], ids: dict[str, int]) -> None:
    """In format 1 the latest answer stood. One that overruled someone else becomes a decision."""
    logs, copied = defaultdict[int, list[Entry]](list), []
    for id_, row, status, name, annotator, *details in old:
        entry = Entry(id_, status, None if name is None else ids[name], annotator)
        if standing([*logs[row], entry]).winner != (None if entry.is_void else entry):
            entry = entry._replace(is_decision=True)
        logs[row].append(entry)
        copied.append((id_, row, status, entry.act, annotator, *details, entry.is_decision))
    db.run_many("INSERT INTO answers VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, NULL)", copied)
