"""Word documents: a table with a header, or the lines of a transcript."""

from collections.abc import Iterator
from typing import Any

lazy import docx

from activedac.readers.cells import frame_of
from activedac.readers.columns import HEADER_SEARCH_ROWS
from activedac.readers.formats import transcript
from activedac.readers.formats.office import opening_archive
from activedac.readers.formats.source import Source, Table
from activedac.readers.limits import check_shape

_WORD = "{http://schemas.openxmlformats.org/wordprocessingml/2006/main}"
_CHARACTERS = {f"{_WORD}{tag}": text for tag, text in [("tab", "\t"), ("br", "\n"), ("cr", "\n")]}
_CHARACTERS[f"{_WORD}noBreakHyphen"] = "-"


def read(source: Source) -> Table:

    with opening_archive(source.path, "DOCX document"), source.path.open("rb") as file:
        body = docx.Document(file).element.body
    rows = [_cells(row) for row in body.iter(f"{_WORD}tr")]
    header = source.finder.header_row(rows[: HEADER_SEARCH_ROWS + 1])
    if header is not None and source.finder.score(rows[header]) > 1:
        return Table(frame_of(rows[header], rows[header + 1 :], source.path))
    lines = [line for block in _blocks(body) for line in block.split("\n")]
    check_shape(source.path, len(lines))
    return transcript.read_lines(lines, source)


def _blocks(parent: Any) -> Iterator[str]:
    """The text of each paragraph. A table's row is one line, with tabs between its cells."""
    for element in parent:
        if element.tag == f"{_WORD}p":
            yield _text(element)
        elif element.tag == f"{_WORD}tr":
            yield "\t".join(_cells(element))
        else:
            yield from _blocks(element)


def _cells(row: Any) -> list[str]:
    return ["\n".join(_blocks(cell)).strip() for cell in row.iterchildren(f"{_WORD}tc")]


def _text(paragraph: Any) -> str:
    """The text with its tracked changes accepted, which python-docx's own `text` leaves out."""
    runs = (run for run in paragraph.iter(f"{_WORD}r") if run.getparent().tag != f"{_WORD}moveFrom")
    return "".join(
        (part.text or "") if part.tag == f"{_WORD}t" else _CHARACTERS.get(part.tag, "")
        for run in runs
        for part in run
    )
