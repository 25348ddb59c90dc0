"""Whether a sheet or export that someone has saved again holds anything that the project lacks."""

import hashlib
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

lazy from openpyxl import load_workbook

from activedac.errors import UserError
from activedac.files import check_output, is_project, is_written_by
from activedac.project.ids import ID, OWN_ID, PROJECT
from activedac.project.records import EXPORT, LABELLED, UnknownRow
from activedac.project.sheets import layout
from activedac.project.sheets.export_table import labelled_table
from activedac.project.sheets.lines import read_lines
from activedac.project.sheets.reading import Sheet, read_sheet
from activedac.project.standing import standing, won_a_vote
from activedac.project.store import acts, answers, corpus, people, sheets, turns, views
from activedac.project.store.database import Database
from activedac.readers import check_writable
from activedac.readers.acts import tidy

# Each is a column, an id, the cell there, and what the project may have written in it.
Cells = Iterator[tuple[str, str, str, list[str]]]


def writer_name(db: Database, command: str) -> str:
    """Each project is a writer of its own, so that none replaces another's files."""
    return f"{command} {db.get('identity')}"


def predictions_digest(ids: Iterable[str], *predicted: Iterable[str]) -> str:
    """A hash that tells whether an export's predictions were edited. Sorting does not change it."""
    lines = sorted(map(" ".join, zip(ids, *predicted, strict=True)))
    return hashlib.sha256("\n".join(lines).encode()).hexdigest()


def may_replace(db: Database, path: Path, command: str, force: bool) -> bool:
    """Raise if the command may not write to `path`. Return the `force` to write with."""
    writer = writer_name(db, command)
    is_table = path.is_file() and path.stat().st_size and not is_project(path)
    if is_table and not force and not is_written_by(path, writer):
        try:
            unsaved = next(_unsaved_work(db, read_sheet(db, path), command), None)
        except UserError:
            unsaved = "may hold data or answers that this project lacks"
        if unsaved:
            raise UserError(
                f"{path} {unsaved}.\nChoose another name, or replace it with `force=True`."
            )
        force = True
    check_output(path, writer, force, [db.path])
    check_writable(path)
    return force


def _unsaved_work(db: Database, sheet: Sheet, command: str) -> Iterator[str]:
    """Each reason not to replace the file, the most useful first."""
    yield from _unsaved_answers(db, sheet)
    if sheet.command not in (command, None) or (command == EXPORT and not sheet.command):
        yield f"was not written by {command}"
    if sheet.has_other_lines or _has_more_than_a_table(sheet):
        yield "has notes outside its table, which the project lacks"
    written = _export_cells(db, sheet) if command == EXPORT else _sheet_cells(db, sheet)
    for column, id_, cell, known in written:
        if cell.strip() and not any(_is_same(cell, other) for other in known):
            yield f"has {cell[:40]!r} in the column {column!r} at {id_}, which the project lacks"


def _unsaved_answers(db: Database, sheet: Sheet) -> Iterator[str]:
    names = {one.id: acts.ActNames(db, one) for one in sheet.answers}
    logs = answers.logs(db, sheet.rows)
    for line in read_lines(db, sheet, logs):
        log, known = logs[line.key], names[line.dimension.id]
        given, sent = line.as_answer(known), line.sent
        is_known = (line.is_decision and line.is_skip) or any(
            (old.status, old.meant) == (given.status, given.meant)
            or line.meant in known.shown_as(old.meant)
            for old in log
        )
        is_known = is_known or won_a_vote(given, log)
        # A second opinion or a decision is work even where it agrees with an earlier answer.
        is_awaited = sent and sent.is_open and sent.sheet.annotator == line.annotator
        if line.typed and (is_awaited or not is_known):
            yield f"has answers that were never imported, such as {line.id}. Import it first"
        if line.had_act and not line.typed and standing(log).status == LABELLED:
            yield f"blanks the act of {line.id}, which the project still has"


