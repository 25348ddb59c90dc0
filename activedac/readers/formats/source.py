"""What a format's reader is given, and what it returns."""

import io
import re
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import NamedTuple, Self

import pandas as pd

from activedac.readers.accounting import Account
from activedac.readers.columns import ColumnFinder
from activedac.readers.decoding import decode
from activedac.readers.limits import check_shape
from activedac.readers.options import ReadOptions
from activedac.readers.times import time_cell

_CODE_FENCE = re.compile(r"\A```\w*|```\s*\Z")  # around text that was copied from a chat
_OPENING_CHARACTERS = 10_000


@dataclass
class Source:
    """A file that is being read. `account` collects what the summary should say about it."""

    path: Path
    finder: ColumnFinder
    options: ReadOptions = field(default_factory=ReadOptions)
    account: Account = field(default_factory=Account)

    @classmethod
    def of(cls, path: Path, options: ReadOptions, account: Account) -> Self:
        """A file of utterances."""
        return cls(path, ColumnFinder.of(options), options, account)

    @cached_property
    def text(self) -> str:
        content = self.path.read_bytes()
        check_shape(self.path, max(content.count(b"\n"), content.count(b"\r")) - 1)
        text, encoding = decode(content, self.path, self.options.encoding)
        is_ascii = text.isascii() and len(text) == len(content)
        if not is_ascii and not re.match("utf.?8", encoding, re.IGNORECASE):
            self.account.remarks.append(f"encoding {encoding}")
        return _CODE_FENCE.sub("", text) if text.startswith("```") else text

    @property
    def opening(self) -> str:
        """The start of the text, by which a format is recognised."""
        return self.text[:_OPENING_CHARACTERS].lstrip()

    def lines(self) -> Iterator[str]:
        """The lines, with their ends."""
        # `str.splitlines` would also break at characters that occur within a text.
        return io.TextIOWrapper(io.BytesIO(self._as_utf8), "utf-8", "surrogatepass", newline="")

    @cached_property
    def _as_utf8(self) -> bytes:
        return self.text.encode("utf-8", "surrogatepass")


@dataclass
class Table:
    """A file's cells, under its own column names.

    Attributes
    ----------
    texts
        The file's texts, listed apart from making the rows, for `Account.check`. A format
        that copies each row cell by cell lists none.
    is_conversation
        The format says that the rows are one conversation, even if they name no speakers.
    is_in_order
        The format says that the rows are in spoken order, whatever their times say.
    track_seconds
        The length of the recording, if the file holds only one speaker's track of it.
    """

    frame: pd.DataFrame
    texts: Collection[str] = ()
    is_conversation: bool = False
    is_in_order: bool = False
    track_seconds: float | None = None


class Turn(NamedTuple):
    """A stretch of speech. A time is seconds, or a text such as `01:05` or `2:30 PM`."""

    speaker: str
    text: str
    start: float | str | None = None
    end: float | str | None = None


def conversation(turns: Iterable[Turn], texts: Collection[str]) -> Table:
    """The table of turns that are in spoken order. It has no column that no turn fills."""
    rows = [(t.speaker, t.text, time_cell(t.start), time_cell(t.end)) for t in turns]
    frame = pd.DataFrame(rows, columns=list(Turn._fields), dtype=object)
    filled = [name for name in frame if name == "text" or any(frame[name])]
    return Table(frame[filled], texts, is_conversation=True, is_in_order=True)
