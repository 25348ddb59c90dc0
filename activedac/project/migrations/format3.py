"""From format 2 to 3: one log for every change, answers as sets of acts, and a record of sheets.

This step builds on `store/schema.sql`. Before a release changes that, give this step its own copy.
"""

import heapq
import json
import sqlite3
from collections.abc import Iterator
from functools import cache, partial
from itertools import groupby, zip_longest
from typing import Any

from activedac.project.records import SKIPPED, VIA_DATA, VIA_SHEET
from activedac.project.store import answers, log, people
from activedac.project.store.database import Database, schema
from activedac.wording import counted

_REBUILT = ("utterances", "audit_order", "acts", "act_changes", "answers", "items", "assignments")
_KEPT = ("properties", "source", "batches")
_ACT_FIELDS = ("name", "description", "examples", "counts_as")
_COPY = """
INSERT INTO utterances
    (row, number, place, source_order, dialogue, speaker, text, folded, parent, start, retired)
    SELECT u.row, u.number, turn.row, turn.number, u.dialogue, u.speaker, u.text, u.folded,
        u.parent, u.start, u.retired
    FROM old_utterances u JOIN old_utterances turn ON turn.row = coalesce(u.parent, u.row);
INSERT INTO audit_order (place, row) SELECT * FROM old_audit_order;
INSERT INTO dimensions (id, name, is_fixed) VALUES
    (1, 'act', EXISTS (SELECT 1 FROM properties WHERE name = 'fixed_acts' AND value = 'true'));
INSERT INTO acts SELECT id, 1, name, description, examples, counts_as, 0 FROM old_acts;
INSERT INTO items (position, row, asked_by, ranking) SELECT position, row, CASE
    WHEN row IN (SELECT row FROM old_answers WHERE via = 'data') THEN 'data'
    WHEN row IN (SELECT value FROM batches, json_each(rows) WHERE strategy = 'audit') THEN 'random'
    WHEN row IN (SELECT value FROM batches, json_each(rows)) THEN 'strategy'
    WHEN row IN (SELECT row FROM old_utterances WHERE parent IS NOT NULL) THEN 'split'
    WHEN row IN (SELECT row FROM old_assignments WHERE NOT is_review) THEN 'search'
    ELSE 'picked' END,
    json_object('1', json_array(json(ranking), json(because), NULL)) FROM old_items;
UPDATE batches SET guesses =
    (SELECT json_group_array(json_object('1', json_array(value))) FROM json_each(guesses));
DROP TABLE current_ids;
"""


def upgrade(db: Database) -> None:
    if not set(db.column("SELECT name FROM sqlite_master")) >= {*_REBUILT, *_KEPT, "current_ids"}:
        raise db.damaged("tables are missing")
    db.settings()
    for kind, name in db.run("SELECT type, name FROM sqlite_master WHERE sql IS NOT NULL"):
        if kind in ("index", "trigger", "view") and name.isidentifier():
            db.run(f"DROP {kind} IF EXISTS {name}")
    for table in _REBUILT:
        db.run(f"ALTER TABLE {table} RENAME TO old_{table}")
    db.run_script(schema().replace("CREATE TABLE", "CREATE TABLE IF NOT EXISTS") + _COPY)
    try:
        tag_sets = _tag_sets(db)
        _LogWriter(db, tag_sets).write()
        _copy_sheets(db, tag_sets)
    except (LookupError, ValueError, TypeError) as error:
        raise db.damaged("its answers and acts don't match") from error
    answers.update_items(db)
    db.set(recipe=_recipe(db))
    db.set(assessments={"1": {"readings": db.get("readings", []), "estimate": db.get("estimate")}})
    for name in ("fixed_acts", "imported_as", "reading", "readings", "estimate"):
        db.run("DELETE FROM properties WHERE name = ?", name)
    for table in _REBUILT:
        db.run(f"DROP TABLE old_{table}")


def _recipe(db: Database) -> dict[str, Any]:
    """How the first data was read. Format 1 kept no options, only the columns that they led to."""
    recipe = {f"{role}_column": name for role, name in db.get("columns").items()}
    recipe |= {name: value for name, value in db.get("reading", {}).items() if value}
    recipe |= {name: db.get(name) for name in ("sentences", "abbreviations")}
    recipe["dense_columns"] = db.get("dense_names")
    return {name: value for name, value in recipe.items() if value}


def _tag_sets(db: Database) -> list[list[tuple[Any, ...]]]:
    """The table of acts before each change of it, and today."""
    earlier = map(json.loads, db.column("SELECT before FROM old_act_changes ORDER BY id"))
    today = db.run(f"SELECT id, {', '.join(_ACT_FIELDS)} FROM old_acts ORDER BY id")
    return [
        *([(*act[:3], json.dumps(act[3]), act[4]) for act in acts] for acts in earlier),
        list(map(tuple, today)),
    ]


