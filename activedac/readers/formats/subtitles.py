"""WebVTT and SRT. A speaker is a `<v Name>` tag, or `Name:` at the start of a line."""

import html
import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

import webvtt

from activedac.errors import UserError
from activedac.readers.formats.source import Source, Table, Turn, conversation
from activedac.readers.formats.speakers import bare_name, speakers_among, split_label
from activedac.readers.spacing import join_texts
from activedac.readers.times import seconds

_SRT_START = re.compile(r"\d+\s*[\r\n]\s*\d+:\d+:\d+[,.]\d+\s*-->")
_TIMING = re.compile(r"\s*\d[\d:.,]*\s*-->")
_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?\s([^<>]*)>")
_MARKUP = re.compile(
    r"<rt>[^<]*</rt>|</?(?:[cibuvs]|lang|ruby|font)(?:[.\s][^<>]*)?>|<\d[\d:.]*>|\{\\[^{}]*\}",
    re.IGNORECASE,
)
# Captions that light up word by word show each line again in the next cue.
_WORD_BY_WORD = re.compile(r"<\d[\d:.]*>|<u>")
_NEW_SPEAKER = re.compile(r"(?:[-–](?![-\d])|>>)\s*")


class _Line(NamedTuple):
    """A line of a cue. `voice` is None unless a tag or a dash starts a new speaker there."""

    voice: str | None
    text: str


def recognises(source: Source) -> bool:
    return source.opening.startswith("WEBVTT") or bool(_SRT_START.match(source.opening))


def read(source: Source) -> Table:
    captions = _captions(source)
    cues = [list(_lines(caption.raw_text)) for caption in captions]
    speakers = _labelled_speakers(cues)
    repeats_lines = bool(_WORD_BY_WORD.search(source.text))
    turns: list[Turn] = []
    shown: set[str] = set()
    previous_end = None
    for caption, lines in zip(captions, cues, strict=True):
        start, end = seconds(caption.start), seconds(caption.end)
        repeated = shown if repeats_lines and start == previous_end else set()
        new = [line for line in lines if line.text not in repeated]
        if turns and lines and not new:
            turns[-1] = turns[-1]._replace(end=end)
        # Some tools label only the first cue of a turn.
        speaker = turns[-1].speaker if turns and speakers else ""
        turns += (Turn(*speech, start, end) for speech in _speeches(new, speakers, speaker))
        shown, previous_end = {line.text for line in lines}, end
    return conversation(sorted(turns, key=lambda turn: turn.start or 0))


def _captions(source: Source) -> list[webvtt.Caption]:
    lines: list[str] = []
    for line in source.lines():
        # A line of spaces ends a cue like an empty one, but YouTube also starts cues with one.
        if line.strip() or (lines and not (line.strip("\r\n") and _TIMING.match(lines[-1]))):
            lines.append(line.strip())
    is_vtt = source.opening.startswith("WEBVTT")
    try:
        captions = webvtt.vtt.parse(lines).captions if is_vtt else webvtt.srt.parse(lines)
    except (webvtt.errors.MalformedFileError, webvtt.errors.MalformedCaptionError) as error:
        raise UserError(
            f"{source.path} is no WebVTT or SRT file, which starts with WEBVTT or a cue's number. "
            "Export it again."
        ) from error
    _check_none_lost(source, captions)
    return captions


def _check_none_lost(source: Source, captions: list[webvtt.Caption]) -> None:
    """The library passes over a malformed cue in silence."""
    read_starts = Counter(round(seconds(caption.start) or 0, 2) for caption in captions)
    lines = [*source.lines(), ""]
    for number, line in enumerate(lines):
        if _TIMING.match(line) and lines[number + 1].strip():
            start = seconds(line.partition("-->")[0].strip())
            if start is None or not read_starts[round(start, 2)]:
                raise UserError(
                    f"{source.path}, line {number + 1}, starts a malformed cue. Give it a number "
                    "and times such as 00:01:02.000 --> 00:01:04.500."
                )
            read_starts[round(start, 2)] -= 1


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
        return {bare_name(parts[0]) for parts in firsts if parts} | speakers_among(labels)
    speakers = speakers_among(labels)
    uses = sum(label in speakers for label in labels)
    opens_with_name = bool(lines) and split_label(lines[0].text) is not None
    if uses >= len(cues) / 2 or (opens_with_name and uses > 1):
        return speakers
    counts = Counter(labels)
    return {name for name in speakers if counts[name] > 1 or name.isupper()}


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
