"""CSV and TSV, parsed by the standard."""

import csv
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from itertools import islice

from activedac.errors import UserError
from activedac.readers.cells import frame_of, unescape_formula
from activedac.readers.columns import HEADER_SEARCH_ROWS
from activedac.readers.formats.source import Source, Table
from activedac.readers.limits import MAX_BYTES

_SEPARATORS = "\t,;|"
_HAS_CONTENT = re.compile(r"[^\s,;|\"]")
_HEADER_SEARCH_LINES = 2000


@dataclass(frozen=True)
class _Row:
    """One of the first rows, as one of the separators divides it."""

    cells: list[str]
    separator: str
    first_line: int
    last_line: int


def recognises(source: Source) -> bool:
    """Whether it is a table. In a `.txt` file, `Transcript` alone is more likely a title."""
    header = _find_header(source)
    if header is None:
        return any(_is_regular(_first_rows(source, mark)) for mark in ",;")
    is_first = header.first_line == 1
    return (
        source.path.suffix.lower() in (".csv", ".tsv", ".tab")
        or source.finder.score(header.cells) >= 2
        or "text" in source.finder.named
        or source.finder.remembered.get("text") in header.cells
        or (is_first and header.cells[0].strip().lower() in ("text", "utterance"))
        or (is_first and header.separator == "\t" and len(header.cells) > 1)
    )


def read(source: Source) -> Table:
    header = _find_header(source)
    if header is None:
        seen = [row.cells for mark in _SEPARATORS for row in _first_rows(source, mark)[:5]]
        raise source.finder.not_found(seen, source.path)
    above = islice(source.lines(), header.first_line - 1)
    source.account.skip(list(filter(_HAS_CONTENT.search, above)), "row", "above the header")
    names = [unescape_formula(name) for name in header.cells]
    try:
        return Table(frame_of(names, _rows(source, header), source.path))
    except _BadQuotes:
        if not _is_unquoted(source, header):
            raise
    return Table(frame_of(names, _rows(source, header, quoted=False), source.path))


def _first_rows(source: Source, separator: str) -> list[_Row]:
    csv.field_size_limit(MAX_BYTES)
    reader = csv.reader(islice(source.lines(), _HEADER_SEARCH_LINES), delimiter=separator)
    rows, line = [], 1
    for cells in reader:
        if any(map(_HAS_CONTENT.search, cells)):
            rows.append(_Row(cells, separator, line, reader.line_num))
        if len(rows) > HEADER_SEARCH_ROWS:
            break
        line = reader.line_num + 1
    return rows


def _is_regular(rows: list[_Row]) -> bool:
    """Whether all rows have the same three or more cells, with no space after the separator."""
    widths = {len(row.cells) for row in rows}
    is_spaced = any(cell[:1] == " " for row in rows for cell in row.cells)
    # Times and amounts hold commas too, as in `00:01,500` and `1,000`.
    has_words = all(sum(any(map(str.isalpha, c)) for c in row.cells) > 1 for row in rows)
    return len(rows) > 2 and len(widths) == 1 and min(widths) > 2 and has_words and not is_spaced


def _find_header(source: Source) -> _Row | None:
    """The header, under the separator that makes most sense of it."""
    found = []
    for separator in _SEPARATORS:
        rows = _first_rows(source, separator)
        if (index := source.finder.header_row([row.cells for row in rows])) is not None:
            found.append(rows[index])
    header = max(
        found,
        key=lambda row: (source.finder.score(row.cells), -row.first_line, len(row.cells)),
        default=None,
    )
    return replace(header, separator=",") if header and not header.cells[1:] else header


class _BadQuotes(UserError):
    """The file is not valid CSV, because a quote is never closed or text follows it."""


def _rows(source: Source, header: _Row, quoted: bool = True) -> Iterator[list[str]]:
    width = len(header.cells)
    reader = csv.reader(
        islice(source.lines(), header.last_line, None),
        delimiter=header.separator,
        strict=True,
        quoting=csv.QUOTE_MINIMAL if quoted else csv.QUOTE_NONE,
        skipinitialspace=width > 1 and all(name[:1] == " " for name in header.cells[1:]),
    )
    has_apostrophes = "'" in source.text
    line = header.last_line + 1
    try:
        for row in reader:
            if width == 1:  # With one column, a comma can only be part of the text.
                row = [",".join(row)]
            elif len(row) > width and _is_shifted(row, width):
                raise UserError(
                    f"{source.path}, line {line}, has {len(row)} cells but the header has {width}."
                    f"\nPut double quotes around any text that holds {header.separator!r}, or name "
                    "the column."
                )
            if has_apostrophes:
                row = [unescape_formula(cell) if cell[:1] == "'" else cell for cell in row]
            yield row[:width]
            line = header.last_line + reader.line_num + 1
    except csv.Error as error:
        raise _BadQuotes(
            f"{source.path}, line {line}, has a quote that does not enclose a whole cell.\n"
            'Put the text in double quotes, and write each quote inside it as "".'
        ) from error


def _is_shifted(row: list[str], width: int) -> bool:
    """Whether a long row has more than spare separators: `yes, please,` is a text and no act."""
    return any(map(str.strip, row[width:])) or any(re.match(r" \S", cell) for cell in row[1:])


def _is_unquoted(source: Source, header: _Row) -> bool:
    """Whether the file has a row on each line and no cell in quotes, so that quotes are text."""
    for line in islice(source.lines(), header.last_line, None):
        cells = line.rstrip("\r\n").split(header.separator)
        if line.strip() and len(cells) != len(header.cells):
            return False
        if header.separator != "\t" and any(re.fullmatch('".*"', cell) for cell in cells):
            return False
    return True
