"""Praat's TextGrid, in the long and the short text format.

Praat reads both as one sequence of free-standing numbers and quoted texts, and so do we. praatio
is not used because it reads a file that was cut short without complaint.
"""

import re
from collections.abc import Iterator

from activedac.errors import UserError
from activedac.readers.formats.source import Source, Table
from activedac.readers.formats.tiers import Annotation, Tier, read_tiers

_TOKEN = re.compile(r'"((?:[^"]|"")*+)"|![^\r\n]*|(?<![^\s=])(-?[\d.][\d.eE+-]*+)(?!\S)')


def recognises(source: Source) -> bool:
    return source.opening.startswith('File type = "ooTextFile')


def read(source: Source) -> Table:
    tokens = _tokens(source.text)
    try:
        _, object_class, _, duration = (next(tokens) for _ in range(4))
        if object_class != "TextGrid":
            raise ValueError(object_class)
        tiers = [_tier(tokens) for _ in range(int(next(tokens)))]
        seconds = float(duration)
    except (StopIteration, RuntimeError, ValueError) as error:
        raise UserError(
            f"{source.path} is cut short or no TextGrid. In Praat, use Save as text file."
        ) from error
    table = read_tiers(tiers, source)
    if "speaker" not in table.frame or table.frame["speaker"].nunique() == 1:
        table.track_seconds = seconds
    return table


def _tokens(text: str) -> Iterator[str]:
    for token in _TOKEN.finditer(text):
        if token.lastindex:  # not a comment
            yield token[token.lastindex].replace('""', '"')


def _tier(tokens: Iterator[str]) -> Tier:
    kind, name, _, _, size = (next(tokens) for _ in range(5))
    has_points = kind == "TextTier"
    annotations = []
    for _ in range(int(size)):
        start = float(next(tokens))
        end = start if has_points else float(next(tokens))
        if text := next(tokens).strip():
            annotations.append(Annotation(start, end, text))
    return Tier(name, sorted(annotations), is_coding=has_points)
