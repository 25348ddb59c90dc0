"""A project's utterances and answers, as arrays and data frames in spoken order."""

import json
import sqlite3
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from activedac.dialogue import NO_ACT, Corpus, Utterances, as_strings
from activedac.project.records import CONTEXT, UNASKED, StoredDimension
from activedac.project.standing import blind_answers
from activedac.project.store import acts, answers, dimensions
from activedac.project.store.database import Database
from activedac.scheme import Dimension

ABSENT = -1


@dataclass(frozen=True, eq=False)
class Pool:
    """The utterances in use, in spoken order. A *position* indexes them, and the feature matrix.

    `turns` is the row itself or, for a part, its parent. `position_of` is indexed by row.
    `roles` are the names by which dimensions know the speakers.
    """

    version: int
    utterances: Utterances
    rows: np.ndarray
    numbers: np.ndarray
    source_order: np.ndarray
    turns: np.ndarray
    position_of: np.ndarray
    roles: np.ndarray
    dimensions: list[StoredDimension]

    @cached_property
    def applies(self) -> dict[str, np.ndarray]:
        """Whether each dimension, by its name, applies to each utterance."""
        return {one.name: one.applies_to(self.roles) for one in self.dimensions}

    @property
    def is_context(self) -> np.ndarray:
        """Whether no dimension applies to each utterance."""
        return ~np.any(list(self.applies.values()), axis=0)

    def __len__(self) -> int:
        return len(self.rows)

    def positions(self, rows: object) -> np.ndarray:
        """The position of each row: `ABSENT` if it is retired, or newer than this pool."""
        return self.position_of[np.minimum(np.asarray(rows, np.intp), len(self.position_of) - 1)]

    def present(self, rows: object) -> np.ndarray:
        """The positions of those rows that the pool has."""
        positions = self.positions(rows)
        return positions[positions != ABSENT]


def read_pool(db: Database) -> Pool:
    with db.transaction(write=False):
        version, last = db.get("data_version", 0), db.last_id("utterances")
        parts = db.run("SELECT row, parent FROM utterances WHERE parent IS NOT NULL")
        in_use, role_of = (
            dimensions.in_use(db),
            {r[:2]: r[2] for r in db.run("SELECT * FROM roles")},
        )
        retired = db.column("SELECT row FROM utterances WHERE retired")
        order = "SELECT row FROM utterances ORDER BY place, start"
        rows = np.array(json.loads(db.value(f"SELECT json_group_array(row) FROM ({order})")))
    if len(rows) != last + 1:
        raise db.damaged("utterances are missing")
    turns, rows = np.arange(last + 1), rows[~np.isin(rows, retired)]
    for row, parent in parts:
        turns[row] = parent
    position_of = np.full(last + 2, ABSENT)
    position_of[rows] = np.arange(len(rows))
    found = db.scan("utterances", ("text", "dialogue", "speaker", "number", "source_order"), last)
    text, dialogue, speaker = (np.array(column, dtype=object)[rows] for column in found[:3])
    number, source_order = np.array(found[3:], dtype=np.intp)[:, rows]
    utterances = Utterances(text, dialogue, speaker, _dense(db, turns[rows]))
    roles = speaker
    if role_of:
        roles = as_strings(
            map(role_of.get, zip(dialogue, speaker, strict=True), speaker, strict=True)
        )
    places = (rows, number, source_order, turns[rows], position_of)
    return Pool(version, utterances, *places, roles, in_use)


def _source(db: Database, field: str, turns: np.ndarray) -> list[Any]:
    """A field of the table `source`, for each of the turns."""
    rows, values = db.scan("source", ("row", field), int(turns.max()))
    if ((places := pd.Index(rows).get_indexer(turns)) < 0).any():
        raise db.damaged("its copy of the source lacks rows")
    return list(map(values.__getitem__, places.tolist()))


def _dense(db: Database, turns: np.ndarray) -> np.ndarray | None:
    if not (width := db.get("dense_bytes")):
        return None
    raw = bytearray().join(map(bytes.fromhex, _source(db, "hex(dense)", turns)))
    return np.frombuffer(raw, f"<f{width}").reshape(len(turns), -1)


