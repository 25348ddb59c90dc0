"""CSV and TSV as people save and type them."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice
from typing import Any

import pandas as pd

from activedac.errors import UserError
from activedac.readers.cells import frame_of, unescape_formula
from activedac.readers.columns import HEADER_SEARCH_ROWS, ColumnFinder
from activedac.readers.limits import MAX_BYTES

_SEPARATORS = "\t,;|"
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_HAS_CONTENT = re.compile(r"[^\s,;|\"]")


def split_lines(text: str) -> list[str]:
    """Lines with their ends. `str.splitlines` would also break at characters within a text."""
    return _LINE.findall(text)


def _split(line: str, separator: str) -> list[str]:
    """One line's cells. A quote that doesn't enclose a whole cell is part of the text."""
    line = line.rstrip("\r\n")
    if '"' not in line:
        return line.split(separator)
    mark = re.escape(separator)
    cells = re.findall(rf'(?: *"((?:[^"]|"")*+)" *|([^{mark}]*)){mark}', line + separator)
    return [quoted.replace('""', '"') or plain for quoted, plain in cells]


@dataclass(frozen=True)
class Header:
    line: int
    separator: str
    names: list[str]


def _first_rows(lines: list[str], separator: str) -> dict[int, list[str]]:
    filled = (number for number, line in enumerate(lines) if _HAS_CONTENT.search(line))
    return {n: _split(lines[n], separator) for n in islice(filled, HEADER_SEARCH_ROWS + 1)}


def find_header(lines: list[str], finder: ColumnFinder) -> Header | None:
    """The header under the separator that makes most sense of it."""
    found = []
    for separator in _SEPARATORS:
        rows = _first_rows(lines, separator)
        if (index := finder.header_row(list(rows.values()))) is not None:
            line = list(rows)[index]
            found.append(Header(line, separator, rows[line]))
    if not found:
        return None
    # A lone name above texts that hold commas is still the header.
    return max(found, key=lambda h: (finder.score(h.names), -h.line, len(h.names)))


def read_delimited(lines: list[str], finder: ColumnFinder, source: object) -> pd.DataFrame:
    header = find_header(lines, finder)
    if header is None:
        rows = [row for s in _SEPARATORS for row in islice(_first_rows(lines, s).values(), 5)]
        raise finder.not_found(rows, source)
    csv.field_size_limit(MAX_BYTES)
    records = _Records(lines, header, source)
    names = [unescape_formula(name) for name in records.names]
    return frame_of(names, records, source)


class _Records:
    """The rows below the header. Well-formed ones are read by the standard, the rest by line."""

    def __init__(self, lines: list[str], header: Header, source: object) -> None:
        self.lines, self.source = lines, source
        self.names, self.start = header.names, header.line + 1
        self.separator = header.separator if len(header.names) > 1 else ","
        self.header_line = lines[header.line]
        self.padded = len(self.names) > 1 and all(name[:1] == " " for name in self.names[1:])
        if self.header_line.count('"') % 2:
            self._read_wrapped_header(header.line)

    def _reader(self, start: int) -> Any:
        lines = map(self.lines.__getitem__, range(start, len(self.lines)))
        return csv.reader(
            lines, delimiter=self.separator, strict=True, skipinitialspace=self.padded
        )

    def _read_wrapped_header(self, line: int) -> None:
        reader = self._reader(line)
        try:
            self.names, self.start = next(reader), line + reader.line_num
        except csv.Error:
            return

    def __iter__(self) -> Iterator[list[str]]:
        escaped = any("'" in line for line in self.lines)
        for row in self._rows():
            yield [unescape_formula(c) if c[:1] == "'" else c for c in row] if escaped else row

    def _rows(self) -> Iterator[list[str]]:
        at, width = self.start, len(self.names)
        while at < len(self.lines):
            start, reader = at, self._reader(at)
            try:
                for row in reader:
                    end = start + reader.line_num
                    if end - at > 1 and self._swallowed_rows(row, at, end):
                        break
                    yield row if len(row) <= width else self._fitted(row, at, end)
                    at = end
                else:
                    return
            except csv.Error:
                pass
            # The line that ended the attempt may itself start a well-formed row.
            resume = max(at + 1, start + reader.line_num - 1)
            for line in range(at, resume):
                yield self._fitted(_split(self.lines[line], self.separator), line, line + 1)
            at = resume

    def _swallowed_rows(self, row: list[str], start: int, end: int) -> bool:
        """Whether two stray quotes have made one cell of what are several rows."""
        gaps = len(self.names) - 1
        # Programs that quote the header quote every cell rightly. Excel ends rows with CR LF, and
        # lines within a cell with LF.
        in_excel_cell = self.header_line.endswith("\r\n") and "\r" not in self.lines[start]
        if not gaps or self.header_line.startswith('"') or in_excel_cell:
            return False
        # A comma or semicolon in a sentence has a space after it, or digits around it.
        mark = re.escape(self.separator)
        in_prose = self.separator in ",;" and not self.padded
        between_cells = re.compile(rf"{mark}(?! )" if in_prose else mark)
        telling = re.compile(rf"(?<!\d){mark}(?=\S)|{mark}(?=[^\s\d])" if in_prose else mark)
        lines = [line for line in self.lines[start:end] if line.strip()]
        like_rows = sum(len(between_cells.findall(line)) >= gaps for line in lines)
        enclosed = sum(len(telling.findall(c)) for c in row if "\n" in c or "\r" in c)
        if len(row) > len(self.names):
            return like_rows > 1
        return like_rows > len(lines) / 2 and enclosed >= max(1, like_rows - 1)

    def _fitted(self, row: list[str], start: int, end: int) -> list[str]:
        """A row with too many cells, because a text holds the separator and has no quotes."""
        width = len(self.names)
        if len(row) <= width:
            return row
        if width == 1:
            if self.lines[start].startswith('"') and not any(row[1:]):
                return row[:1]
            return ["".join(self.lines[start:end]).rstrip("\r\n")]
        if self.separator in ",;" and not self.padded:
            opens = [i for i, cell in enumerate(row) if not (i and re.match(r" +\S", cell))]
            if len(opens) == width:
                spans = zip(opens, [*opens[1:], len(row)], strict=True)
                return [self.separator.join(row[first:last]) for first, last in spans]
        if not any(map(str.strip, row[width:])):
            return row[:width]
        raise UserError(
            f"{self.source}, line {start + 1}, has {len(row)} cells but the header has {width}.\n"
            f"Put double quotes around any text that holds {self.separator!r}, or name the column."
        )
