"""Writing an export: a table, or a copy of the project."""

import hashlib
import json
import shutil
from collections.abc import Callable
from pathlib import Path

import pandas as pd

from activedac.dialogue import NO_ACT
from activedac.errors import UserError
from activedac.files import check_output, is_project, is_written_by, mark_written, output
from activedac.project.feature_cache import code_digest
from activedac.project.ids import ID, OWN_ID, file_stamp
from activedac.project.records import Written
from activedac.project.sheets.export_memo import ExportMemo, predictions_digest, recall, remember
from activedac.project.sheets.export_table import answer_table
from activedac.project.sheets.reading import EXPORT
from activedac.project.sheets.replacing import may_replace, writer_name
from activedac.project.store import opening, queue
from activedac.project.store.database import Database
from activedac.readers import write_table


def write(
    db: Database, path: Path, export: Callable[[], pd.DataFrame], force: bool, answers: bool
) -> Written:
    """Write what `export` gives or, with `answers`, everyone's answers."""
    total, writer = queue.counts(db)["total"], writer_name(db, EXPORT)
    if path.suffix.lower() == ".project" and not answers:
        _write_copy(db, path, force)
        return Written(total)
    force = may_replace(db, path, EXPORT, force)
    with output(path, writer, force) as partial:
        if answers:
            write_table(table := answer_table(db), partial)
            return Written(len(table))
        state = _state(db, path.suffix.lower())
        memo = _copy_earlier(db, state, partial) or _write_table(export(), state, partial)
    remember(db, path, memo)
    return Written(total, predicted=memo.predicted)


def _state(db: Database, suffix: str) -> str:
    """A hash that changes whenever an export could."""
    settings, logs = db.settings(), list(map(db.last_id, ("answers", "act_changes", "items")))
    project = [db.path.resolve(), file_stamp(db.path), settings, logs, db.get("data_version")]
    files = [file_stamp(name) for name in (settings.encoder, settings.start_from) if name]
    described = json.dumps([code_digest(), suffix, project, files], default=str)
    return hashlib.sha256(described.encode()).hexdigest()


def _copy_earlier(db: Database, state: str, target: Path) -> ExportMemo | None:
    """If nothing has changed since an export that is still untouched, copy that."""
    for path, memo in recall(db).items():
        if memo.state == state and is_written_by(Path(path), writer_name(db, EXPORT)):
            shutil.copyfile(path, target)
            return memo
    return None


def _write_table(table: pd.DataFrame, state: str, target: Path) -> ExportMemo:
    write_table(table, target)
    ids, predicted = table[OWN_ID if OWN_ID in table else ID], table["predicted_act"].tolist()
    digest = predictions_digest(ids.tolist(), predicted)
    return ExportMemo(digest, len(predicted) - predicted.count(NO_ACT), state)


def _write_copy(db: Database, path: Path, force: bool) -> None:
    """An earlier copy is replaced only if it is untouched. No other project ever is."""
    writer = writer_name(db, "copy")
    if path.exists() and path.samefile(db.path):
        raise UserError(f"{path} is the project itself. Give its copy another name.")
    if not (is_project(path) and is_written_by(path, writer)):
        check_output(path, writer, force)
    opening.save_copy(db, path)
    mark_written(path, writer)
