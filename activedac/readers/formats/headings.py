"""Turns under a heading with a name and a time, as Teams, Zoom, Otter and Word write them."""

import re

from activedac.readers.formats.source import Turn
from activedac.readers.formats.speakers import MAX_NAME_CHARACTERS, bare_name, is_name

_TIME = r"\d{1,3}:(?:\d{1,2}:\d{1,2}|\d\d)(?:[.,]\d{1,6})?(?: ?[AaPp]\.?[Mm]\b\.?)?"
_DATE = r"\d{1,4}[./-]\d{1,2}[./-]\d{1,4}(?:,? |T)"
STAMP = rf"[\[(]?(?P<start>(?:{_DATE})?{_TIME})(?: ?(?:--?>|[-–]) ?(?P<end>{_TIME}))?[\])]?"
_NAME = rf"(?P<name>\S.{{0,{MAX_NAME_CHARACTERS}}}?)"
_GAP = r"(?P<gap>(?: [-–•|])?\s++)"
_ONE_LINE_HEADINGS = (re.compile(_NAME + _GAP + STAMP), re.compile(STAMP + _GAP + _NAME))
_STAMP_ALONE = re.compile(rf"(?!.?{_DATE}){STAMP}")
# A title's date, or a sentence that happens to stand beside a time.
_NO_NAME = re.compile(r"\b(19|20)\d\d\b|\d:\d\d|[,:?!。？！]$|: |\w{3}\.$")
_LONGEST_HEADING = 2 * MAX_NAME_CHARACTERS


def headed_turns(lines: list[str]) -> dict[int, Turn]:
    """The turns that headings open, by line number. A heading's other line opens an empty turn."""
    layouts = [_on_one_line(lines, pattern) for pattern in _ONE_LINE_HEADINGS]
    layouts += [_on_two_lines(lines, name_offset) for name_offset in (-1, 1)]
    return max(layouts, key=_fit)


def is_stamp(line: str) -> bool:
    """Whether the line is only a time. With a date, it is more likely part of a title."""
    return bool(_STAMP_ALONE.fullmatch(line))


def _fit(openings: dict[int, Turn]) -> tuple[int, int]:
    """The right layout finds the most turns, and the fewest different names."""
    names = [turn.speaker for turn in openings.values() if turn.speaker]
    return len(names), -len(set(names))


def _on_one_line(lines: list[str], pattern: re.Pattern[str]) -> dict[int, Turn]:
    """`Ana Ruiz   0:03`, `[Ana Ruiz] 10:01:02` or `00:00:03 Speaker 1`, with the text below."""
    found = {
        number: match
        for number, line in enumerate(lines)
        if len(line) <= _LONGEST_HEADING and (match := pattern.fullmatch(line))
        if not _NO_NAME.search(match["name"]) and not is_stamp(line)
    }
    # Speech can end in a time too. A wide gap, or a name in brackets, shows a heading.
    sure = {n: m for n, m in found.items() if m["gap"] != " " or m["name"].endswith("]")}
    if 2 * len(sure) < len(found):
        sure = {n: m for n, m in found.items() if is_name(bare_name(m["name"]))}
        sure = sure if len(sure) > 1 else {}
    with_text = sum(number + 1 not in found for number in sure if number + 1 < len(lines))
    if 2 * with_text <= len(sure):
        return {}
    openings = {n: Turn(bare_name(m["name"]), "", m["start"], m["end"]) for n, m in sure.items()}
    return _unnamed_turns(lines) | openings


def _on_two_lines(lines: list[str], name_offset: int) -> dict[int, Turn]:
    """A time on a line of its own, with the name on the line above (-1) or below (1)."""
    openings = _unnamed_turns(lines)
    stamps = dict(openings)
    for number, turn in stamps.items():
        at = number + name_offset
        name = bare_name(lines[at]) if 0 <= at < len(lines) else ""
        # A lone line between two times is speech, however short.
        is_lone = at + name_offset in stamps or at == len(lines) - 1
        if is_name(name) and not is_lone and not _NO_NAME.search(name):
            openings[min(at, number)] = Turn("", "")
            openings[max(at, number)] = turn._replace(speaker=name)
    return openings if _fit(openings)[0] > max(1, len(stamps) / 2) else {}


def _unnamed_turns(lines: list[str]) -> dict[int, Turn]:
    stamps = {number: _STAMP_ALONE.fullmatch(line) for number, line in enumerate(lines)}
    return {n: Turn("", "", stamp["start"], stamp["end"]) for n, stamp in stamps.items() if stamp}
