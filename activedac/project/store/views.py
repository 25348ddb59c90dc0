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
        place, original_text, original_speaker, ranking, because,
        iif(hidden, 'pending', coalesce(status, 'unasked')) AS status,
        iif(hidden, NULL, (SELECT name FROM current_answers WHERE id = answer)) AS act,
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
        fingerprint, number, _ = parse_id(key) or ("", 0, 0)
        column, value = "number", number if fingerprint == db.get("fingerprint") else 0
    else:
        column, value = "row", max(-1, min(operator.index(key), 2**62))
    found = db.run(f"SELECT row, retired FROM utterances WHERE {column} = ? LIMIT 1", value)
    if not found:
        raise UnknownRow(f"The project has no utterance {key!r}. Take one from an item or a sheet.")
    if found[0]["retired"]:
        raise UnknownRow(f"The utterance {key} has been split, joined or taken out again.")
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
            original_text=_original(found, "text"),
            original_speaker=_original(found, "speaker"),
        )


def _original(found: sqlite3.Row, field: str) -> str | None:
    return None if found[f"original_{field}"] == found[field] else found[f"original_{field}"]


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
    def nearest(comparison: str, order: str, count: int) -> list[Turn]:
        found = db.run(
            f"SELECT row, number, dialogue, speaker, text, act FROM {SEEN} "
            f"WHERE (place, start) {comparison} (:place, :start) "
            f"ORDER BY place {order}, start {order} LIMIT {count}",
            viewer=viewer,
            place=centre["place"],
            start=centre["start"],
        )
        return [Turn(*turn) for turn in found if turn["dialogue"] == centre["dialogue"]]

    return nearest("<", "DESC", before)[::-1] + nearest(">=", "ASC", after + 1)


def cells(db: Database, row: int) -> dict[str, str]:
    """The data's own cells for an utterance. A part has those of its turn."""
    turn = "SELECT coalesce(parent, row) FROM utterances WHERE row = ?"
    stored = db.value(f"SELECT cells FROM source WHERE row = ({turn})", row)
    return dict(zip(db.get("header"), json.loads(stored), strict=False))


def disputed_count(db: Database) -> int:
    return db.value("SELECT count(*) FROM items WHERE disputed")


def owed_count(db: Database) -> int:
    """How many labelled rows wait for a second opinion."""
    needed = "items INDEXED BY items_needed WHERE needed > 0"
    return db.value(f"SELECT count(*) FROM {needed} AND status = 'labelled'")


def hidden_rows(db: Database, viewer: str) -> list[int]:
    """The rows that wait for this person's second opinion."""
    return db.column("SELECT row FROM items WHERE needed > 0 AND annotator != ?", viewer)
