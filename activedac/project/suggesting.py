"""The next items as a sheet, for people who label in a spreadsheet."""

import re
from pathlib import Path
from typing import Any

import pandas as pd

from activedac.files import atomic_path
from activedac.project import queue, views
from activedac.project.answers import act_counts, asked_count
from activedac.project.engine import Engine
from activedac.project.ids import ID, PROJECT, make_ids
from activedac.project.store import Store
from activedac.readers import write_table

# Each column, with its width in a workbook.
_COLUMNS = {
    ID: 13,
    "dialogue": 12,
    "before": 50,
    "speaker": 12,
    "text": 45,
    "act": 20,
    "after": 30,
    "suggestions": 28,
    PROJECT: 11,
}
_MENU_CHARACTERS = 255  # Excel's limit
_BEFORE, _AFTER, _SUGGESTIONS = 3, 1, 3
_CONTEXT_CHARACTERS = 500


def write_sheet(store: Store, path: Path, size: int, annotator: str) -> tuple[int, int]:
    """Write up to `size` items. Return their number, and how many were on an earlier sheet."""
    size = min(size, store.note("size"))
    if asked_count(store) < store.note("size"):
        engine = Engine(store)
        while (missing := size - len(queue.sheet_rows(store, annotator, size))) > 0:
            if not engine.propose(max(1, round(missing * (1 - store.settings().audit)))):
                break
        engine.rerank()
        engine.assess()
    with store.transaction():
        rows = queue.sheet_rows(store, annotator, size)
        repeated = sum(
            store.value("SELECT sheet IS NOT NULL FROM items WHERE row = ?", row) for row in rows
        )
        table = pd.DataFrame([_line(store, row) for row in rows], columns=list(_COLUMNS))
        with atomic_path(path) as partial:
            write_table(table, partial)
            if path.suffix.lower() == ".xlsx":
                _lay_out(partial, list(act_counts(store)))
        queue.reserve(store, annotator, rows)
    return len(rows), repeated


def _line(store: Store, row: int) -> list[str]:
    item = views.item(store, row, _BEFORE, _AFTER)
    assert item is not None
    turns = item["conversation"]
    place = row - turns[0]["row"]
    turn = turns[place]
    return [
        *make_ids(store.note("fingerprint"), [turn["number"]]),
        turn["dialogue"],
        _context(turns[:place]),
        turn["speaker"],
        turn["text"],
        "",
        _context(turns[place + 1 :]),
        ", ".join(item["acts"][:_SUGGESTIONS]) if item["ranked"] else "",
        store.note("identity"),
    ]


def _context(turns: list[dict[str, Any]]) -> str:
    def spoken(turn: dict[str, Any]) -> str:
        text = " ".join(turn["text"].split())
        if len(text) > _CONTEXT_CHARACTERS:
            text = f"{text[: _CONTEXT_CHARACTERS // 2]} … {text[-_CONTEXT_CHARACTERS // 2 :]}"
        return f"{turn['speaker']}: {text}" if turn["speaker"] else text

    return " / ".join(map(spoken, turns))


def _lay_out(path: Path, acts: list[str]) -> None:
    """Make a workbook fit to read, with a menu of the acts if their names allow one."""
    from openpyxl import load_workbook
    from openpyxl.styles import Alignment, Font
    from openpyxl.worksheet.datavalidation import DataValidation

    book = load_workbook(path)
    sheet = book.worksheets[0]
    wrapped, bold = Alignment(wrap_text=True, vertical="top"), Font(name="Calibri", bold=True)
    choices = ",".join(acts)
    has_menu = len(choices) <= _MENU_CHARACTERS and all(re.fullmatch(r"\w[\w -]*", a) for a in acts)
    for (name, width), cells in zip(_COLUMNS.items(), sheet.iter_cols(), strict=True):
        sheet.column_dimensions[cells[0].column_letter].width = width
        for cell in cells:
            cell.alignment = wrapped
            if name == "text" or cell.row == 1:
                cell.font = bold
        if name == "act" and acts and has_menu and len(cells) > 1:
            menu = DataValidation("list", f'"{choices}"', allow_blank=True, showErrorMessage=False)
            menu.add(f"{cells[1].coordinate}:{cells[-1].coordinate}")
            sheet.add_data_validation(menu)
    book.save(path)
