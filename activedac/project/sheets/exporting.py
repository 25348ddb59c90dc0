"""Exports: every utterance with its act and predictions, everyone's answers, or a copy."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import numpy as np
import pandas as pd

from activedac.dialogue import NO_ACT
from activedac.errors import UserError
from activedac.files import check_output, is_project, is_written_by, mark_written, output
from activedac.project.analysis import trained_model
from activedac.project.engine import Engine
from activedac.project.ids import ID, OWN_ID, make_id
from activedac.project.records import Written
from activedac.project.sheets.export_table import labelled_table, predictions_digest
from activedac.project.sheets.reading import EXPORT
from activedac.project.sheets.replacing import digest_path, may_replace, writer_name
from activedac.project.store import corpus, opening, queue
from activedac.project.store.database import Database
from activedac.readers import write_table


def full_table(db: Database, engine: Engine) -> pd.DataFrame:
    """Predictions are for unlabelled rows only: on the others, a model only repeats the act."""
    table = labelled_table(db, engine.pool)
    unlabelled = table["act"].to_numpy() == NO_ACT
    predicted, confidence = np.full(len(table), NO_ACT, dtype=object), np.full(len(table), np.nan)
    if unlabelled.any() and table["act"][~unlabelled].nunique() > 1:
        acts, sureness = trained_model(db, engine).predict(
            engine.pool.utterances, engine.features[1]
        )
        predicted[unlabelled] = acts[unlabelled]
        confidence[unlabelled] = np.round(sureness[unlabelled], 4)
    return table.assign(predicted_act=predicted, confidence=confidence).sort_index()


def answer_table(db: Database) -> pd.DataFrame:
    pool, fingerprint = corpus.read_pool(db), db.get("fingerprint")
    given = corpus.current_answers(db, pool)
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


def write(
    db: Database, path: Path, export: Callable[[], pd.DataFrame], force: bool, answers: bool
) -> Written:
    if path.suffix.lower() == ".project" and not answers:
        _write_copy(db, path, force)
        return Written(queue.counts(db)["total"])
    force = may_replace(db, path, EXPORT, force)
    table = answer_table(db) if answers else export()
    with output(path, writer_name(db, EXPORT), force) as partial:
        write_table(table, partial)
    if answers:
        return Written(len(table))
    predicted = table["predicted_act"].tolist()
    with suppress(OSError):
        digest = predictions_digest(table[OWN_ID if OWN_ID in table else ID].tolist(), predicted)
        digest_path(db, path).parent.mkdir(parents=True, exist_ok=True)
        digest_path(db, path).write_text(digest)
    return Written(len(table), predicted=len(table) - predicted.count(NO_ACT))


def _write_copy(db: Database, path: Path, force: bool) -> None:
    """An earlier copy is replaced only if it is untouched. No other project ever is."""
    writer = writer_name(db, "copy")
    if path.exists() and path.samefile(db.path):
        raise UserError(f"{path} is the project itself. Give its copy another name.")
    if not (is_project(path) and is_written_by(path, writer)):
        check_output(path, writer, force)
    opening.save_copy(db, path)
    mark_written(path, writer)
