"""Excel workbooks, read as the user sees them."""

import re
import warnings
from collections.abc import Iterator
from contextlib import ExitStack, closing
from itertools import chain, islice
from pathlib import Path
from typing import Any

lazy from openpyxl.cell.text import Text
lazy from openpyxl.reader.excel import ExcelReader
lazy from openpyxl.xml.constants import SHARED_STRINGS, SHEET_MAIN_NS
lazy from openpyxl.xml.functions import iterparse

from activedac.errors import UserError
from activedac.readers.cells import frame_of
from activedac.readers.columns import HEADER_SEARCH_ROWS
from activedac.readers.formats.number_formats import shown
from activedac.readers.formats.office import opening_archive
from activedac.readers.formats.source import Source, Table
from activedac.readers.limits import check_shape
from activedac.wording import listed

# The format escapes a character that XML can't hold as _x001B_.
_ESCAPED = re.compile(r"_x((?![Dd][89A-Fa-f])[0-9A-Fa-f]{4})_")


def read(source: Source) -> Table:
    archive = opening_archive(source.path, "XLSX workbook")
    with archive, ExitStack() as stack, warnings.catch_warnings():
        warnings.filterwarnings("ignore", module="openpyxl")
        return _best_sheet(_Workbook(source.path, stack), source)


def _best_sheet(book: _Workbook, source: Source) -> Table:
    """The sheet whose header fills the most roles."""
    finder = source.finder
    titles = book.titles(source.sheet)
    seen, tables = [], {}
    for title in titles:
        rows = book.rows(title)
        first = list(islice(rows, HEADER_SEARCH_ROWS + 1))
        seen += first[:5]
        if (index := finder.header_row(first)) is not None:
            is_remembered = title.lower() == str(source.remembered_sheet).lower()
            score = (len(first) > index + 1, is_remembered, finder.score(first[index]))
            tables[title] = score, first[index], chain(first[index + 1 :], rows)
    if not tables:
        raise finder.not_found(seen, book.path)
    top = max(score for score, _, _ in tables.values())
    best = [title for title, (score, _, _) in tables.items() if score == top]
    if len(best) > 1 and finder.required:
        option = ", or choose with `sheet`" if finder.wants_text else ""
        raise UserError(
            f"{book.path} has data on several sheets: {listed(best)}. Keep it on one{option}."
        )
    _, header, below = tables[best[0]]
    if len(titles) > 1:
        source.remarks.append(f"sheet {best[0]!r}")
    return Table(frame_of(header, below, book.path))


class _Workbook:
    def __init__(self, path: Path, stack: ExitStack) -> None:
        self.path, self._stack = path, stack
        self._book = self._open(results=False)

    def _open(self, results: bool) -> Any:

        class Reader(ExcelReader):
            def read_strings(self) -> None:
                """openpyxl's own undoes one kind of escape, after which we can't undo the rest."""
                if (part := self.package.find(SHARED_STRINGS)) is None:
                    return
                with self.archive.open(part.PartName[1:]) as file:
                    for _, node in iterparse(file):
                        if node.tag == f"{{{SHEET_MAIN_NS}}}si":
                            self.shared_strings.append(Text.from_tree(node).content)
                            node.clear()

        stream = self._stack.enter_context(self.path.open("rb"))
        reader = Reader(stream, read_only=True, data_only=results, keep_links=False)
        reader.read()
        book = reader.wb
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
                values = [_result(*pair) for pair in zip(values, stored, strict=True)]
            texts = [_text(value, cell) for value, cell in zip(values, row, strict=True)]
            if any(map(str.strip, texts)):
                yield texts


def _result(formula: Any, stored: Any) -> Any:
    # Typing `- yes` makes a formula whose result is an error; some programs store no result.
    no_result = stored.data_type == "e" or (stored.value is None and stored.data_type == "n")
    return formula if no_result and isinstance(formula, str) else stored.value


def _text(value: Any, cell: Any) -> str:
    if not isinstance(value, str):
        return "" if value is None else shown(value, cell.number_format)
    return _ESCAPED.sub(lambda code: chr(int(code[1], 16)), value) if "_x" in value else value