class _LogWriter:
    """Merges the log of answers and the log of the tag set, by time."""

    def __init__(self, db: Database, tag_sets: list[list[tuple[Any, ...]]]) -> None:
        self._db, self._tag_sets = db, tag_sets
        self._person = cache(partial(people.register, db))
        self._entry_of: dict[tuple[str, int], int] = {}

    def write(self) -> None:
        changes = ([row] for row in self._db.run("SELECT * FROM old_act_changes ORDER BY id"))
        for old in heapq.merge(self._answer_groups(), changes, key=lambda old: old[0]["time"]):
            (self._answers if "via" in old[0].keys() else self._act_change)(old)  # noqa: SIM118

    def _answer_groups(self) -> Iterator[list[sqlite3.Row]]:
        """The answers that one person's file brought at one moment are one entry."""
        found = self._db.run(
            "SELECT a.*, name, substr(text, 1, 60) AS text, a.id IN "
            "(SELECT undoes FROM old_answers WHERE undoes) AS was_undone FROM old_answers a "
            "JOIN utterances USING (row) LEFT JOIN acts ON acts.id = act ORDER BY a.id"
        )

        def key(old: sqlite3.Row) -> object:
            is_bulk = old["via"] in (VIA_DATA, VIA_SHEET) and not old["was_undone"]
            return (old["time"], old["annotator"]) if is_bulk else old["id"]

        return (list(group) for _, group in groupby(found, key))

    def _entry(self, table: str, old: sqlite3.Row, kind: str, summary: str, row: Any = None) -> int:
        db, change = self._db, self._entry_of[table, old["undoes"]] if old["undoes"] else None
        if change:
            sql = "UPDATE entries SET is_open = 0, is_undone = 1 WHERE id = ?"
            ((kind, summary),) = db.run(f"{sql} RETURNING kind, summary", change)
        self._entry_of[table, old["id"]] = entry = db.value(
            "INSERT INTO entries (step, kind, summary, author, time, row, change, is_open) "
            "VALUES (?, ?, ?, ?, ?, ?, ?, ?) RETURNING id",
            *(log.UNDO if change else log.DO, kind, summary, self._person(old["annotator"])),
            *(old["time"], row, change, not change and kind != log.CREATE),
        )
        return entry

    def _answers(self, group: list[sqlite3.Row]) -> None:
        first = group[0]
        if first["via"] in (VIA_DATA, VIA_SHEET):
            kind = log.CREATE if first["via"] == VIA_DATA else log.IMPORT
            summary = f"Took {counted(len(group), 'answer')} from a file."
            entry = self._entry("answers", first, kind, summary)
        else:
            kind = log.SKIP if first["status"] == SKIPPED else log.ANSWER
            did = "Skipped" if kind == log.SKIP else "Withdrew the answer to"
            did = f"Answered {first['name']!r} for" if first["name"] else did
            kind = log.DECISION if first["is_decision"] else kind
            entry = self._entry("answers", first, kind, f"{did} “{first['text']}”.", first["row"])
        self._db.run_many(
            "INSERT INTO answers VALUES (?, ?, ?, 1, ?, ?, ?, ?, NULL, ?, ?, ?)",
            [
                (
                    *(old["id"], entry, old["row"], old["status"]),
                    *(old["act"] and f"[{old['act']}]", self._person(old["annotator"])),
                    *(old["is_decision"], old["time"], old["via"], old["after_batch"]),
                )
                for old in group
                if not old["undoes"]
            ],
        )

    def _act_change(self, group: list[sqlite3.Row]) -> None:
        (old,) = group
        entry = self._entry("acts", old, log.ACTS, old["summary"])
        for before, after in zip_longest(*self._tag_sets[old["id"] - 1 : old["id"] + 1]):
            before = before or (*after[:2], "", "[]", None)
            for field, was, became in zip(_ACT_FIELDS, before[1:], after[1:], strict=True):
                if was != became:
                    values = (entry, after[0], field, was, became)
                    self._db.run("INSERT INTO edits VALUES (NULL, ?, 'acts', ?, ?, ?, ?)", *values)


def _copy_sheets(db: Database, tag_sets: list[list[tuple[Any, ...]]]) -> None:
    """Format 2 kept no sheets. A person's rows from one state of the tag set become one."""
    groups = "SELECT acts_version, is_review, annotator, count(*) FROM old_assignments"
    for version, is_review, annotator, size in db.run(f"{groups} GROUP BY 1, 2, 3"):
        names = {name: id_ for id_, name, *_, counts_as in tag_sets[version] if counts_as == id_}
        sheet = db.value(
            "INSERT INTO sheets VALUES (NULL, iif(?, 'review', 'suggest'), ?, ?, ?, ?, 0, NULL) "
            "RETURNING id",
            *(is_review, people.register(db, annotator), json.dumps({1: names})),
            *(json.dumps({"act": 1}), size),
        )
        db.run(
            "INSERT INTO sheet_rows SELECT row, ?, is_open, is_open * ?, hints "
            "FROM old_assignments WHERE acts_version = ? AND is_review = ? AND annotator = ?",
            *(sheet, db.last_id("answers"), version, is_review, annotator),
        )
    for digest, annotator in db.get("imported_as", {}).items():
        db.run("INSERT INTO imports VALUES (?, ?)", digest, people.register(db, annotator))
