"""A project as a table: every utterance with its act and a prediction, or everyone's answers."""

import re

import numpy as np
import pandas as pd

from activedac.dialogue import NO_ACT
from activedac.project import frame_index
from activedac.project.ids import ID, OWN_ID, make_id
from activedac.project.records import LABELLED
from activedac.project.store.corpus import (
    ABSENT,
    Pool,
    current_answers,
    originals,
    read_pool,
    source_table,
    standing_answers,
)
from activedac.project.store.database import Database
from activedac.readers.cells import unique_names
lazy from activedac.models.learner import chunks
lazy from activedac.project.engine import Engine

PREDICTIONS = ["predicted_act", "confidence"]
AUTHORSHIP = ["annotator", "time", "status"]
DISPUTED = "disputed"


def full_table(db: Database, engine: Engine, with_index: bool = False) -> pd.DataFrame:
    """Predictions are for unlabelled rows only: on the others, a model only repeats the act.

    `with_index` gives the rows the labels that they had in the project's data frame, if any.
    """
    table = labelled_table(db, engine.pool)
    unlabelled = table["act"].to_numpy() == NO_ACT
    predicted, confidence = np.full(len(table), NO_ACT, dtype=object), np.full(len(table), np.nan)
    if unlabelled.any() and table["act"][~unlabelled].nunique() > 1:
        model = engine.model()
        for rows in chunks(np.flatnonzero(unlabelled)):
            probabilities = model.probabilities(rows)
            predicted[rows] = np.array(model.labels.acts, object)[probabilities.argmax(axis=1)]
            confidence[rows] = probabilities.max(axis=1).round(4)
    table = table.assign(predicted_act=predicted, confidence=confidence)
    order = np.argsort(table.index)
    labels = frame_index.labels_of(db, engine.pool.turns[order]) if with_index else None
    return table.take(order).set_axis(pd.RangeIndex(len(table)) if labels is None else labels)


def answer_table(db: Database) -> pd.DataFrame:
    pool, fingerprint = read_pool(db), db.get("fingerprint")
    given = current_answers(db, pool)
    positions = given["position"].to_numpy(np.intp)
    spoken = pool.utterances.take(positions)
    return pd.DataFrame(
        {
            ID: [make_id(fingerprint, number) for number in pool.numbers[positions]],
            "dialogue": spoken.dialogue,
            "speaker": spoken.speaker,
            "text": spoken.text,
            "act": given["act"],
            "annotator": given["annotator"],
            "time": given["time"],
            "kind": np.select(
                [given["is_decision"], given["act"] == NO_ACT], ["decision", "skip"], "answer"
            ),
        }
    )


def labelled_table(db: Database, pool: Pool) -> pd.DataFrame:
    """An export without predictions, in spoken order. Its index gives the source's order."""
    table, standing = source_table(db, pool), standing_answers(db, pool)
    del standing["asked_by"]
    standing[DISPUTED] = np.array(["", "yes"], dtype=object)[standing[DISPUTED].astype(int)]
    if set(PREDICTIONS) <= set(table.columns):  # The data is an earlier export.
        table = table.drop(columns=PREDICTIONS)
        if set(AUTHORSHIP) <= set(table.columns):
            from_data = (standing["status"] == LABELLED) & (standing["annotator"] == "")
            for name in ("annotator", "time"):
                standing[name] = np.where(from_data, table[name], standing[name])
            table = table.drop(columns=[*AUTHORSHIP, DISPUTED], errors="ignore")
    table = _with_names_freed(table, db.get("columns").get("act")).assign(act=standing.pop("act"))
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
    return [c for c in table.columns if re.fullmatch(rf"[\W_]*{name}s?[\W_]*", c, re.IGNORECASE)]


def _with_names_freed(table: pd.DataFrame, act_column: str | None) -> pd.DataFrame:
    """A column of the user's whose name we need gets `input_` in front."""
    names, needed = {}, [*PREDICTIONS, *AUTHORSHIP, DISPUTED]
    for column in [*_named(table, "act"), *table.columns.intersection(needed)]:
        is_act = column == act_column and column not in needed
        names[column] = "act" if is_act else unique_names([*table, f"input_{column}"])[-1]
    return table.rename(columns=names)
