"""Transcripts as text: `Name: text` lines, headings with times, or an utterance on each line."""

import re
from collections import Counter
from collections.abc import Iterable

import pandas as pd

from activedac.readers.formats.headings import STAMP, headed_turns, is_stamp
from activedac.readers.formats.source import Source, Table, Turn, conversation
from activedac.readers.formats.speakers import bare_name, speakers_among, split_label
from activedac.readers.spacing import join_texts
from activedac.wording import counted

_STAMP_FIRST = re.compile(rf"{STAMP}(?:[\s:-]+|$|(?<=[\])]))")
_STAMP_LAST = re.compile(rf"\s*{STAMP}$")
_ZOOM_CHAT = re.compile(r"From\s+(.+?)(?:\s+[Tt]o\s.+)?")
_DATE_FIRST = re.compile(r"[\[(]?[\d./-]{6,}")
_TITLE_LINES = 20
_TITLE_FIELDS = {"title", "date", "time", "location", "participants", "attendees", "subject"}
_TITLE_FIELDS |= {"duration", "speakers", "topic"}
_LAST_NOTICE = re.compile(r"Transcribed by https://otter\.ai|[^:]{1,80} stopped transcription")
_TRANSCRIPTION = re.compile(r"(?i)tran?s[ck]ri|文字起こし|听录|транскри")


def read(source: Source) -> Table:
    return read_lines(source.lines(), source)


def read_lines(given: Iterable[str], source: Source) -> Table:
    """A line that opens no turn goes on with the turn above it."""
    lines = [line.replace("\xa0", " ").replace("\u202f", " ").strip() for line in given]
    lines = list(filter(None, lines))
    if lines and _LAST_NOTICE.fullmatch(lines[-1]):
        lines.pop()
    openings = max(_labelled_turns(lines), headed_turns(lines), key=_named_count)
    if not _is_transcript(openings, len(lines)):
        return Table(pd.DataFrame({"text": lines}, dtype=object), is_in_order=True)
    firsts = sorted(openings)
    # Teams ends with `Ana stopped transcription` in the meeting's language.
    names = tuple({f"{turn.speaker} " for turn in openings.values() if turn.speaker})
    is_notice = lines[-1].startswith(names) and _TRANSCRIPTION.search(lines[-1])
    if is_notice and len(lines) - firsts[-1] > 2:
        lines.pop()
    if firsts[0]:
        source.remarks.append(f"skipped {counted(firsts[0], 'line')} above the first speaker")
    turns = []
    for first, after in zip(firsts, [*firsts[1:], len(lines)], strict=True):
        turn = openings[first]
        text = join_texts([turn.text, *lines[first + 1 : after]])
        if text or turn.speaker:
            turns.append(turn._replace(text=text))
    return conversation(turns)


def _named_count(openings: dict[int, Turn]) -> int:
    return sum(bool(turn.speaker) for turn in openings.values())


def _labelled_turns(lines: list[str]) -> dict[int, Turn]:
    """The turns that open with a name, a time or both, by line number."""
    stamps = [_STAMP_FIRST.match(line) for line in lines]
    mostly_stamped = sum(map(bool, stamps)) > len(lines) / 2
    rests = [line[s.end() :] if s else line for line, s in zip(lines, stamps, strict=True)]
    labelled = [_labelled(rest) for rest in rests]
    speakers = speakers_among(turn.speaker for turn in labelled if turn)
    openings: dict[int, Turn] = {}
    for number, (stamp, rest, turn) in enumerate(zip(stamps, rests, labelled, strict=True)):
        in_title = (
            turn.speaker.lower() in _TITLE_FIELDS if turn else _DATE_FIRST.match(lines[number])
        )
        if in_title and not openings:
            continue
        if not turn or turn.speaker not in speakers:
            if not stamp or not (
                mostly_stamped or is_stamp(lines[number]) or lines[number][0] in "[("
            ):
                continue
            turn = Turn("", rest)
        above = openings.get(number - 1)
        if stamp:
            turn = turn._replace(start=stamp["start"], end=stamp["end"])
        elif above and not above.speaker and not above.text:  # a time on a line of its own
            turn = turn._replace(start=above.start, end=above.end)
        openings[number] = turn
    return openings


def _labelled(line: str) -> Turn | None:
    """The turn in `Name: text` or `Name (01:05): text`."""
    if not (parts := split_label(line)):
        return None
    label, text = parts
    if chat := _ZOOM_CHAT.fullmatch(label):
        label = chat[1]
    if stamp := _STAMP_LAST.search(label):
        return Turn(bare_name(label[: stamp.start()]), text, stamp["start"], stamp["end"])
    return Turn(bare_name(label), text.removeprefix("** "))


def _is_transcript(openings: dict[int, Turn], lines: int) -> bool:
    """False for a list of utterances in which a few happen to hold a colon or a time."""
    if not openings or min(openings) > _TITLE_LINES:
        return False
    named = [turn for turn in openings.values() if turn.speaker]
    uses = Counter(turn.speaker.lower() for turn in named)
    recurring = sum(count for count in uses.values() if count > 1)
    all_timed = bool(named) and all(turn.start for turn in named)
    return (
        len(openings) >= lines / (2 if named else 3)
        or recurring >= lines / 10
        or (len(openings) > 1 and (0 in openings or all_timed))
        or (all_timed and len(openings) >= lines / 10)
    )
