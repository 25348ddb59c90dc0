"""What a format's reader is given, and what it returns."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, Self

import pandas as pd

from activedac.readers.columns import ColumnFinder
from activedac.readers.decoding import decode
from activedac.readers.limits import check_shape
from activedac.readers.options import ReadOptions
from activedac.readers.times import time_cell

# `str.splitlines` would also break at characters that occur within a text.
_LINE = re.compile(r"[^\r\n]*(?:\r\n?|\n)|[^\r\n]+")
_CODE_FENCE = re.compile(r"\A```\w*|```\s*\Z")  # around text that was copied from a chat
_OPENING_CHARACTERS = 10_000


@dataclass
class Source:
    """A file that is being read. `remarks` collects what the summary should say about it."""

    path: Path
    finder: ColumnFinder
    sheet: str | None = None
    encoding: str | None = None
    remembered_sheet: str | None = None
    remarks: list[str] = field(default_factory=list)

    @classmethod
    def of(cls, path: Path, options: ReadOptions) -> Self:
        """A file of utterances."""
        finder, sheet = ColumnFinder.of(options), options.recipe.get("sheet")
        return cls(path, finder, options.sheet, options.encoding, sheet)

    @cached_property
    def text(self) -> str:
        content = self.path.read_bytes()
        check_shape(self.path, max(content.count(b"\n"), content.count(b"\r")) - 1)
        text, encoding = decode(content, self.path, self.encoding)
        is_ascii = text.isascii() and len(text) == len(content)
        if not is_ascii and not re.match("utf.?8", encoding, re.IGNORECASE):
            self.remarks.append(f"encoding {encoding}")
        return _CODE_FENCE.sub("", text) if text.startswith("```") else text

    @property
    def opening(self) -> str:
        """The start of the text, by which a format is recognised."""
        return self.text[:_OPENING_CHARACTERS].lstrip()

    def lines(self) -> Iterator[str]:
        """The lines, with their ends."""
        return (line[0] for line in _LINE.finditer(self.text))


@dataclass
class Table:
    """A file's cells, under its own column names.

    Attributes
    ----------
    is_conversation
        The format says that the rows are one conversation, even if they name no speakers.
    is_in_order
        The format says that the rows are in spoken order, whatever their times say.
    track_seconds
        The length of the recording, if the file holds only one speaker's track of it.
    """

    frame: pd.DataFrame
    is_conversation: bool = False
    is_in_order: bool = False
    track_seconds: float | None = None


class Turn(NamedTuple):
    """A stretch of speech. A time is seconds, or a text such as `01:05` or `2:30 PM`."""

    speaker: str
    text: str
    start: float | str | None = None
    end: float | str | None = None


def conversation(turns: Iterable[Turn]) -> Table:
    """The table of turns that are in spoken order. It has no column that no turn fills."""
    rows = [(t.speaker, t.text, time_cell(t.start), time_cell(t.end)) for t in turns]
    frame = pd.DataFrame(rows, columns=list(Turn._fields), dtype=object)
    filled = [name for name in frame if name == "text" or any(frame[name])]
    return Table(frame[filled], is_conversation=True, is_in_order=True)
