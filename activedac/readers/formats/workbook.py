"""Excel workbooks, read as the user sees them."""

import re
import warnings
import zipfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, closing
from itertools import chain, islice
from pathlib import Path
from typing import Any

lazy import openpyxl
lazy from defusedxml import ElementTree
lazy from openpyxl.utils import range_boundaries

from activedac.errors import UserError
from activedac.readers.cells import frame_of
from activedac.readers.columns import HEADER_SEARCH_ROWS
from activedac.readers.formats.number_formats import shown
from activedac.readers.formats.office import opening_archive
from activedac.readers.formats.source import Source, Table
from activedac.readers.limits import check_shape
from activedac.wording import listed

# The format writes a control character, which XML can't hold, as _x001B_, and that `_` as _x005F_.
_ESCAPED = re.compile(r"_x(00[01][0-9A-F]|005F|FFF[EF])_", re.IGNORECASE)
_MERGED_RANGE = re.compile(rb"""mergeCell ref=["']([A-Z]+\d+:[A-Z]+\d+)""")
_LINK = "{http://schemas.openxmlformats.org/officeDocument/2006/relationships}id"


def read(source: Source) -> Table:
    archive = opening_archive(source.path, "XLSX workbook")
    with archive, ExitStack() as stack, warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="openpyxl")
        return _best_sheet(_Workbook(source.path, stack), source)


def _best_sheet(book: _Workbook, source: Source) -> Table:
    """The sheet whose header fills the most roles."""
    finder = source.finder
    titles = book.titles(source.options.sheet)
    seen, tables = [], {}
    for title in titles:
        rows = book.rows(title)
        first = list(islice(rows, HEADER_SEARCH_ROWS + 1))
        seen += first[:5]
        if (index := finder.header_row(first)) is not None:
            is_remembered = title.lower() == str(source.options.recipe.get("sheet")).lower()
            score = (len(first) > index + 1, is_remembered, finder.score(first[index]))
            tables[title] = score, first[: index + 1], chain(first[index + 1 :], rows)
    if not tables:
        raise finder.not_found(seen, book.path)
    top = max(score for score, _, _ in tables.values())
    best = [title for title, (score, _, _) in tables.items() if score == top]
    if len(best) > 1 and finder.required:
        option = ", or choose with `sheet`" if finder.wants_text else ""
        raise UserError(
            f"{book.path} has data on several sheets: {listed(best)}. Keep it on one{option}."
        )
    _, (*above, header), below = tables[best[0]]
    source.account.skip(list(map(" ".join, above)), "row", "above the header")
    if others := [title for title in book.all_titles if title != best[0]]:
        source.account.remarks.append(f"sheet {best[0]!r}, not {listed(others)}")
    return Table(frame_of(header, below, book.path))


class _Workbook:
    def __init__(self, path: Path, stack: ExitStack) -> None:
        self.path, self._stack = path, stack
        self._book = self._open(results=False)
        self.all_titles = self._book.sheetnames

    def _open(self, results: bool) -> Any:
        stream = self._stack.enter_context(self.path.open("rb"))
        book = openpyxl.load_workbook(stream, read_only=True, data_only=results, keep_links=False)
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
        merged_from = self._merged_cells(title)
        merged: dict[int, tuple[int, str]] = {}  # by column: the last row, and the text
        for number, row in enumerate(self._book[title].iter_rows(), 1):
            cells_read += len(row)
            check_shape(self.path, number, cells_read // number)
            values = [cell.value for cell in row]
            if any(cell.data_type == "f" for cell in row):
                results = results or self._open(results=True)[title].iter_rows()
                stored = next(islice(results, number - results_read - 1, None))
                results_read = number
                values = [_result(*pair) for pair in zip(values, stored, strict=True)]
            texts = [_text(value, cell) for value, cell in zip(values, row, strict=True)]
            if not any(map(str.strip, texts)):
                continue
            for column, last in merged_from.get(number, ()):
                merged[column] = last, "".join(texts[column : column + 1])
            merged = {column: cell for column, cell in merged.items() if cell[0] >= number}
            for column, (_, text) in merged.items():
                texts += [""] * (column + 1 - len(texts))
                texts[column] = texts[column] or text
            yield texts

    def _merged_cells(self, title: str) -> dict[int, list[tuple[int, int]]]:
        """The column and last row of each merged cell, by its first row.

        openpyxl gives these only if it holds the whole workbook in memory.
        """
        with zipfile.ZipFile(self.path) as archive:
            sheets = ElementTree.fromstring(archive.read("xl/workbook.xml")).iterfind("*/{*}sheet")
            link = next(sheet.get(_LINK) for sheet in sheets if sheet.get("name") == title)
            links = ElementTree.fromstring(archive.read("xl/_rels/workbook.xml.rels"))
            part = next(one.attrib["Target"] for one in links if one.get("Id") == link)
            content = archive.read(part[1:] if part.startswith("/") else f"xl/{part}")
        cells = defaultdict(list)
        for cell_range in _MERGED_RANGE.findall(content):
            column, first, _, last = range_boundaries(cell_range.decode())
            cells[first].append((column - 1, last))
        return cells


def _result(formula: Any, stored: Any) -> Any:
    # Typing `- yes` makes a formula whose result is an error; some programs store no result.
    no_result = stored.data_type == "e" or (stored.value is None and stored.data_type == "n")
    return formula if no_result and isinstance(formula, str) else stored.value


def _text(value: Any, cell: Any) -> str:
    if not isinstance(value, str):
        return "" if value is None else shown(value, cell.number_format)
    return _ESCAPED.sub(lambda code: chr(int(code[1], 16)), value) if "_x" in value else value
