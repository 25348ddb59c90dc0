"""Lines of `speaker|text|act` with no header, in which many corpora are published."""

from collections import Counter
from itertools import islice

from activedac.errors import UserError
from activedac.readers.cells import frame_of
from activedac.readers.formats.source import Source, Table
from activedac.readers.formats.speakers import is_name

_SAMPLE_LINES = 100


def recognises(source: Source) -> bool:
    """Whether nearly all of the first lines have a name, a bar and more."""
    rows = _sample(source)
    named = sum(len(row) > 1 and (not row[0] or is_name(row[0])) for row in rows)
    if not rows or named < 0.9 * len(rows) or not any(row[0] for row in rows):
        return False
    words = Counter[int]()
    for row in rows:
        words.update({place: len(cell.split()) for place, cell in enumerate(row)})
    return words[1] >= max(words[place] for place in words if place != 0)


def read(source: Source) -> Table:
    """Fields after the third, such as finer tag sets, are `column_4` and so on."""
    width = Counter(map(len, _sample(source))).most_common(1)[0][0]
    rows = [_cells(line) for line in source.lines()]
    for number, row in enumerate(rows, 1):
        if any(row) and not 2 <= len(row) <= width:
            raise UserError(
                f"{source.path}, line {number}, has {len(row) - 1} bars where other lines have "
                f"{width - 1}. Write it as speaker|text|act, with no bar in the text."
            )
    frame = frame_of(["speaker", "text", "act"][:width], rows, source.path)
    return Table(frame, is_conversation=True)


def _cells(line: str) -> list[str]:
    return [cell.strip() for cell in line.split("|")]


def _sample(source: Source) -> list[list[str]]:
    return [_cells(line) for line in islice(filter(str.strip, source.lines()), _SAMPLE_LINES)]
