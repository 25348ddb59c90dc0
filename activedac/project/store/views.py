"""What people are shown of an utterance. A row that waits for their opinion shows no other."""

import json
import operator
import sqlite3
from collections.abc import Mapping

from activedac.project.ids import make_id, parse_id
from activedac.project.records import Answer, Hit, Item, Question, StoredDimension, Turn, UnknownRow
from activedac.project.store import acts, dimensions
from activedac.project.store.database import Database
from activedac.scheme import join_acts

# What stands for the row `u.row`, as `Spelling.labels` takes it.
LABELS = """(
    SELECT json_group_object(dimension, stands) FROM counted WHERE row = u.row AND stands > ''
)"""
# Every utterance in use, as :viewer may see it. With no viewer, nothing is hidden.
SEEN = f"""(
    SELECT row, number, dialogue, speaker, text, folded, parent, start,
        place, original_text, original_speaker, ranking,
        iif(is_context, 'context', iif(hidden, 'pending', coalesce(status, 'unasked'))) AS status,
        iif(hidden, NULL, {LABELS}) AS labels,
        iif(hidden, NULL, annotator) AS annotator,
        iif(hidden, 0, coalesce(answer, 0)) AS answer
    FROM (
        SELECT *, is_blind AND annotator != :viewer AS hidden
        FROM utterances LEFT JOIN items USING (row) WHERE NOT retired
    ) u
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


def as_hit(found: sqlite3.Row, fingerprint: str, spelling: acts.Spelling) -> Hit:
    labels = spelling.labels(found["labels"])
    return Hit(
        found["row"],
        make_id(fingerprint, found["number"]),
        *(found["dialogue"], found["speaker"], found["text"], found["status"]),
        act=next(iter(labels.values()), None),
        annotator=found["annotator"],
        labels=labels,
    )


def item(
    db: Database,
    row: int,
    viewer: str | None,
    before: int = 30,
    after: int = 10,
    suggestions: Mapping[str, str] | None = None,
) -> Item:
    """An utterance, with up to `before` and `after` others from its dialogue.

    `suggestions`, answers by dimension name, take the place of the stored rankings.
    """
    with db.transaction(write=False):
        (found,) = db.run(f"SELECT * FROM {SEEN} WHERE row = :row", row=row, viewer=viewer)
        hit = as_hit(found, db.get("fingerprint"), spelling := acts.Spelling(db))
        given = _answers(db, row, spelling) if found["answer"] else []
        rankings, questions = json.loads(found["ranking"] or "{}"), []
        for one in dimensions.of_row(db, row):
            ranking = rankings.get(str(one.id), ([], [], None))
            if suggestions is not None:
                ids, answer = acts.ids_by_name(db, one.id), suggestions.get(one.name) or ""
                suggested = [ids[name] for name in one.acts_in(answer) if name in ids]
                ranking = (suggested, [], suggested if answer else None)
            own = [answer for answer in given if answer.dimension == one.name]
            questions.append(_question(db, one, hit.labels.get(one.name), own, viewer, *ranking))
        first = questions[0] if questions else Question("")
        return Item(
            **vars(hit),
            **{name: getattr(first, name) for name in ("own_act", "ranked", "acts", "because")},
            answer=found["answer"],
            decided=any(answer.is_decision for answer in given),
            is_part=found["parent"] is not None,
            answers=given,
            conversation=_conversation(db, found, viewer, before, after, spelling),
            questions=questions,
            original_text=_original(found, "text"),
            original_speaker=_original(found, "speaker"),
        )


def _question(
    db: Database,
    dimension: StoredDimension,
    stands: str | None,
    given: list[Answer],
    viewer: str | None,
    ranking: list[int],
    because: list[str],
    predicted: list[int] | None,
) -> Question:
    sql = "SELECT id, name FROM acts WHERE counts_as = id AND dimension = ? ORDER BY count DESC, id"
    names = dict(map(tuple, db.run(sql, dimension.id)))
    likeliest = [names[act] for act in ranking if act in names]
    suggested = next(iter(likeliest), None)
    if dimension.several and predicted is not None:
        suggested = join_acts(names[act] for act in predicted if act in names)
    decided = any(answer.is_decision for answer in given)
    return Question(
        dimension=dimension.name,
        several=dimension.several,
        act=stands,
        own_act=next((one.act for one in reversed(given) if one.annotator == viewer), None),
        decided=decided,
        disputed=not decided and len({answer.act for answer in given} - {None}) > 1,
        acts=list(dict.fromkeys([*likeliest, *names.values()])),
        ranked=bool(likeliest),
        suggested=suggested,
        because=because if likeliest else [],
    )


def _original(found: sqlite3.Row, field: str) -> str | None:
    return None if found[f"original_{field}"] == found[field] else found[f"original_{field}"]


def _answers(db: Database, row: int, spelling: acts.Spelling) -> list[Answer]:
    found = db.run(
        "SELECT annotator, acts, time, is_decision, name FROM current_answers a JOIN dimensions d "
        "ON d.id = dimension WHERE row = ? ORDER BY dimension, is_decision, a.id",
        row,
    )
    return [
        Answer(person, spelling.of_json(ids), time, bool(decides), dimension)
        for person, ids, time, decides, dimension in found
    ]


def _conversation(
    db: Database,
    centre: sqlite3.Row,
    viewer: str | None,
    before: int,
    after: int,
    spelling: acts.Spelling,
) -> list[Turn]:
    def nearest(comparison: str, order: str, count: int) -> list[Turn]:
        found = db.run(
            f"SELECT row, number, dialogue, speaker, text, labels FROM {SEEN} "
            f"WHERE (place, start) {comparison} (:place, :start) "
            f"ORDER BY place {order}, start {order} LIMIT {count}",
            viewer=viewer,
            place=centre["place"],
            start=centre["start"],
        )
        near = (
            ((t[0], t[1], t[2], t[3], t[4]), spelling.labels(t[5]))
            for t in found
            if t[2] == centre["dialogue"]
        )
        return [Turn(*turn, next(iter(labels.values()), None), labels) for turn, labels in near]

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
    return db.column(
        "SELECT row FROM items WHERE needed > 0 AND is_blind AND annotator != ?", viewer
    )
