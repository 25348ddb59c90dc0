"""WebVTT and SRT. A speaker is a `<v Name>` tag, or `Name:` at the start of a line."""

import html
import re
from collections import Counter
from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

lazy import webvtt

from activedac.errors import UserError
from activedac.readers.formats.source import Source, Table, Turn, conversation
from activedac.readers.formats.speakers import bare_name, is_heading, speakers_among, split_label
from activedac.readers.spacing import join_texts

_SRT_START = re.compile(r"\d+\s*[\r\n]\s*\d+:\d+:\d+[,.]\d+\s*-->")
_TIMING = re.compile(r"\s*\d[\d:.,]*\s*-->")
_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?\s([^<>]*)>")
_MARKUP = re.compile(
    r"<rt>[^<]*</rt>|</?(?:[cibuvs]|lang|ruby|font)(?:[.\s][^<>]*)?>|<\d[\d:.]*>|\{\\[^{}]*\}",
    re.IGNORECASE,
)
_MOST_LINES_SHOWN = 4  # by roll-up captions (CEA-608)
_WORD_BY_WORD = re.compile(r"<\d[\d:.]*>|<u>")
_NEW_SPEAKER = re.compile(r"(?:[-–](?![-\d])|>>)\s*")


class _Line(NamedTuple):
    """A line of a cue. `voice` is None unless a tag or a dash starts a new speaker there."""

    voice: str | None
    text: str


def recognises(source: Source) -> bool:
    return source.opening.startswith("WEBVTT") or bool(_SRT_START.match(source.opening))


def read(source: Source) -> Table:
    is_vtt = source.opening.startswith("WEBVTT")
    captions = _captions(source, "vtt" if is_vtt else "srt")
    # The library escapes an SRT file's text, with the WebVTT tags that some tools put in it.
    cues = [list(_lines(c.raw_text if is_vtt else html.unescape(c.raw_text))) for c in captions]
    speakers = _labelled_speakers(cues)
    repeats = _repeated_lines(captions, cues)
    turns: list[Turn] = []
    for caption, lines, repeated in zip(captions, cues, repeats, strict=True):
        start, end = caption.start_in_milliseconds / 1000, caption.end_in_milliseconds / 1000
        if turns and lines and repeated == len(lines):
            turns[-1] = turns[-1]._replace(end=end)
        # Some tools label only the first cue of a turn.
        speaker = turns[-1].speaker if turns and speakers else ""
        turns += (
            Turn(*said, start, end) for said in _speeches(lines[repeated:], speakers, speaker)
        )
        source.account.skip([line.text for line in lines[:repeated]], "line", "shown again")
    texts = [line.text for lines in cues for line in lines]
    return conversation(sorted(turns, key=lambda turn: turn.start or 0), texts)


def _captions(source: Source, kind: str) -> list[webvtt.Caption]:
    # A line of spaces ends a cue like an empty one, but YouTube also starts cues with one.
    lines = [
        line.strip() or (" " if _TIMING.match(above) and line.strip("\r\n") else "")
        for above, line in pairwise(["", *source.lines()])
    ]
    first = next((number for number, line in enumerate(lines) if line), 0)
    try:
        parsed = webvtt.from_buffer(lines[first:], format=kind)
    except webvtt.WebVTTError as error:
        raise UserError(
            f"{source.path} is no WebVTT or SRT file, which starts with WEBVTT or a cue's number. "
            "Export it again."
        ) from error
    for issue in parsed.parse_issues:
        if not _TIMING.match(issue.lines[-1]):  # A cue with no text loses nothing.
            raise UserError(
                f"{source.path}, line {first + issue.line}, starts a malformed cue. A cue has "
                "times such as 00:01:02.000 --> 00:01:04.500, then text with no empty line."
            )
    return parsed.captions


def _repeated_lines(captions: list[webvtt.Caption], cues: list[list[_Line]]) -> list[int]:
    """How many of each cue's first lines only show again what the cue before it showed.

    Captions that scroll, or light up word by word, do so all through the file. In any other
    file, a line that comes twice was said twice.
    """
    counts = [0] * len(cues)
    for n, (before, lines) in enumerate(pairwise(cues), 1):
        if captions[n].start == captions[n - 1].end:
            sizes = range(1, min(len(before), len(lines), _MOST_LINES_SHOWN) + 1)
            counts[n] = max((size for size in sizes if before[-size:] == lines[:size]), default=0)
    moves_on = any(
        count and (count < len(lines) or _WORD_BY_WORD.search(caption.raw_text))
        for count, lines, caption in zip(counts, cues, captions, strict=True)
    )
    return counts if moves_on and sum(map(bool, counts)) >= len(cues) / 2 else [0] * len(cues)


def _lines(cue: str) -> Iterator[_Line]:
    pieces = _VOICE.split(cue)
    for tag, piece in zip([None, *pieces[1::2]], pieces[::2], strict=True):
        voice = None if tag is None else html.unescape(tag).strip()
        for line in html.unescape(_MARKUP.sub("", piece)).split("\n"):
            text = " ".join(line.split())
            if tag is None and (dash := _NEW_SPEAKER.match(text)):
                voice, text = "", text[dash.end() :]
            if text:
                yield _Line(voice, text)
                voice = None


def _labelled_speakers(cues: list[list[_Line]]) -> set[str]:
    """The names before colons, unless the file has voice tags or only a stray colon or two."""
    lines = [line for cue in cues for line in cue]
    if any(line.voice for line in lines):
        return set()
    labels = [bare_name(parts[0]) for line in lines if (parts := split_label(line.text))]
    firsts = [split_label(cue[0].text) for cue in cues if cue]
    if len(firsts) > 1 and all(firsts):  # Zoom names everyone, however they spell themselves.
        named = {bare_name(parts[0]) for parts in firsts if parts}
        return {name for name in named if not is_heading(name)} | speakers_among(labels)
    speakers, uses = speakers_among(labels), Counter(labels)
    # Captions name a speaker only when another takes over, so the first line shows the habit.
    if lines and split_label(lines[0].text) and sum(uses[name] for name in speakers) > 1:
        return speakers
    return {name for name in speakers if uses[name] > 1 or name.isupper()}


def _speeches(lines: list[_Line], speakers: set[str], speaker: str) -> list[tuple[str, str]]:
    """Who says what in one cue. `speaker` goes on talking until another one starts."""
    speeches: list[tuple[str, list[str]]] = [(speaker, [])]
    for voice, text in lines:
        if (parts := split_label(text)) and bare_name(parts[0]) in speakers:
            voice, text = bare_name(parts[0]), parts[1]
        if voice is not None and (not voice or voice != speeches[-1][0]):
            speeches.append((voice, []))
        speeches[-1][1].append(text)
    return [(name, join_texts(texts)) for name, texts in speeches if any(texts)]
