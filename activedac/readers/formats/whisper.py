"""Whisper's and WhisperX's TSV: milliseconds, and text that is never quoted.

Their JSON, subtitles and text need no reader of their own.
"""

import re
from statistics import median

from activedac.readers.formats.source import Source, Table, Turn, conversation

_HEADER = re.compile(r"start\tend\ttext[\r\n]")
_ROW = re.compile(r"(\d{1,12})\t(\d{1,12})\t([^\t]*)")
# A table with shorter segments than this counts in seconds, so it is not Whisper's.
_SHORTEST_MILLISECONDS = 100


def recognises(source: Source) -> bool:
    if not _HEADER.match(source.opening):
        return False
    rows = _rows(source)
    lengths = [int(row[2]) - int(row[1]) for row in rows if row]
    return len(lengths) == len(rows) > 0 and median(lengths) >= _SHORTEST_MILLISECONDS


def read(source: Source) -> Table:
    rows = filter(None, _rows(source))
    turns = [Turn("", row[3].strip(), int(row[1]) / 1000, int(row[2]) / 1000) for row in rows]
    return conversation(turns, list(source.lines())[1:])


def _rows(source: Source) -> list[re.Match[str] | None]:
    return [_ROW.fullmatch(line) for line in source.lines() if line.strip()][1:]
