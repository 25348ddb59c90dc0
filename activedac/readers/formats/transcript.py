"""Transcripts as text: `Name: text` lines, headings with times, or an utterance on each line."""

import re
from collections import Counter
from collections.abc import Iterable

from activedac.readers.formats.headings import STAMP, headed_turns, is_stamp
from activedac.readers.formats.source import Source, Table, Turn, conversation
from activedac.readers.formats.speakers import bare_name, speakers_among, split_label
from activedac.readers.spacing import join_texts

_STAMP_FIRST = re.compile(rf"{STAMP}(?:[\s:-]+|$|(?<=[\])]))")
_STAMP_LAST = re.compile(rf"\s*{STAMP}$")
_ZOOM_CHAT = re.compile(r"From\s+(.+?)(?:\s+[Tt]o\s.+)?")
_DATE_FIRST = re.compile(r"[\[(]?[\d./-]{6,}")
_TITLE_LINES = 20
_OTTER_FOOTER = "Transcribed by https://otter.ai"


def read(source: Source) -> Table:
    return read_lines(source.lines(), source)


def read_lines(given: Iterable[str], source: Source) -> Table:
    """A line that opens no turn goes on with the turn above it."""
    lines = [line.replace("\xa0", " ").replace("\u202f", " ").strip() for line in given]
    lines = list(filter(None, lines))
    texts = lines.copy()
    if lines and _is_footer(lines):
        source.account.skip([lines.pop()], "notice", "below the transcript")
    openings = max(_labelled_turns(lines), headed_turns(lines), key=_named_count)
    if not _is_transcript(openings, len(lines)):
        return conversation((Turn("", line) for line in lines), texts)
    firsts = sorted(openings)
    source.account.skip(lines[: firsts[0]], "line", "above the first speaker")
    turns = []
    for first, after in zip(firsts, [*firsts[1:], len(lines)], strict=True):
        turn = openings[first]
        text = join_texts([turn.text, *lines[first + 1 : after]])
        if text or turn.speaker:
            turns.append(turn._replace(text=text))
    return conversation(turns, texts)


def _is_footer(lines: list[str]) -> bool:
    """Whether the last line is Otter's own, or Teams' answer to its `Ana started transcription`."""
    has_started = any(line.endswith(" started transcription") for line in lines[:_TITLE_LINES])
    has_stopped = re.fullmatch(r"[^:]+ stopped transcription", lines[-1])
    return lines[-1] == _OTTER_FOOTER or bool(has_started and has_stopped)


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
        if not openings and not turn and _DATE_FIRST.match(lines[number]):  # a title's date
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
    if not named:
        return len(openings) >= lines / 3  # times, each with a line or two of text
    uses = Counter(turn.speaker.lower() for turn in named)
    if all(turn.start for turn in named):
        return len(named) > 1 or len(openings) >= lines / 3
    recurring = sum(count for count in uses.values() if count > 1)
    if recurring and len(uses) > 1:
        return recurring >= lines / 10 or 0 in openings
    # With no exchange between speakers, nearly every line must have a name, or stand below one.
    covered = len(openings) + sum(not turn.text for turn in named)
    return covered >= lines / 2 and covered > (lines - min(openings)) * 2 / 3
