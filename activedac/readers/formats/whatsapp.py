"""WhatsApp's exported chats, from Android and iOS, with dates in any locale's form."""

import re
from collections.abc import Iterable, Iterator

from activedac.readers.formats.source import Source, Table, Turn, conversation
from activedac.readers.formats.speakers import MAX_NAME_CHARACTERS
from activedac.readers.spacing import join_texts
from activedac.wording import counted

_DATE = r"\d{1,4}[./-] ?\d{1,2}[./-] ?\d{1,4}\.?"
_CLOCK = r"\d{1,2}(?:[:.]| h )\d\d(?:[:.]\d\d)?"
# Around the clock stand words such as `klo`, `p. m.` or `下午`.
_WHEN = rf"{_DATE}[^\d\]]{{1,12}}{_CLOCK}[^\d\]:]{{0,16}}?|{_CLOCK}[^\d\]]{{1,8}}{_DATE}"
_MESSAGE = re.compile(rf"(?:\[(?P<ios>{_WHEN})\]|(?P<android>{_WHEN}) [-–]) (?P<rest>.*)")
_SENDER = re.compile(rf'(?:~ ?)?([^"“”]{{1,{MAX_NAME_CHARACTERS}}}?):(?: (.*)|$)')
_DIRECTION_MARKS = dict.fromkeys(map(ord, "\u200e\u200f\u202a\u202b\u202c\u2068\u2069"))
_SPACES = str.maketrans("\xa0\u202f", "  ")
# iOS puts a left-to-right mark before whatever the app wrote, in any language.
_IOS_NOTICE = re.compile(r"(?<=: )\u200e.*|\u200e(<[^<>]*>|\w+ omitted)$")
_PLACEHOLDER = re.compile(
    r"<[^<>]*\s[^<>]*>|<[^<>\x00-\x7f]+>|null|This message was deleted|You deleted this message"
    r"|\S+\.\w{3,4} \([^()]+\)"
)
_EDITED = "<This message was edited>"
_TITLE_LINES = 3


def recognises(source: Source) -> bool:
    """Whether a message comes at once, and some message has a sender."""
    found = [_MESSAGE.match(_plain(line)) for line in source.opening.splitlines() if line.strip()]
    return any(found[:_TITLE_LINES]) and any(_SENDER.fullmatch(m["rest"]) for m in found if m)


def read(source: Source) -> Table:
    """The app's own notices, and its placeholders for media, are left out."""
    turns, notices = [], 0
    for when, first, more in _messages(source.lines()):
        sent = _SENDER.fullmatch(first)
        text = (sent[2] or "") if sent else ""
        text = join_texts(["" if _PLACEHOLDER.fullmatch(text[:200]) else text, *more])
        if sent and text:
            turns.append(Turn(sent[1], text.removesuffix(_EDITED).strip(), when))
        else:
            notices += 1
    if notices:
        source.remarks.append(f"skipped {counted(notices, 'notice')} from WhatsApp")
    return conversation(turns)


def _plain(line: str) -> str:
    return line.translate(_DIRECTION_MARKS).translate(_SPACES).strip()


def _messages(lines: Iterable[str]) -> Iterator[tuple[str, str, list[str]]]:
    """Each message's time, the rest of its first line, and its further lines."""
    message: tuple[str, str, list[str]] | None = None
    for line in lines:
        if found := _MESSAGE.match(_plain(_IOS_NOTICE.sub("", line.rstrip()))):
            if message:
                yield message
            message = found["ios"] or found["android"], found["rest"], []
        elif message:
            message[2].append(_plain(line))
    if message:
        yield message
