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
# Word stores a text box twice: the second copy is for older programs.
_SECOND_COPY = "{http://schemas.openxmlformats.org/markup-compatibility/2006}Fallback"


def read(source: Source) -> Table:
    with opening_archive(source.path, "DOCX document"), source.path.open("rb") as file:
        body = docx.Document(file).element.body
    _take_out(body, _SECOND_COPY)
    boxes = [" ".join(_blocks(box)) for box in _take_out(body, f"{_WORD}txbxContent")]
    source.account.skip(boxes, "note", "in text boxes")
    marks = body.iter(*(f"{_WORD}{kind}Reference" for kind in ("comment", "footnote", "endnote")))
    source.account.skip(["" for _ in marks], "comment", "beside the text")
    rows = [row for table in body.iter(f"{_WORD}tbl") for row in _rows(table)]
    header = source.finder.header_row(rows[: HEADER_SEARCH_ROWS + 1])
    if header is not None and source.finder.score(rows[header]) > 1:
        _take_out(body, f"{_WORD}tbl")
        others = [*filter(str.strip, _blocks(body)), *map(" ".join, rows[:header])]
        source.account.skip(others, "line", "outside the table")
        return Table(frame_of(rows[header], rows[header + 1 :], source.path))
    lines = [line for block in _blocks(body) for line in block.split("\n")]
    check_shape(source.path, len(lines))
    return transcript.read_lines(lines, source)


def _take_out(body: Any, tag: str) -> list[Any]:
    elements = list(body.iter(tag))
    for element in elements:
        element.getparent().remove(element)
    return elements


def _blocks(parent: Any) -> Iterator[str]:
    """The text of each paragraph. A table's row is one line, with tabs between its cells."""
    for element in parent:
        if element.tag == f"{_WORD}p":
            yield _text(element)
        elif element.tag == f"{_WORD}tbl":
            yield from map("\t".join, _rows(element))
        else:
            yield from _blocks(element)


def _rows(table: Any) -> Iterator[list[str]]:
    """A cell that is merged with the one above it has that one's text."""
    above: dict[int, str] = {}
    for row in table.iter(f"{_WORD}tr"):
        if next(row.iterancestors(f"{_WORD}tbl")) is not table:
            continue  # A table within a cell is part of that cell's text.
        cells = []
        for place, cell in enumerate(row.iterchildren(f"{_WORD}tc")):
            is_merged = cell.find(f"{_WORD}tcPr/{_WORD}vMerge") is not None
            text = "\n".join(_blocks(cell)).strip()
            cells.append(text or (above.get(place, "") if is_merged else ""))
            above[place] = cells[-1] if is_merged else ""
        yield cells


def _text(paragraph: Any) -> str:
    """The text with its tracked changes accepted, which python-docx's own `text` leaves out."""
    runs = (run for run in paragraph.iter(f"{_WORD}r") if run.getparent().tag != f"{_WORD}moveFrom")
    return "".join(
        (part.text or "") if part.tag == f"{_WORD}t" else _CHARACTERS.get(part.tag, "")
        for run in runs
        for part in run
    )
