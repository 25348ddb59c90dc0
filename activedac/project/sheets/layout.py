"""The columns of a sheet, and what an item puts in them."""

import re
from collections.abc import Iterable, Sequence
from pathlib import Path

lazy from openpyxl import load_workbook
lazy from openpyxl.styles import Alignment, Font
lazy from openpyxl.worksheet.datavalidation import DataValidation

from activedac.project.ids import ID, PROJECT
from activedac.project.records import Act, Item, Turn

SKIP = "skip"
BEFORE, AFTER = 3, 1
# Every column that a sheet can have, in order, with its width in a workbook.
WIDTHS = {
    ID: 13,
    "dialogue": 12,
    "before": 50,
    "speaker": 12,
    "text": 45,
    "act": 20,
    "current_act": 20,
    "answers": 35,
    "reason": 11,
    "after": 30,
    "suggestions": 28,
    PROJECT: 11,
    "annotator": 12,
    "codebook": 70,
}
REVIEW_COLUMNS = ("current_act", "answers", "reason")
# These can differ each time that a row is written.
HINT_COLUMNS = (*REVIEW_COLUMNS, "before", "after", "suggestions", "annotator", "codebook")
_SUGGESTIONS = 3
_CONTEXT_CHARACTERS = 500
_MENU_CHARACTERS = 255  # Excel's limit


def item_cells(item: Item) -> dict[str, str]:
    place = [turn.row for turn in item.conversation].index(item.row)
    given = (f"{a.annotator or 'the data'}: {a.act or SKIP}" for a in item.answers)
    return {
        ID: item.id,
        "dialogue": item.dialogue,
        "before": _context(item.conversation[:place][-BEFORE:]),
        "speaker": item.speaker,
        "text": item.text,
        "act": "",
        "current_act": item.act or "",
        "answers": "; ".join(given),
        "reason": item.reason,
        "after": _context(item.conversation[place + 1 :][:AFTER]),
        "suggestions": ", ".join(item.acts[: 1 if item.reason else _SUGGESTIONS] * item.ranked),
    }


def _context(turns: Iterable[Turn]) -> str:
    def spoken(turn: Turn) -> str:
        text = " ".join(turn.text.split())
        if len(text) > _CONTEXT_CHARACTERS:
            text = f"{text[: _CONTEXT_CHARACTERS // 2]} … {text[-_CONTEXT_CHARACTERS // 2 :]}"
        return f"{turn.speaker}: {text}" if turn.speaker else text

    return " / ".join(map(spoken, turns))


def codebook_cells(acts: Iterable[Act], rows: int) -> list[str]:
    """One described act a row, from the top. The last row takes any that are left over."""
    cells = [f"{act.name}: {act.explanation}" for act in acts if act.explanation]
    if not cells or not rows:
        return []
    return [*cells[: rows - 1], " | ".join(cells[rows - 1 :]), *[""] * rows][:rows]


def format_workbook(path: Path, acts: Sequence[str]) -> None:
    """Make a workbook fit to read, with a menu of the acts if their names allow one."""

    book = load_workbook(path)
    sheet = book.worksheets[0]
    wrapped, bold = Alignment(wrap_text=True, vertical="top"), Font(name="Calibri", bold=True)
    choices = ",".join(acts)
    has_menu = len(choices) <= _MENU_CHARACTERS and all(re.fullmatch(r"\w[\w -]*", a) for a in acts)
    for cells in sheet.iter_cols():
        name = cells[0].value
        sheet.column_dimensions[cells[0].column_letter].width = WIDTHS[name]
        for cell in cells:
            cell.alignment = wrapped
            if name == "text" or cell.row == 1:
                cell.font = bold
        if name == "act" and acts and has_menu and len(cells) > 1:
            menu = DataValidation("list", f'"{choices}"', allow_blank=True, showErrorMessage=False)
            menu.add(f"{cells[1].coordinate}:{cells[-1].coordinate}")
            sheet.add_data_validation(menu)
    book.save(path)
