"""Splitting a turn into parts and joining them. Nothing is deleted, so old answers can return."""

import json
import sqlite3

from activedac.errors import UserError
from activedac.project.store import answers
from activedac.project.store.database import Database
from activedac.project.store.search import stored_fold


def split(db: Database, row: int, at: int | str) -> list[int]:
    """Cut an utterance before a character, or before some words. Return the two parts' rows."""
    (whole,) = db.run("SELECT * FROM utterances WHERE row = ?", row)
    text = whole["text"]
    cut = _start_of(at, text) if isinstance(at, str) else max(at, 0)
    first, second = text[:cut].rstrip(), text[cut:].lstrip()
    if not first or not second:
        raise UserError(f"Can't split {text[:60]!r} at {at!r}. Choose a word after its first.")
    parts = [_part(db, whole, 0, first), _part(db, whole, len(text) - len(second), second)]
    _exchange(db, [row], parts)
    return parts


def _start_of(words: str, text: str) -> int:
    """Where the words begin, at the start of a word if they occur there. 0 if they don't occur."""
    return text.find(f" {words}") + 1 or max(text.find(words, 1), 0)


def _part(db: Database, whole: sqlite3.Row, offset: int, text: str) -> int:
    """The row of a part. The same cut gives the same row again."""
    parent = whole["row"] if whole["parent"] is None else whole["parent"]
    place = (parent, whole["start"] + offset, text)
    row = db.value("SELECT row FROM utterances WHERE parent = ? AND start = ? AND text = ?", *place)
    if row is None:
        row = db.last_id("utterances") + 1
        db.run(
            "INSERT INTO utterances (row, number, dialogue, speaker, folded, parent, start, text) "
            "VALUES (?, ?, ?, ?, ?, ?, ?, ?)",
            *(row, row + 1, whole["dialogue"], whole["speaker"], stored_fold(text), *place),
        )
    return row


def join(db: Database, row: int) -> int:
    """Put back the whole turn that a part belongs to, and return its row."""
    if (parent := db.value("SELECT parent FROM utterances WHERE row = ?", row)) is None:
        raise UserError("That utterance is no part of a split turn, so there is nothing to join.")
    _exchange(db, db.column("SELECT row FROM utterances WHERE parent = ?", parent), [parent])
    return parent


def _exchange(db: Database, old: list[int], new: list[int]) -> None:
    listed = json.dumps(old)
    db.run(f"UPDATE items SET tab = NULL, held_until = 0 WHERE row {answers.IN_ROWS}", listed)
    for rows, retired in ((old, True), (new, False)):
        sql = f"UPDATE utterances SET retired = ? WHERE row {answers.IN_ROWS}"
        db.run(sql, retired, json.dumps(rows))
        answers.enqueue(db, rows)
    db.set(data_version=db.get("data_version", 0) + 1)


def retired_rows(db: Database) -> set[int]:
    return set(db.column("SELECT row FROM items WHERE status = 'retired'"))
