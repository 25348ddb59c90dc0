"""Writing a corpus into a project, behind or between the turns that it holds already."""

import json
from collections.abc import Sequence
from dataclasses import asdict
from functools import cache
from typing import NamedTuple

import numpy as np

from activedac.dialogue import NO_ACT, Corpus
from activedac.project.ids import fingerprint_of, new_identity
from activedac.project.records import StoredDimension
from activedac.project.settings import Settings
from activedac.project.standing import ActIds
from activedac.project.store import acts, answers, dimensions, log
from activedac.project.store.database import Database
from activedac.project.store.roles import assign_roles
from activedac.project.store.search import stored_fold
from activedac.readers.cells import column_text, unique_names

END, START = -1, -2


class Label(NamedTuple):
    """An answer that came with the utterance `at` this place in a corpus."""

    at: int
    dimension: StoredDimension
    meant: ActIds
    typed: str


def labels_in(db: Database, corpus: Corpus) -> list[Label]:
    """The answers of a corpus that has the project's dimensions, and no act that it lacks."""
    labels = []
    for one in dimensions.stored(db):
        cells, meant = corpus.answers[one.name], cache(acts.ActNames(db, one).meant)
        places = np.flatnonzero(cells != NO_ACT).tolist()
        labels += [Label(at, one, meant(cells[at]) or frozenset(), cells[at]) for at in places]
    return labels


def _source_order(corpus: Corpus) -> np.ndarray:
    return np.argsort(corpus.table.index.to_numpy(), kind="stable")


def fingerprint(corpus: Corpus) -> str:
    return fingerprint_of(corpus.utterances.text[_source_order(corpus)].tolist())


def describe_project(db: Database, corpus: Corpus, settings: Settings) -> None:
    """Store the properties that a project takes from its first data."""
    dense = corpus.utterances.dense
    db.set(
        settings=asdict(settings),
        identity=new_identity(),
        fingerprint=fingerprint(corpus),
        header=[],
        columns={},
        dense_names=list(corpus.dense_names),
        dense_bytes=0 if dense is None else 4 if dense.dtype == np.float32 else 8,
        sentences=corpus.sentences,
        abbreviations=list(corpus.abbreviations),
        recipe=corpus.recipe,
        labelled_in_data=0,
    )


def append(db: Database, corpus: Corpus, after: Sequence[int] | None = None) -> list[int]:
    """Add every utterance with its labels, and return their rows.

    `after` says where each one goes: after a stored turn, given by its row, at the `START` of the
    stored dialogue with its id, or at the `END` of the project.
    """
    first = db.value("SELECT coalesce(max(row) + 1, 0) FROM utterances")
    rows, spoken = range(first, first + len(corpus)), corpus.utterances
    assign_roles(db, spoken, corpus.labelled)
    numbers = (np.argsort(_source_order(corpus)) + first + 1).tolist()
    places, source_order = _make_room(db, corpus, numbers, after or [END] * len(corpus))
    db.run_many(
        "INSERT INTO utterances (row, number, place, source_order, dialogue, speaker, text, "
        f"folded, retired) VALUES (?, ?, ?, ?, ?, ?, ?, ?, {int(first > 0)})",
        zip(
            *(rows, numbers, places, source_order, spoken.dialogue, spoken.speaker, spoken.text),
            map(stored_fold, spoken.text),
            strict=True,
        ),
    )
    if first:  # Later data comes into use by an edit, which can be undone.
        log.edit(db, (log.Edit("utterances", row, "retired", 0) for row in rows))
    dense = [None] * len(corpus)
    if spoken.dense is not None:
        dense = [values.tobytes() for values in spoken.dense.astype(f"<f{db.get('dense_bytes')}")]
    encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode
    cells = map(encode, zip(*_columns_under_header(db, corpus), strict=True))
    db.run_many("INSERT INTO source VALUES (?, ?, ?)", zip(rows, cells, dense, strict=True))

    dimensions.update_context(db, list(rows))
    answers.record_from_data(
        db, ((rows[at], one, ids) for at, one, ids, _ in labels_in(db, corpus))
    )
    dimensions.add_to_draw(db, rows)
    db.set(assessments={})
    return list(rows)


def _make_room(
    db: Database, corpus: Corpus, numbers: list[int], after: Sequence[int]
) -> tuple[list[int], list[int]]:
    """Move stored turns back to let new ones in. Return the new ones' places and source order."""
    end = db.value("SELECT coalesce(max(place) + 1, 0) FROM utterances")
    ahead_of, source_order = np.full(len(corpus), end), list(numbers)
    first_of = {}
    if START in after:
        first_of = db.mapping(
            "SELECT dialogue, row, min(place) FROM utterances WHERE NOT retired GROUP BY 1"
        )
    for at, row in enumerate(after):
        if row != END:
            neighbour = first_of[corpus.utterances.dialogue[at]] if row == START else int(row)
            sql = "SELECT place, source_order FROM utterances WHERE row = ?"
            ((place, source_order[at]),) = db.run(sql, neighbour)
            ahead_of[at] = place + (row != START)
    gaps = np.sort(ahead_of)
    moved = db.run("SELECT place, row FROM utterances WHERE place >= ?", int(gaps.min(initial=end)))
    shifts = np.searchsorted(gaps, [place for place, _ in moved], side="right").tolist()
    sql = "UPDATE utterances SET place = place + ? WHERE row = ?"
    db.run_many(sql, zip(shifts, (row for _, row in moved), strict=True))
    places = ahead_of + np.argsort(np.argsort(ahead_of, kind="stable"))
    return places.tolist(), source_order


def _columns_under_header(db: Database, corpus: Corpus) -> list[np.ndarray]:
    """The corpus's cells under the project's header, which grows by any column that is new."""
    header, roles = db.get("header"), db.get("columns")
    role_of = {column: role for role, column in corpus.columns.items()}
    columns = {}
    for name, cells in corpus.table.items():
        role, name = role_of.get(name), str(name)
        if role in roles:
            name = roles[role]
        elif name in roles.values() or (role and name in header):  # It means something else here.
            name = unique_names([*header, name])[-1]
        if role:
            roles[role] = name
        if name not in header:
            header.append(name)
        columns[name] = column_text(cells)
    act_columns = sorted({*db.get("act_columns", ()), *corpus.act_columns.values()})
    db.set(header=header, columns=roles, act_columns=act_columns)
    if "dialogue" in roles:
        columns.setdefault(roles["dialogue"], corpus.utterances.dialogue)
    return [columns.get(name, np.full(len(corpus), "", dtype=object)) for name in header]
