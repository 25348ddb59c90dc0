"""Splitting, joining and correcting turns. Nothing is deleted, so old answers can return."""

import json
import sqlite3
from collections import defaultdict
from typing import NamedTuple

from activedac.errors import UserError
from activedac.project.records import BY_SPLITTING
from activedac.project.store import answers, log
from activedac.project.store.database import IN_ROWS, Database
from activedac.project.store.search import stored_fold
from activedac.wording import counted, listed

_PARTS = "SELECT * FROM utterances WHERE parent = ? AND NOT retired ORDER BY start"


class StoredTurn(NamedTuple):
    """A whole turn of the project."""

    row: int
    dialogue: str
    speaker: str
    text: str
    is_split: bool


def _stored(db: Database, row: int) -> sqlite3.Row:
    return db.run("SELECT * FROM utterances WHERE row = ?", row)[0]


def split(db: Database, row: int, at: int | str) -> list[int]:
    """Cut an utterance before a character, or before some words. Return the two parts' rows."""
    whole = _stored(db, row)
    text, turn = whole["text"], row if whole["parent"] is None else whole["parent"]
    cut = _start_of(at, text) if isinstance(at, str) else max(at, 0)
    first, second = text[:cut].rstrip(), text[cut:].lstrip()
    if not first or not second:
        raise UserError(f"Can't split {text[:60]!r} at {at!r}. Choose a word after its first.")
    start = whole["start"] + len(text) - len(second)
    # A part that was corrected can be longer than the room before the next one.
    if passed := [p["start"] for p in db.run(_PARTS, turn) if whole["start"] < p["start"] <= start]:
        start = (whole["start"] + passed[0]) / 2
    parts = [_part(db, whole, turn, whole["start"], first), _part(db, whole, turn, start, second)]
    _exchange(db, [row], parts)
    return parts


def _start_of(words: str, text: str) -> int:
    """Where the words begin, at the start of a word if they occur there. 0 if they don't occur."""
    return text.find(f" {words}") + 1 or max(text.find(words, 1), 0)


def _part(db: Database, whole: sqlite3.Row, turn: int, start: float, text: str) -> int:
    """The row of a part. The same cut gives the same row again."""
    key = (turn, start, text, whole["speaker"])
    sql = "SELECT row FROM utterances WHERE parent = ? AND start = ? AND text = ? AND speaker = ?"
    if (row := db.value(sql, *key)) is None:
        row = db.last_id("utterances") + 1
        db.run(
            "INSERT INTO utterances (row, number, place, source_order, dialogue, folded, "
            "parent, start, text, speaker, retired) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?, ?, 1)",
            *(row, row + 1, whole["place"], whole["source_order"], whole["dialogue"]),
            *(stored_fold(text), *key),
        )
    return row


def parts_with(db: Database, row: int) -> list[sqlite3.Row]:
    """This part, and the others of its turn."""
    if (parent := _stored(db, row)["parent"]) is None:
        raise UserError("That utterance is no part of a split turn, so there is nothing to join.")
    return db.run(_PARTS, parent)


def join(db: Database, row: int) -> int:
    """Put back the whole turn that a part belongs to, and return its row."""
    parts = parts_with(db, row)
    turn, joined = parts[0]["parent"], " ".join(part["text"] for part in parts)
    _exchange(db, [part["row"] for part in parts], [turn])
    # Corrections that were made to the parts stay.
    text = None if "".join(joined.split()) == "".join(_stored(db, turn)["text"].split()) else joined
    speakers = {part["speaker"] for part in parts}
    correct(db, turn, text, speakers.pop() if len(speakers) == 1 else None)
    return turn


def _exchange(db: Database, old: list[int], new: list[int]) -> None:
    listed_rows = json.dumps(old)
    db.run(f"UPDATE items SET tab = NULL, held_until = 0 WHERE row {IN_ROWS}", listed_rows)
    edits = []
    for row in (*old, *new):
        stored = _stored(db, row)
        fields = {"retired": row in old, "text": stored["text"], "speaker": stored["speaker"]}
        edits += [log.Edit("utterances", row, *field) for field in fields.items()]
    log.edit(db, edits)
    answers.enqueue(db, [*old, *new], BY_SPLITTING)


def set_aside(db: Database, rows: list[int]) -> str:
    """Whose answers stop counting when these rows are split or joined, or "" if there are none."""
    given = f"SELECT DISTINCT row, annotator FROM counted WHERE acts > '' AND row {IN_ROWS}"
    sql = f"SELECT annotator FROM ({given})"
    if not (names := db.column(sql, json.dumps(rows))):
        return ""
    people = listed(dict.fromkeys(name or "the data" for name in names))
    return f"This sets aside {counted(len(names), 'answer')}, by {people}."


def correct(db: Database, row: int, text: str | None = None, speaker: str | None = None) -> None:
    """Change an utterance's text or speaker. Its answers stay."""
    stored, fields = _stored(db, row), dict[str, object]()
    if stored["retired"]:
        raise UserError("That turn has been split. Correct its parts, or join them first.")
    if text not in (None, stored["text"]):
        fields |= {"text": text, "folded": stored_fold(text or "")}
    if speaker not in (None, stored["speaker"]):
        fields["speaker"] = speaker
    if fields:
        db.run(
            "UPDATE utterances SET original_text = text, original_speaker = speaker "
            "WHERE row = ? AND original_text IS NULL",
            row,
        )
        log.edit(db, [log.Edit("utterances", row, *f) for f in (fields | {"retired": 0}).items()])


def earlier(db: Database, field: str) -> dict[int, list[str]]:
    """Every value that the "text" or "speaker" of each corrected row has had before."""
    sql = "SELECT key, before FROM edits WHERE target = 'utterances' AND field = ?"
    values = defaultdict(list)
    for row, value in db.run(f"{sql} AND before != after ORDER BY id", field):
        values[row].append(value)
    return dict(values)


def stored_turns(db: Database) -> list[StoredTurn]:
    """The whole turns in spoken order, split or not."""
    found = db.run(
        "SELECT row, dialogue, speaker, text, retired FROM utterances turn WHERE parent IS NULL "
        "AND (NOT retired OR EXISTS (SELECT 1 FROM utterances WHERE parent = turn.row "
        "AND NOT retired)) ORDER BY place"
    )
    return list(map(StoredTurn._make, found))


def retired_rows(db: Database) -> set[int]:
    return set(db.column("SELECT row FROM utterances WHERE retired"))
