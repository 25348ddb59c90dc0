"""Amazon Transcribe's JSON: plain, with speakers, with channels, and call analytics."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

from activedac.errors import UserError
from activedac.readers.formats.source import Source, Table, Turn, conversation
from activedac.readers.spacing import join_texts

_SENTENCE_ENDS = tuple(".?!。？！")
# Seconds of silence. The other channel may speak in a short pause; a long one ends an utterance.
_SHORT_PAUSE, _LONG_PAUSE = 0.5, 2.0


@dataclass
class _Words:
    speaker: str
    texts: list[str]
    start: float
    end: float


def recognises(document: Any) -> bool:
    if not isinstance(document, dict):
        return False
    results, turns = document.get("results"), document.get("Transcript")
    if isinstance(turns, list) and turns and isinstance(turns[0], dict):
        return "BeginOffsetMillis" in turns[0]
    return isinstance(results, dict) and "transcripts" in results and "items" in results


def read(document: dict[str, Any], source: Source) -> Table:
    try:
        if "results" in document:
            turns = _transcribed(document["results"])
        else:
            turns = list(map(_analysed, document["Transcript"]))
        texts = {
            whole["transcript"] for whole in document.get("results", {}).get("transcripts", ())
        }
        return conversation(sorted(turns, key=lambda turn: turn.start or 0), texts)
    except (LookupError, TypeError, ValueError, AttributeError) as error:
        raise UserError(
            f"{source.path} is not as Amazon Transcribe writes it ({error!r}). Download it again."
        ) from error


def _analysed(turn: dict[str, Any]) -> Turn:
    start, end = turn["BeginOffsetMillis"], turn.get("EndOffsetMillis")
    speaker = turn.get("ParticipantRole") or turn.get("ParticipantId", "")
    return Turn(speaker, turn["Content"], float(start) / 1000, end and float(end) / 1000)


def _transcribed(results: dict[str, Any]) -> list[Turn]:
    """Newer files list their utterances. In older ones we put them together from the words."""
    channels = (results.get("channel_labels") or {}).get("channels", [])
    segments = results.get("audio_segments")
    if segments and (not channels or _label(segments[0])):
        return [
            Turn(_label(s), s["transcript"], float(s["start_time"]), float(s["end_time"]))
            for s in segments
            if s["transcript"]
        ]
    speakers = {
        item["start_time"]: segment["speaker_label"]
        for segment in (results.get("speaker_labels") or {}).get("segments", [])
        for item in segment.get("items", [])
    }
    tracks = channels or [{"items": results["items"]}]
    phrases = [phrase for track in tracks for phrase in _phrases(track, speakers)]
    joined: list[_Words] = []
    for phrase in sorted(phrases, key=lambda phrase: phrase.start):
        if joined and _goes_on(joined[-1], phrase):
            joined[-1].texts += phrase.texts
            joined[-1].end = phrase.end
        else:
            joined.append(phrase)
    return [Turn(w.speaker, join_texts(w.texts), w.start, w.end) for w in joined]


def _label(item: dict[str, Any]) -> str:
    return item.get("speaker_label") or item.get("channel_label") or ""


def _phrases(track: dict[str, Any], speakers: dict[str, str]) -> Iterator[_Words]:
    """A track's words, divided at changes of speaker, sentence ends and short pauses."""
    phrase = None
    for item in track["items"]:
        text = item["alternatives"][0]["content"]
        if item.get("type") == "punctuation" or "start_time" not in item:
            if phrase:
                phrase.texts[-1] += text
            continue
        speaker = _label(track) or speakers.get(item["start_time"]) or _label(item)
        start, end = float(item["start_time"]), float(item["end_time"])
        if (
            phrase is None
            or speaker != phrase.speaker
            or start - phrase.end >= _SHORT_PAUSE
            or phrase.texts[-1].endswith(_SENTENCE_ENDS)
        ):
            phrase = _Words(speaker, [], start, end)
            yield phrase
        phrase.texts.append(text)
        phrase.end = end


def _goes_on(before: _Words, phrase: _Words) -> bool:
    """A speaker's turn lasts until a long pause. Without speakers, each sentence is a row."""
    if before.speaker != phrase.speaker or phrase.start - before.end >= _LONG_PAUSE:
        return False
    return bool(phrase.speaker) or not before.texts[-1].endswith(_SENTENCE_ENDS)
