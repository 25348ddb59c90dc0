"""Writing a table as an Excel workbook."""

import io
import re
import tempfile
from collections.abc import Iterable, Sequence
from contextlib import suppress
from itertools import chain
from pathlib import Path
from typing import Any

lazy from lxml.etree import SerialisationError
lazy from openpyxl import Workbook
lazy from openpyxl.cell import WriteOnlyCell

from activedac.errors import UserError

MAX_SHEET_ROWS = 1_048_576
MAX_SHEET_COLUMNS = 16_384
MAX_CELL_CHARACTERS = 32_767
# The format escapes a character that XML can't hold as _x001B_, and so must escape that form too.
_UNWRITABLE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")


def write_workbook(header: Sequence[str], columns: Sequence[Sequence[Any]], path: Path) -> None:
    if len(header) > MAX_SHEET_COLUMNS or any(len(c) >= MAX_SHEET_ROWS for c in columns):
        raise UserError("The table has more rows or columns than a worksheet. Write a .csv file.")
    names, *escaped = (_escaped(column) for column in (header, *columns))
    book = Workbook(write_only=True)
    sheet = book.create_sheet("utterances")
    sheet.freeze_panes = "A2"

    def cell(value: Any) -> Any:
        if not isinstance(value, str):
            return value
        text = WriteOnlyCell(sheet, value or None)
        text.data_type = "s" if value else "n"
        text.number_format = "@"  # What is typed here later, such as `+` or `007`, stays text.
        return text

    packed = io.BytesIO()
    try:
        for row in chain([names], zip(*escaped, strict=True)):
            sheet.append([cell(value) for value in row])
        sheet.close()
        book.save(packed)
    except (OSError, SerialisationError) as error:
        with suppress(Exception):  # Left open, the sheet prints a traceback at exit.
            sheet.close()
        raise UserError(
            f"There is no space for the workbook's rows in the temporary folder "
            f"{tempfile.gettempdir()}. Free some space on that disk, or write a .csv file."
        ) from error
    path.write_bytes(packed.getbuffer())


def _escaped(column: Iterable[Any]) -> list[Any]:
    values = [
        _UNWRITABLE.sub(lambda found: f"_x{ord(found[0]):04X}_", v) if isinstance(v, str) else v
        for v in column
    ]
    if any(isinstance(value, str) and len(value) > MAX_CELL_CHARACTERS for value in values):
        raise UserError(
            f"A text is longer than a worksheet's {MAX_CELL_CHARACTERS:,} characters. "
            "Write a .csv file."
        )
    return values
