"""A project as a table: every utterance with its act and a prediction, or everyone's answers."""

import re
from collections.abc import Collection

import numpy as np
import pandas as pd

from activedac.dialogue import NO_ACT, as_strings
from activedac.project import frame_index
from activedac.project.ids import ID, OWN_ID, make_id
from activedac.project.records import LABELLED
from activedac.project.sheets.layout import CONFIDENCE, PREDICTED, PREDICTED_BY, SKIP, named
from activedac.project.store.corpus import (
    ABSENT,
    Pool,
    current_answers,
    originals,
    read_pool,
    source_table,
    standing_acts,
    standing_answers,
)
from activedac.project.store.database import Database
from activedac.project.store.sheets import answer_columns
from activedac.readers.cells import unique_names
lazy from activedac.project.engine import Engine

AUTHORSHIP = ["annotator", "time", "status"]
DISPUTED = "disputed"


def full_table(db: Database, engine: Engine, with_index: bool = False) -> pd.DataFrame:
    """Predictions are for unlabelled rows only: on the others, a model only repeats the act.

    `with_index` gives the rows the labels that they had in the project's data frame, if any.
    """
    table, columns = labelled_table(db, engine.pool), answer_columns(db)
    names = (named(kind, columns) for kind in (PREDICTED, CONFIDENCE, PREDICTED_BY))
    for (column, one), answer, confidence, source in zip(columns.items(), *names, strict=True):
        unlabelled = np.flatnonzero(table[column].to_numpy() == NO_ACT)
        found = engine.predictions(one.name, unlabelled).set_axis(unlabelled)
        found = found.reindex(range(len(table)))
        table[answer] = found["answer"].fillna(NO_ACT).to_numpy(object)
        table[confidence] = found["confidence"].astype(float).round(4).to_numpy()
        if engine.has_guesses:
            table[source] = found["source"].fillna("").to_numpy(object)
    order = np.argsort(table.index)
    labels = frame_index.labels_of(db, engine.pool.turns[order]) if with_index else None
    return table.take(order).set_axis(pd.RangeIndex(len(table)) if labels is None else labels)


def answer_table(db: Database) -> pd.DataFrame:
    """A line for each person's answers to an utterance, and another for their decisions."""
    pool, fingerprint, columns = read_pool(db), db.get("fingerprint"), answer_columns(db)
    given = current_answers(db, pool)
    keys = ["position", "annotator", "is_decision"]
    given["line"] = given.groupby(keys, sort=False).ngroup()
    lines = given.groupby("line").agg({**dict.fromkeys(keys, "first"), "time": "max", "act": "max"})
    # With one column, a blank tells a skip. With more, it is a dimension that has no answer.
    given["act"] = given["act"].replace(NO_ACT, SKIP * (len(columns) > 1))
    cells = given.pivot(index="line", columns="dimension", values="act")
    cells = cells.reindex(columns=[one.name for one in columns.values()])
    positions = lines["position"].to_numpy(np.intp)
    spoken = pool.utterances.take(positions)
    return pd.DataFrame(
        {
            ID: [make_id(fingerprint, number) for number in pool.numbers[positions]],
            "dialogue": spoken.dialogue,
            "speaker": spoken.speaker,
            "text": spoken.text,
            **{name: as_strings(cells[one.name]) for name, one in columns.items()},
            "annotator": lines["annotator"].to_numpy(),
            "time": lines["time"].to_numpy(),
            "kind": np.select(
                [lines["is_decision"], lines["act"] == NO_ACT], ["decision", "skip"], "answer"
            ),
        }
    )


def labelled_table(db: Database, pool: Pool) -> pd.DataFrame:
    """An export without predictions, in spoken order. Its index gives the source's order."""
    table, standing = source_table(db, pool), standing_answers(db, pool)
    acts = dict(zip(answer_columns(db), standing_acts(db, pool).values(), strict=True))
    predictions, sources = (
        [*named(PREDICTED, acts), *named(CONFIDENCE, acts)],
        named(PREDICTED_BY, acts),
    )
    del standing["asked_by"], standing["act"]
    standing[DISPUTED] = np.array(["", "yes"], dtype=object)[standing[DISPUTED].astype(int)]
    if set(predictions) <= set(table.columns):  # The data is an earlier export.
        table = table.drop(columns=[*predictions, *sources], errors="ignore")
        if set(AUTHORSHIP) <= set(table.columns):
            from_data = (standing["status"] == LABELLED) & (standing["annotator"] == "")
            for name in ("annotator", "time"):
                standing[name] = np.where(from_data, table[name], standing[name])
            table = table.drop(columns=[*AUTHORSHIP, DISPUTED], errors="ignore")
    table = _with_names_freed(db, table, acts, [*predictions, *sources, *AUTHORSHIP, DISPUTED])
    for name, cells in acts.items():
        table[name] = cells
    dialogues = pool.utterances.dialogue
    if "dialogue" not in db.get("columns") and 1 < len(set(dialogues)) < len(
        set(pool.turns.tolist())
    ):
        # Transcripts that were added one by one have no column that tells them apart.
        table.insert(0, unique_names([*table, "dialogue"])[-1], dialogues)
    fingerprint = db.get("fingerprint")
    ids = [make_id(fingerprint, number) for number in pool.numbers.tolist()]
    if not _named(table, ID):
        table.insert(0, ID, ids)
    elif ID in table and {cell.partition("-")[0] for cell in table[ID]} - {""} == {fingerprint}:
        table[ID] = ids  # The data is an export of the same texts.
    else:
        table[OWN_ID] = ids
    return _with_originals(db, pool, table).assign(**standing)


def _with_originals(db: Database, pool: Pool, table: pd.DataFrame) -> pd.DataFrame:
    """Add a column for the first texts, and one for the first speakers, if any were corrected."""
    corrected = [(int(pool.positions(row)), *fields) for row, *fields in originals(db)]
    for at, role in enumerate(("text", "speaker"), 1):
        first = (present := getattr(pool.utterances, role)).copy()
        for fields in corrected:
            if fields[0] != ABSENT:
                first[fields[0]] = fields[at]
        if corrected and (first != present).any():
            if role not in db.get("columns"):
                table[unique_names([*table, role])[-1]] = present
            table[unique_names([*table, f"original_{role}"])[-1]] = first
    return table


def _named(table: pd.DataFrame, name: str) -> list[str]:
    """The columns that a reader takes for `name` itself, such as `ID` or `Acts`."""
    pattern = re.compile(rf"[\W_]*{re.escape(name)}s?[\W_]*", re.IGNORECASE)
    return list(filter(pattern.fullmatch, table.columns))


def _with_names_freed(
    db: Database, table: pd.DataFrame, answers: Collection[str], needed: list[str]
) -> pd.DataFrame:
    """A column of the user's whose name we need gets `input_` in front, unless it was the acts'."""
    read = {db.get("columns").get("act"), *db.get("act_columns", ())}
    clashing = {column: name for name in answers for column in _named(table, name)}
    clashing |= {name: name for name in answers if name in table}
    names: dict[str, str] = {}
    for column in [*clashing, *table.columns.intersection(needed)]:
        is_act = column in read and column not in needed and clashing[column] not in names.values()
        names[column] = (
            clashing[column] if is_act else unique_names([*table, f"input_{column}"])[-1]
        )
    return table.rename(columns=names)