def _sheet_cells(db: Database, sheet: Sheet) -> Cells:
    """Each cell besides ids and acts."""
    sent = sheets.of_rows(db, sheet.rows)
    unrecorded = {found.row for found in sent if found.hints is None}
    hints: dict[int, list[str]] = {}
    for found in sent:
        hints.setdefault(found.row, []).extend(found.hints or [])
    lines = sheet.table.drop(columns=[ID, *sheet.columns], errors="ignore").to_dict("records") or [
        {}
    ] * len(sheet.rows)
    earlier = {field: turns.earlier(db, field) for field in ("text", "speaker")}
    kinds = layout.kinds(sheet.columns)
    for id_, row, cells in zip(sheet.ids, sheet.rows, lines, strict=True):
        usual = {PROJECT: db.get("identity")}
        with suppress(UnknownRow):
            item = views.item(db, views.find_row(db, row), None, layout.BEFORE, layout.AFTER)
            usual |= layout.item_cells(item, sheet.columns)
        for column, cell in cells.items():
            if column == "suggestions" and row in unrecorded:
                continue
            known = hints.get(row, []) if kinds.get(column) in layout.HINT_KINDS else []
            known = [*known, *earlier.get(column, {}).get(row, ()), usual.get(column, "")]
            yield column, id_, cell, known


def _export_cells(db: Database, sheet: Sheet) -> Cells:
    """Each cell that differs from today's export, but for those that change as people work."""
    predicted = layout.named(layout.PREDICTED, sheet.columns)
    figures = ["time", *layout.named(layout.CONFIDENCE, sheet.columns)]
    unchecked = [*sheet.columns, *predicted, *layout.named(layout.PREDICTED_BY, sheet.columns)]
    digest = predictions_digest(sheet.ids, *map(sheet.column, predicted))
    if digest not in (export.digest for export in sheets.of(db, EXPORT)):
        raise UserError("This project did not write these predictions.")
    ours = labelled_table(db, corpus.read_pool(db))
    key = OWN_ID if OWN_ID in ours else ID
    ours = ours.set_index(key).reindex(sheet.ids, fill_value="")
    changeable = {
        "annotator": people.names(db),
        "disputed": ["yes"],
        "status": ["labelled", "skipped", "pending", "unasked", "context"],
    }
    for column in sheet.table.columns.difference([key, *unchecked], sort=False):
        usual = ours[column] if column in ours else [""] * len(ours)
        for id_, cell, our_cell in zip(sheet.ids, sheet.table[column], usual, strict=True):
            is_figure = column in figures and re.fullmatch(r"\d[\d.,:/+TZ -]*", cell)
            if cell != our_cell and not is_figure:
                yield column, id_, cell, [our_cell, *changeable.get(column, [])]


def _is_same(cell: str, written: str) -> bool:
    """A spreadsheet respaces texts and reformats numbers when it saves."""
    with suppress(ValueError):
        return float(cell) == float(written) or cell == written
    return tidy(cell) == tidy(written)


def _has_more_than_a_table(sheet: Sheet) -> bool:
    """Whether there is a title above the header, or a comment, colour or second worksheet."""
    suffix = sheet.path.suffix.lower()
    if suffix in (".csv", ".tsv"):
        with sheet.path.open("rb") as file:
            first_line = file.readline().replace(b"\0", b"").lower()
        names = (name.lower().encode("ascii", "replace").split(b"?")[0] for name in sheet.columns)
        return b"id" not in first_line or not any(name in first_line for name in names)
    if suffix != ".xlsx":
        return False

    first, *others = load_workbook(sheet.path).worksheets
    return (
        sum(cell.value is not None for cell in first[1]) < len(sheet.table.columns)
        or any(any(row) for other in others for row in other.values)
        or any(cell.comment or cell.fill.fill_type for row in first for cell in row)
    )
