"""Joining pieces of text, in scripts with and without spaces between words."""

import re
from collections.abc import Iterable

# Kana, Chinese characters, and their punctuation.
_UNSPACED = re.compile(r"[\u3001-\u30ff\u3400-\u9fff\U00020000-\U0003ffff，？！]{2}")


def gap_between(left: str, right: str) -> str:
    """A space, unless a side is empty or both sides are Chinese or Japanese."""
    return "" if not left or not right or _UNSPACED.match(left[-1] + right[0]) else " "


def join_texts(texts: Iterable[str]) -> str:
    """The texts as one, with a space between them where their script has spaces."""
    pieces = [""]
    for text in filter(None, texts):
        pieces += gap_between(pieces[-1], text), text
    return "".join(pieces)
