"""Excel workbooks."""

import re
import warnings
import zipfile
import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import ExitStack, closing
from itertools import chain, islice
from pathlib import Path
from typing import Any

import pandas as pd

from activedac.errors import UserError
from activedac.readers.cells import cell_text, frame_of
from activedac.readers.columns import HEADER_SEARCH_ROWS, ColumnFinder
from activedac.readers.limits import check_archive, check_shape
from activedac.wording import listed

MAX_SHEET_ROWS = 1_048_576
MAX_SHEET_COLUMNS = 16_384
MAX_CELL_CHARACTERS = 32_767
# The format spells a character that XML can't hold as _x001B_, and so must escape that spelling.
_UNWRITABLE = re.compile(r"[\x00-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4})")
_SPELLED = re.compile(r"_x((?![Dd][89A-Fa-f])[0-9A-Fa-f]{4})_")
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    LookupError,
    SyntaxError,
    ValueError,
    TypeError,
)


def read_workbook(path: Path, finder: ColumnFinder, sheet: str | None) -> pd.DataFrame:
    try:
        with zipfile.ZipFile(path) as archive:
            check_archive(path, archive)
        with ExitStack() as stack, warnings.catch_warnings():
            warnings.filterwarnings("ignore", module="openpyxl")
            return _read(_Workbook(path, stack), finder, sheet)
    except UserError:
        raise
    except _DAMAGE as error:
        raise UserError(
            f"{path} is damaged, has a password or is no XLSX workbook. "
            "Save it again as XLSX or CSV."
        ) from error


def _read(book: "_Workbook", finder: ColumnFinder, sheet: str | None) -> pd.DataFrame:
    titles = book.titles(sheet)
    seen, tables = [], {}
    for title in titles:
        rows = book.rows(title)
        first = list(islice(rows, HEADER_SEARCH_ROWS + 1))
        seen += first[:5]
        if (index := finder.header_row(first)) is not None:
            score = (len(first) > index + 1, finder.score(first[index]))
            tables[title] = score, first[index], chain(first[index + 1 :], rows)
    if not tables:
        raise finder.not_found(seen, book.path)
    top = max(score for score, _, _ in tables.values())
    best = [title for title, (score, _, _) in tables.items() if score == top]
    if len(best) > 1 and finder.required:
        option = ", or choose with `sheet`" if "text" in finder.required else ""
        raise UserError(
            f"{book.path} has data on several sheets: {listed(best)}. Keep it on one{option}."
        )
    _, header, below = tables[best[0]]
    frame = frame_of(header, below, book.path)
    if len(titles) > 1:
        frame.attrs["note"] = f"sheet {best[0]!r}"
    return frame


class _Workbook:
    def __init__(self, path: Path, stack: ExitStack) -> None:
        self.path, self._stack = path, stack
        self._book = self._open(results=False)

    def _open(self, results: bool) -> Any:
        from openpyxl import load_workbook

        stream = self._stack.enter_context(self.path.open("rb"))
        book = load_workbook(stream, read_only=True, data_only=results, keep_links=False)
        for sheet in book.worksheets:
            sheet.reset_dimensions()  # Some programs store a wrong size.
        return self._stack.enter_context(closing(book))

    def titles(self, sheet: str | None) -> list[str]:
        sheets = self._book.worksheets
        if sheet is None:
            return [s.title for s in sheets if s.sheet_state == "visible"]
        chosen = [s.title for s in sheets if s.title.strip().lower() == sheet.strip().lower()]
        if not chosen:
            names = listed(s.title for s in sheets)
            raise UserError(f"{self.path} has no sheet {sheet!r}. Name one of: {names}.")
        return chosen

    def rows(self, title: str) -> Iterator[list[str]]:
        """The rows that aren't empty. A formula gives its stored result, or else its own text."""
        results, results_read, cells_read = None, 0, 0
        for number, row in enumerate(self._book[title].iter_rows(), 1):
            cells_read += len(row)
            check_shape(self.path, number, cells_read // number)
            values = [cell.value for cell in row]
            if any(cell.data_type == "f" for cell in row):
                results = results or self._open(results=True)[title].iter_rows()
                stored = next(islice(results, number - results_read - 1, None))
                results_read = number
                values = [_shown(*pair) for pair in zip(values, stored, strict=True)]
            texts = ["" if value is None else _unspelled(cell_text(value)) for value in values]
            if any(map(str.strip, texts)):
                yield texts


def _shown(formula: Any, stored: Any) -> Any:
    # Typing `- yes` makes a formula whose result is an error; some programs store no result.
    no_result = stored.data_type == "e" or (stored.value is None and stored.data_type == "n")
    return formula if no_result and isinstance(formula, str) else stored.value


def _unspelled(text: str) -> str:
    return _SPELLED.sub(lambda code: chr(int(code[1], 16)), text) if "_x" in text else text


def write_workbook(header: Sequence[str], columns: Sequence[Sequence[Any]], path: Path) -> None:
    from openpyxl import Workbook
    from openpyxl.cell import WriteOnlyCell

    if len(header) > MAX_SHEET_COLUMNS or any(len(c) >= MAX_SHEET_ROWS for c in columns):
        raise UserError("The table has more rows or columns than a worksheet. Write a .csv file.")
    names, *spelled = (_spelled(column) for column in (header, *columns))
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

    for row in chain([names], zip(*spelled, strict=True)):
        sheet.append([cell(value) for value in row])
    book.save(path)


def _spelled(column: Iterable[Any]) -> list[Any]:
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