def source_table(db: Database, pool: Pool) -> pd.DataFrame:
    """The data's own cells. The index gives the source's order; parts take their turn's place."""
    header, role_of = db.get("header"), {name: role for role, name in db.get("columns").items()}
    try:
        lines = _source(db, "json(cells)", pool.turns)
    except sqlite3.OperationalError as error:
        raise db.damaged("its copy of the source is unreadable") from error
    changed = pool.rows != pool.turns
    changed[pool.present([row for row, *_ in originals(db)])] = True
    columns, widths = {}, np.fromiter(map(len, lines), np.intp)
    for at, name in enumerate(header):
        # Later data may have brought more columns, such as the first one for dialogues.
        cells = np.array([line[at] if at < len(line) else "" for line in lines], dtype=object)
        if (role := role_of.get(name)) in ("dialogue", "speaker", "text"):
            replaced = (widths <= at) | (changed & (role != "dialogue"))
            cells[replaced] = getattr(pool.utterances, role)[replaced]
        columns[name] = cells
    order = np.argsort(np.argsort(pool.source_order, kind="stable"))
    return pd.DataFrame(columns, index=order, dtype=object)


def originals(db: Database) -> list[tuple[int, str, str]]:
    """Each row that has ever been corrected, with the text and speaker that it had at first."""
    fields = "row, original_text, original_speaker"
    sql = f"SELECT {fields} FROM utterances WHERE original_text IS NOT NULL"
    return list(map(tuple, db.run(sql)))


def standing_acts(db: Database, pool: Pool) -> dict[str, np.ndarray]:
    """The answer that stands for each utterance, or `NO_ACT`, by dimension name."""
    spelling, columns = acts.Spelling(db), {}
    for one in pool.dimensions:
        found = db.run(
            "SELECT row, stands FROM counted WHERE dimension = ? AND stands > ''", one.id
        )
        column = np.full(len(pool) + 1, NO_ACT, dtype=object)  # `ABSENT` indexes the spare place.
        column[pool.positions([row for row, _ in found])] = [
            spelling.of_json(ids) or NO_ACT for _, ids in found
        ]
        columns[one.name] = column[:-1]
    return columns


def standing_answers(db: Database, pool: Pool) -> dict[str, np.ndarray]:
    """Columns with a value for each utterance.

    They are its `act` in the first dimension, the `annotator` and `time` of its newest standing
    answer, its `status`, whether it is `disputed`, and how it came to be asked, `asked_by`.
    """
    found = db.run(
        "SELECT i.row, coalesce(i.annotator, ''), iif(i.annotator > '', time, ''), i.status, "
        "disputed, asked_by FROM items i LEFT JOIN answers ON id = answer"
    )
    table = np.tile(np.array(["", "", UNASKED, 0, ""], dtype=object), (len(pool) + 1, 1))
    if found:
        table[pool.positions([item[0] for item in found])] = [item[1:] for item in found]
    names = ("annotator", "time", "status", "disputed", "asked_by")
    columns = dict(zip(names, table[:-1].T.copy(), strict=True))
    columns["status"][pool.is_context] = CONTEXT
    first = next(iter(standing_acts(db, pool).values()))
    return {"act": first, **columns, "disputed": columns["disputed"].astype(bool)}


def current_answers(db: Database, pool: Pool) -> pd.DataFrame:
    """Each person's current answer to each utterance in each dimension, and the decisions.

    The oldest come first. `blind_act` is what the person said before they could see anyone else's.
    """
    with db.transaction(write=False):
        found = db.run(
            "SELECT row, annotator, acts, time, via, is_decision, dimension "
            "FROM current_answers ORDER BY id"
        )
        shared = db.column("SELECT row FROM counted GROUP BY row, dimension HAVING count(*) > 1")
        logs, spelling = answers.logs(db, shared), acts.Spelling(db)
    blind = {key: blind_answers(log) for key, log in logs.items()}
    names = ["row", "annotator", "act", "time", "via", "is_decision", "dimension"]
    table = pd.DataFrame(map(tuple, found), columns=names).astype({"is_decision": bool})
    table["act"] = given = [spelling.of_json(answer["acts"]) or NO_ACT for answer in found]
    table["dimension"] = table["dimension"].map({one.id: one.name for one in spelling.dimensions})
    table["blind_act"] = [
        act and (spelling.of(blind.get((row, dimension), {}).get(person)) or act)
        for act, (row, person, *_, dimension) in zip(given, found, strict=True)
    ]
    table.insert(0, "position", pool.positions(table["row"]))
    return table[table["position"] != ABSENT].reset_index(drop=True)


def read_corpus(db: Database, pool: Pool) -> Corpus:
    """The utterances, with their standing acts."""
    first, *later = standing_acts(db, pool).values()
    return Corpus(
        db.path.name,
        pool.utterances,
        first,
        source_table(db, pool),
        db.get("columns"),
        tuple(db.get("dense_names")),
        sentences=db.get("sentences", False),
        abbreviations=tuple(db.get("abbreviations", ())),
        recipe=db.get("recipe"),
        dimensions=tuple(Dimension(d.name, d.speakers, d.several) for d in pool.dimensions),
        later_acts=tuple(later),
    )
