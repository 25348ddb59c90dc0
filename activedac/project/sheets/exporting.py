"""Writing an export: a table, or a copy of the project."""

from collections.abc import Callable
from contextlib import suppress
from pathlib import Path

import pandas as pd

from activedac.dialogue import NO_ACT
from activedac.errors import UserError
from activedac.files import check_output, is_project, is_written_by, mark_written, output
from activedac.project import opening
from activedac.project.ids import ID, OWN_ID
from activedac.project.records import EXPORT, Written
from activedac.project.sheets.export_table import answer_table
from activedac.project.sheets.layout import PREDICTED, named
from activedac.project.sheets.replacing import may_replace, predictions_digest, writer_name
from activedac.project.store import queue, sheets
from activedac.project.store.database import Database
from activedac.readers import write_table


def write(
    db: Database, path: Path, export: Callable[[], pd.DataFrame], force: bool, answers: bool
) -> Written:
    """Write what `export` gives or, with `answers`, everyone's answers."""
    if path.suffix.lower() == ".project" and not answers:
        _write_copy(db, path, force)
        return Written(queue.counts(db)["total"])
    force = may_replace(db, path, EXPORT, force)
    with output(path, writer_name(db, EXPORT), force) as partial:
        write_table(table := answer_table(db) if answers else export(), partial)
    if answers:
        return Written(len(table))
    ids, predicted = (
        table[OWN_ID if OWN_ID in table else ID],
        table[named(PREDICTED, sheets.answer_columns(db))],
    )
    with suppress(UserError):  # A project that can't be written can still be exported.
        digest = predictions_digest(ids.tolist(), *predicted.to_numpy().T.tolist())
        sheets.record_export(db, len(table), digest)
    return Written(len(table), predicted=int((predicted != NO_ACT).any(axis=1).sum()))


def _write_copy(db: Database, path: Path, force: bool) -> None:
    """An earlier copy is replaced only if it is untouched. No other project ever is."""
    writer = writer_name(db, "copy")
    if path.exists() and path.samefile(db.path):
        raise UserError(f"{path} is the project itself. Give its copy another name.")
    if not (is_project(path) and is_written_by(path, writer)):
        check_output(path, writer, force)
    opening.save_copy(db, path)
    mark_written(path, writer)
