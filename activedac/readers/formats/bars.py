"""Lines of `speaker|text|act` with no header, in which many corpora are published."""

from collections import Counter
from itertools import islice

from activedac.errors import UserError
from activedac.readers.cells import frame_of
from activedac.readers.columns import MissingColumn
from activedac.readers.formats.source import Source, Table
from activedac.readers.formats.speakers import is_name
from activedac.wording import counted

_SAMPLE_LINES = 100
_FEW_SPEAKERS = 3


def recognises(source: Source) -> bool:
    """Whether most lines have bars, or all have such fields between tabs."""
    rows = _sample(source, "|")
    # In `Jo Lee | Acme: hello`, the bar is part of a name.
    barred = [row for row in rows if row[2:] or (row[1:] and ": " not in "|".join(row))]
    if len(barred) > len(rows) / 2:
        return True
    rows = _sample(source, "\t")
    return all(len(row) > 2 for row in rows) and _fits(rows)


def read(source: Source) -> Table:
    """Fields after the third, such as finer tag sets, are `column_4` and so on."""
    separator = "|" if source.opening.count("|") >= source.opening.count("\t") else "\t"
    sample = _sample(source, separator)
    title = next((n for n, row in enumerate(sample) if any(row[1:2]) and row[0][:1] != "#"), 0)
    if not _fits(sample[title:]):
        raise MissingColumn(
            f"{source.path} has no header, and its lines are not speaker|text|act. "
            "Add a first line that names the columns."
        )
    width = Counter(map(len, sample)).most_common(1)[0][0]
    lines = ((n, line) for n, line in enumerate(source.lines(), 1) if line.strip())
    rows = []
    for number, line in islice(lines, title, None):
        rows.append(_cells(line, separator))
        if not 2 <= len(rows[-1]) <= width:
            raise UserError(
                f"{source.path}, line {number}, has {counted(len(rows[-1]), 'field')} where other "
                f"lines have {width}. Write it as speaker|text|act, with no bar in the text."
            )
    source.account.skip(
        ["|".join(row) for row in sample[:title]], "line", "above the first speaker"
    )
    frame = frame_of(["speaker", "text", "act"][:width], rows, source.path)
    return Table(frame, list(source.lines()), is_conversation=True)


def _fits(rows: list[list[str]]) -> bool:
    """Whether a few names come first, and the most words second."""
    rows = [row for row in rows if row[1:]]
    names = {row[0] for row in rows} - {""}
    words = Counter[int]()
    for row in rows:
        words.update({place: len(cell.split()) for place, cell in enumerate(row) if place})
    return (
        0 < len(names) <= max(_FEW_SPEAKERS, len(rows) - 1)  # Row numbers never recur.
        and all(is_name(name) and ":" not in name for name in names)
        and words[1] == max(words.values())
    )


def _cells(line: str, separator: str) -> list[str]:
    return [cell.strip() for cell in line.split(separator)]


def _sample(source: Source, separator: str) -> list[list[str]]:
    lines = islice(filter(str.strip, source.lines()), _SAMPLE_LINES)
    return [_cells(line, separator) for line in lines]
