"""A project's utterances and answers, as arrays and data frames in spoken order."""

import json
import sqlite3
from dataclasses import dataclass
from typing import Any

import numpy as np
import pandas as pd

from activedac.dialogue import NO_ACT, Corpus, Utterances
from activedac.project.records import UNASKED
from activedac.project.standing import blind_answers
from activedac.project.store import acts, answers
from activedac.project.store.database import Database

ABSENT = -1


@dataclass(frozen=True, eq=False)
class Pool:
    """The utterances in use, in spoken order. A *position* indexes them, and the feature matrix.

    `turns` is the row itself or, for a part, its parent. `position_of` is indexed by row.
    """

    version: int
    utterances: Utterances
    rows: np.ndarray
    numbers: np.ndarray
    source_order: np.ndarray
    turns: np.ndarray
    position_of: np.ndarray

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
    return Pool(version, utterances, rows, number, source_order, turns[rows], position_of)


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


def standing_answers(db: Database, pool: Pool) -> dict[str, np.ndarray]:
    """Columns with a value for each utterance.

    They are its `act`, the `annotator` and `time` of that answer, its `status`, whether it is
    `disputed`, and how it came to be asked, `asked_by`.
    """
    found = db.run(
        "SELECT i.row, coalesce(name, ''), coalesce(i.annotator, ''), "
        "iif(i.annotator > '', time, ''), i.status, disputed, asked_by FROM items i "
        "LEFT JOIN current_answers ON id = answer"
    )
    # `ABSENT` indexes the spare row.
    table = np.tile(np.array([NO_ACT, "", "", UNASKED, 0, ""], dtype=object), (len(pool) + 1, 1))
    if found:
        table[pool.positions([item[0] for item in found])] = [item[1:] for item in found]
    names = ("act", "annotator", "time", "status", "disputed", "asked_by")
    columns = dict(zip(names, table[:-1].T.copy(), strict=True))
    return columns | {"disputed": columns["disputed"].astype(bool)}


def current_answers(db: Database, pool: Pool) -> pd.DataFrame:
    """Each person's current answer to each utterance, and the decisions, oldest first.

    `blind_act` is what the person said before they could see anyone else's answer.
    """
    with db.transaction(write=False):
        found = db.run(
            "SELECT row, annotator, coalesce(name, ''), time, via, is_decision "
            "FROM current_answers ORDER BY id"
        )
        shared = db.column("SELECT row FROM counted GROUP BY row HAVING count(*) > 1")
        logs, name_of = answers.logs(db, shared), acts.ActNames(db).name_of
    blind = {row: blind_answers(log) for row, log in logs.items()}
    names = ["row", "annotator", "act", "time", "via", "is_decision"]
    table = pd.DataFrame(map(tuple, found), columns=names).astype({"is_decision": bool})
    table["blind_act"] = [
        name_of(blind[row][person]) if act and person in blind.get(row, ()) else act
        for row, person, act, *_ in found
    ]
    table.insert(0, "position", pool.positions(table["row"]))
    return table[table["position"] != ABSENT].reset_index(drop=True)


def read_corpus(db: Database, pool: Pool) -> Corpus:
    """The utterances, with their standing acts."""
    return Corpus(
        db.path.name,
        pool.utterances,
        standing_answers(db, pool)["act"],
        source_table(db, pool),
        db.get("columns"),
        tuple(db.get("dense_names")),
        sentences=db.get("sentences", False),
        abbreviations=tuple(db.get("abbreviations", ())),
        recipe=db.get("recipe"),
    )


def rows_by_number(db: Database) -> dict[int, int]:
    """The row that each id's number stands for, retired ones too."""
    numbers, rows = db.scan("utterances", ("number", "row"), db.last_id("utterances"))
    return dict(zip(numbers, rows, strict=True))


def texts_by_row(db: Database) -> list[str]:
    return db.scan("utterances", ["text"], db.last_id("utterances"))[0]


def source_cells(db: Database, column: str) -> dict[int, str]:
    """One of the data's own columns, by row."""
    cell = f"coalesce(json_extract(cells, '$[{db.get('header').index(column)}]'), '')"
    return dict(zip(*db.scan("source", ("row", cell), db.last_id("source")), strict=True))
