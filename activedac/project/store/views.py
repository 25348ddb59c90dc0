"""What people are shown of an utterance. A row that waits for their opinion shows no other."""

import json
import operator
import sqlite3
from collections.abc import Mapping

from activedac.project.ids import make_id, parse_id
from activedac.project.records import Act, Answer, Hit, Item, Turn, UnknownRow
from activedac.project.store import acts
from activedac.project.store.database import Database

# Every utterance in use, as :viewer may see it. With no viewer, nothing is hidden.
SEEN = """(
    SELECT row, number, dialogue, speaker, text, folded, parent, start,
        coalesce(parent, row) AS turn, ranking, because,
        iif(hidden, 'pending', coalesce(status, 'unasked')) AS status,
        iif(hidden, NULL, (SELECT name FROM acts WHERE id = act)) AS act,
        iif(hidden, NULL, annotator) AS annotator,
        iif(hidden, 0, coalesce(answer, 0)) AS answer
    FROM (
        SELECT *, needed > 0 AND annotator != :viewer AS hidden
        FROM utterances LEFT JOIN items USING (row) WHERE NOT retired
    )
)"""


def find_row(db: Database, key: int | str) -> int:
    """The row of an utterance in use, given that row or its id."""
    if isinstance(key, str):
        fingerprint, number = parse_id(key) or ("", 0)
        column, value = "number", number if fingerprint == db.get("fingerprint") else 0
    else:
        column, value = "row", max(-1, min(operator.index(key), 2**62))
    found = db.run(f"SELECT row, retired FROM utterances WHERE {column} = ? LIMIT 1", value)
    if not found:
        raise UnknownRow(f"The project has no utterance {key!r}. Take one from an item or a sheet.")
    if found[0]["retired"]:
        raise UnknownRow(f"The utterance {key} has been split or joined. Use what took its place.")
    return found[0]["row"]


def as_hit(found: sqlite3.Row, fingerprint: str) -> Hit:
    named = (found[name] for name in ("dialogue", "speaker", "text", "status", "act", "annotator"))
    return Hit(found["row"], make_id(fingerprint, found["number"]), *named)


def item(db: Database, row: int, viewer: str | None, before: int = 30, after: int = 10) -> Item:
    """An utterance, with up to `before` and `after` others from its dialogue."""
    with db.transaction(write=False):
        (found,) = db.run(f"SELECT * FROM {SEEN} WHERE row = :row", row=row, viewer=viewer)
        given = _answers(db, row) if found["answer"] else []
        own = [answer.act for answer in given if answer.annotator == viewer]
        tag_set = acts.tag_set(db)
        ranking = [act for act in json.loads(found["ranking"] or "[]") if act in tag_set]
        return Item(
            **vars(as_hit(found, db.get("fingerprint"))),
            answer=found["answer"],
            own_act=own[-1] if own else None,
            decided=any(answer.is_decision for answer in given),
            is_part=found["parent"] is not None,
            ranked=bool(ranking),
            acts=_likeliest_first(tag_set, ranking),
            answers=given,
            conversation=_conversation(db, found, viewer, before, after),
            because=json.loads(found["because"]) if ranking else [],
        )


def _answers(db: Database, row: int) -> list[Answer]:
    found = db.run(
        "SELECT annotator, name, time, is_decision FROM current_answers WHERE row = ? "
        "ORDER BY is_decision, id",
        row,
    )
    return [Answer(person, act, time, bool(decides)) for person, act, time, decides in found]


def _likeliest_first(tag_set: Mapping[int, Act], ranking: list[int]) -> list[str]:
    commonest = sorted(tag_set, key=lambda act: -tag_set[act].count)
    return [tag_set[act].name for act in dict.fromkeys([*ranking, *commonest])]


def _conversation(
    db: Database, centre: sqlite3.Row, viewer: str | None, before: int, after: int
) -> list[Turn]:
    found = db.run(
        f"SELECT row, number, dialogue, speaker, text, act FROM {SEEN} WHERE dialogue = :dialogue "
        "AND (row BETWEEN :first AND :last AND parent IS NULL OR parent BETWEEN :first AND :last) "
        "ORDER BY turn, start",
        viewer=viewer,
        dialogue=centre["dialogue"],
        first=centre["turn"] - before,
        last=centre["turn"] + after,
    )
    place = [turn["row"] for turn in found].index(centre["row"])
    return [Turn(*turn) for turn in found[max(place - before, 0) : place + after + 1]]


def disputed_count(db: Database) -> int:
    return db.value("SELECT count(*) FROM items WHERE disputed")
