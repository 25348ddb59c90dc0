"""Plain transcripts: `Speaker: text`, or simply an utterance on each line."""

import re
from collections import Counter

import pandas as pd

from activedac.wording import counted

_TIME = r"[\[(]?\d{1,2}(?::\d\d){1,2}(?:[.,]\d+)?(?: ?[AaPp][Mm])?[\])]?"
_TURN = re.compile(
    rf"(?:(?P<time>{_TIME})[\s-]*)?"
    r"(?P<speaker>\w[\w.'’#&/()\- ]{0,39}?)"
    rf"(?:\s*(?P<late_time>{_TIME}))?\s*(?:：|:(?!//)(?!(?<=\d:)\d\d))\s*(?P<text>.*)"
)
_TITLE_LINES = 10
_TITLE_FIELDS = {"title", "date", "time", "location", "participants", "subject", "duration"}


def read_transcript(lines: list[str]) -> pd.DataFrame:
    lines = [line for line in map(str.strip, lines) if line]
    turns = _turns(lines)
    if not turns:
        return pd.DataFrame({"text": lines}, dtype=object)
    starts = list(turns)
    # A line with no speaker goes on with the turn above it.
    texts = [
        " ".join([turns[start][2], *lines[start + 1 : end]]).strip()
        for start, end in zip(starts, [*starts[1:], len(lines)], strict=True)
    ]
    times, speakers, _ = zip(*turns.values(), strict=True)
    columns = {"speaker": speakers, "text": texts, **({"time": times} if any(times) else {})}
    frame = pd.DataFrame(columns, dtype=object)
    if starts[0]:
        frame.attrs["note"] = f"skipped {counted(starts[0], 'line')} above the first speaker"
    return frame


def _turns(lines: list[str]) -> dict[int, tuple[str, str, str]]:
    """Time, speaker and text by line number, or nothing if the lines are no transcript."""
    found = {
        number: (parts["time"] or parts["late_time"] or "", parts["speaker"], parts["text"])
        for number, line in enumerate(lines)
        if (parts := _TURN.fullmatch(line))
    }
    uses = Counter(speaker.lower() for _, speaker, _ in found.values())
    turns: dict[int, tuple[str, str, str]] = {}
    for number, turn in found.items():
        speaker = turn[1]
        in_title = not turns and speaker.lower() in _TITLE_FIELDS
        if not in_title and (_is_name(speaker) or uses[speaker.lower()] > 2):
            turns[number] = turn
    recurring = sum(uses[speaker.lower()] > 1 for _, speaker, _ in turns.values())
    opens_with_turn = next(iter(turns), len(lines)) <= _TITLE_LINES
    mostly_turns = len(turns) >= len(lines) / 2 or (0 in turns and len(turns) > 1)
    return turns if opens_with_turn and (mostly_turns or recurring >= len(lines) / 10) else {}


def _is_name(speaker: str) -> bool:
    """`Dr. Ana Ruiz`, `agent` and `speaker 2` are names; `the thing is` is not."""
    words = speaker.split()
    last = words[-1]
    return len(words) == 1 or (len(words) <= 4 and (not last[0].islower() or len(last) == 1))
