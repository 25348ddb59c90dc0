"""The columns of a sheet, and what an item puts in them."""

import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path

lazy from openpyxl import load_workbook
lazy from openpyxl.styles import Alignment, Font
lazy from openpyxl.worksheet.datavalidation import DataValidation

from activedac.project.ids import ID, PROJECT
from activedac.project.records import PENDING, Act, Item, Question, StoredDimension, Turn
from activedac.scheme import NONE

SKIP = "skip"
BEFORE, AFTER = 3, 1
# A dimension's columns: their names with one dimension, and how they begin with several.
ACT, CURRENT, SUGGESTIONS = "act", "current_act", "suggestions"
PREDICTED, CONFIDENCE, PREDICTED_BY = "predicted_act", "confidence", "predicted_by"
_PREFIXES = {
    ACT: "",
    CURRENT: "current_",
    SUGGESTIONS: "suggestions_",
    PREDICTED: "predicted_",
    CONFIDENCE: "confidence_",
    PREDICTED_BY: "predicted_by_",
}
# Every kind of column that a sheet can have, in order, with its width in a workbook.
_WIDTHS = {
    ID: 13,
    "dialogue": 12,
    "before": 50,
    "speaker": 12,
    "text": 45,
    ACT: 20,
    CURRENT: 20,
    "answers": 35,
    "reason": 11,
    "after": 30,
    SUGGESTIONS: 28,
    PROJECT: 11,
    "annotator": 12,
    "codebook": 70,
}
REVIEW_KINDS = (CURRENT, "answers", "reason")
# These can differ each time that a row is written.
HINT_KINDS = (*REVIEW_KINDS, "before", "after", SUGGESTIONS, "annotator", "codebook")
_SUGGESTIONS = 3
_CONTEXT_CHARACTERS = 500
_MENU_CHARACTERS = 255  # Excel's limit


def named(kind: str, columns: Collection[str]) -> list[str]:
    """The columns of one kind that go with these columns of answers."""
    is_single = len(columns) == 1 or kind not in _PREFIXES
    return [kind] if is_single else [_PREFIXES[kind] + column for column in columns]


def kinds(columns: Collection[str]) -> dict[str, str]:
    """Every column that a sheet with these columns of answers can have, with its kind."""
    return {name: kind for kind in _WIDTHS for name in named(kind, columns)}


def item_cells(item: Item, columns: Mapping[str, StoredDimension]) -> dict[str, str]:
    place = [turn.row for turn in item.conversation].index(item.row)
    given = (
        f"{a.annotator or 'the data'}{f' ({a.dimension})' * (len(columns) > 1)}: {a.act or SKIP}"
        for a in item.answers
    )
    by_name = {question.dimension: question for question in item.questions}
    asked = [by_name.get(one.name, Question("")) for one in columns.values()]
    hints = [_suggestions(question, item) for question in asked]
    return {
        ID: item.id,
        "dialogue": item.dialogue,
        "before": _context(item.conversation[:place][-BEFORE:]),
        "speaker": item.speaker,
        "text": item.text,
        **dict.fromkeys(columns, ""),
        **dict(zip(named(CURRENT, columns), (one.act or "" for one in asked), strict=True)),
        "answers": "; ".join(given),
        "reason": item.reason,
        "after": _context(item.conversation[place + 1 :][:AFTER]),
        **dict(zip(named(SUGGESTIONS, columns), hints, strict=True)),
    }


def _suggestions(question: Question, item: Item) -> str:
    if question.act and item.status == PENDING:  # It is asked again, for another dimension.
        return f"(answered: {question.act})"
    if question.several or item.reason:
        return question.suggested or ""
    return ", ".join(question.acts[:_SUGGESTIONS] * question.ranked)


def _context(turns: Iterable[Turn]) -> str:
    def spoken(turn: Turn) -> str:
        text = " ".join(turn.text.split())
        if len(text) > _CONTEXT_CHARACTERS:
            text = f"{text[: _CONTEXT_CHARACTERS // 2]} … {text[-_CONTEXT_CHARACTERS // 2 :]}"
        return f"{turn.speaker}: {text}" if turn.speaker else text

    return " / ".join(map(spoken, turns))


def codebook_cells(acts: Collection[Act], rows: int) -> list[str]:
    """One described act a row, from the top. The last row takes any that are left over."""
    is_mixed = len({act.dimension for act in acts}) > 1
    cells = [
        f"{act.name}{f' ({act.dimension})' * is_mixed}: {act.explanation}"
        for act in acts
        if act.explanation
    ]
    if not cells or not rows:
        return []
    return [*cells[: rows - 1], " | ".join(cells[rows - 1 :]), *[""] * rows][:rows]


def format_workbook(
    path: Path, items: Sequence[Item], columns: Mapping[str, StoredDimension], acts: Collection[Act]
) -> None:
    """Make a workbook fit to read, with a menu of a dimension's acts in the rows that it is for."""
    book, kind_of = load_workbook(path), kinds(columns)
    sheet = book.worksheets[0]
    wrapped, bold = Alignment(wrap_text=True, vertical="top"), Font(name="Calibri", bold=True)
    for header, *cells in sheet.iter_cols():
        sheet.column_dimensions[header.column_letter].width = _WIDTHS[kind_of[header.value]]
        for cell in (header, *cells):
            cell.alignment = wrapped
            if header.value == "text" or cell is header:
                cell.font = bold
        if (one := columns.get(header.value)) and (menu := _menu(one, acts)):
            for cell, item in zip(cells, items, strict=True):
                if any(question.dimension == one.name for question in item.questions):
                    menu.add(cell.coordinate)
            if menu.cells:
                sheet.add_data_validation(menu)
    book.save(path)


def _menu(dimension: StoredDimension, acts: Iterable[Act]) -> DataValidation | None:
    """None if the acts' names allow no menu."""
    names = [act.name for act in acts if act.dimension == dimension.name]
    choices = ",".join([*names, *[NONE] * dimension.several])
    is_plain = names and all(re.fullmatch(r"\w[\w -]*", name) for name in names)
    if not is_plain or len(choices) > _MENU_CHARACTERS:
        return None
    return DataValidation("list", f'"{choices}"', allow_blank=True, showErrorMessage=False)
