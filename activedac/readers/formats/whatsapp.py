"""WhatsApp's exported chats, from Android and iOS, with dates in any locale's form."""

import re
from collections.abc import Iterable, Iterator
from unicodedata import normalize

from activedac.readers.formats.source import Source, Table, Turn, conversation
from activedac.readers.formats.speakers import MAX_NAME_CHARACTERS
from activedac.readers.spacing import join_texts

_DATE = r"\d{1,4}[./-] ?\d{1,2}[./-] ?\d{1,4}\.?"
_CLOCK = r"\d{1,2}(?:[:.]| h )\d\d(?:[:.]\d\d)?"
# Around the clock stand words such as `klo`, `p. m.` or `下午`.
_WHEN = rf"{_DATE}[^\d\]]{{1,12}}{_CLOCK}[^\d\]:]{{0,16}}?|{_CLOCK}[^\d\]]{{1,8}}{_DATE}"
_MESSAGE = re.compile(rf"(?:\[(?P<ios>{_WHEN})\]|(?P<android>{_WHEN}) [-–]) (?P<rest>.*)")
# A colon within quotes, as in a notice of a new subject, ends no name.
_SENDER = re.compile(
    rf'(?:~ ?)?((?:[^"“”]|"[^"]*"|“[^”]*”){{1,{MAX_NAME_CHARACTERS}}}?):(?: (.*)|$)'
)
_DIRECTION_MARKS = dict.fromkeys(map(ord, "\u200e\u200f\u202a\u202b\u202c\u2068\u2069"))
_SPACES = str.maketrans("\xa0\u202f", "  ")
# iOS puts a left-to-right mark before whatever the app wrote, in any language.
_IOS_NOTICE = re.compile(r"(?<=: )\u200e.*|\u200e(<[^<>]*>|\w+ omitted)$")
# Android marks nothing, so only the app's own wordings are known. Any other stays as a message.
_PLACEHOLDER = re.compile(
    r"<[^<>]*(omit|omis|omess|ausgeschlossen|weggelaten|ocult|pominię|медиафайл|省略)[^<>]*>"
    r"|(IMG|VID|AUD|PTT|STK|DOC)-\d{8}-WA\d+\.\w* \([^()]+\)"
    r"|This message was deleted|You deleted this message",
    re.IGNORECASE,
)
_EDITED = re.compile(
    r" <(This message was edited|Se editó este mensaje|Diese Nachricht wurde bearbeitet"
    r"|Ce message a été modifié|Mensagem editada)\.?>$"
)
_TITLE_LINES = 3


def recognises(source: Source) -> bool:
    """Whether a message comes at once, and some message has a sender."""
    found = [_MESSAGE.match(_plain(line)) for line in source.opening.splitlines() if line.strip()]
    return any(found[:_TITLE_LINES]) and any(_SENDER.fullmatch(m["rest"]) for m in found if m)


def read(source: Source) -> Table:
    """The app's own notices, and its placeholders for media, are left out."""
    lines = [_EDITED.sub("", _plain(_IOS_NOTICE.sub("", line.rstrip()))) for line in source.lines()]
    turns = []
    for when, first, more in _messages(lines):
        sent = _SENDER.fullmatch(first)
        is_typed = sent and sent[2] and not _PLACEHOLDER.fullmatch(sent[2][:200])
        if sent and (text := join_texts([sent[2] if is_typed else "", *more])):
            turns.append(Turn(sent[1], text, when))
        if not is_typed:
            notice = " ".join([when, first, *(() if sent else more)])
            source.account.skip([notice], "notice", "from WhatsApp")
    return conversation(turns, lines)


def _plain(line: str) -> str:
    return normalize("NFC", line).translate(_DIRECTION_MARKS).translate(_SPACES).strip()


def _messages(lines: Iterable[str]) -> Iterator[tuple[str, str, list[str]]]:
    """Each message's time, the rest of its first line, and its further lines."""
    message: tuple[str, str, list[str]] | None = None
    for line in lines:
        if found := _MESSAGE.match(line):
            if message:
                yield message
            message = found["ios"] or found["android"], found["rest"], []
        elif message:
            message[2].append(line)
    if message:
        yield message
