"""Telling a speaker's name from speech, in lines such as `Name: text`."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import lru_cache

MAX_NAME_CHARACTERS = 80
# The colon of a time or of a web address ends no name.
_LABELLED = re.compile(
    rf"(?P<name>(?:[^:：\t]|(?<=\d):(?=\d\d)){{1,{MAX_NAME_CHARACTERS}}}+)"
    r"(?:：|:(?!//)|\t)(?P<text>.*)",
    re.DOTALL,
)
# Diarisers such as whisper.cpp's write `(speaker 0)` with no colon.
_DIARISED = re.compile(
    r"[(\[](?P<name>speaker[ _]?(?:\d+|[A-Z?]))[)\]]:?(?P<text>.*)", re.IGNORECASE
)
_BRACKETED = re.compile(r"\([^()]*\)|\[[^\[\]]*\]|<[^<>]*>|（[^（）]*）")
_SENTENCE_MARK = re.compile(r'[?!¿¡;"“”。，？！।]')
_MAX_NAME_WORDS = 5
# A label that opens this many lines is a speaker, even if it does not look like a name.
_RECURRING = 3


def split_label(line: str) -> tuple[str, str] | None:
    """What stands before and after the first colon or tab, if the first could be a name."""
    match = _DIARISED.fullmatch(line) or _LABELLED.fullmatch(line)
    return (match["name"].strip(), match["text"].strip()) if match else None


def bare_name(label: str) -> str:
    """The name in `[SPEAKER_00]`, `**Ana**` or `>> Ana`."""
    name = label.strip().lstrip(">-* ").rstrip("* ")
    return name[1:-1].strip() if re.fullmatch(r"\[[^\[\]]+\]", name) else name


@lru_cache(maxsize=4096)
def is_name(label: str) -> bool:
    """`Ruiz, Ana [External]`, `agent` and `speaker 2` are names; `the thing is` is not."""
    if len(label) > MAX_NAME_CHARACTERS:
        return False
    # Meeting tools let people add their firm or pronouns after a dash or bar.
    name = re.split(r" [-–|] ", _BRACKETED.sub(" ", label))[0]
    words = name.split()
    particles = sum(word.islower() and len(word) <= 3 for word in words[1:-1])  # de, van, bin
    if not words or len(words) - particles > _MAX_NAME_WORDS or _SENTENCE_MARK.search(name):
        return False
    if len(words) == 1 or words[-1].isdigit() or len(words[-1]) == 1:
        return any(map(str.isalnum, name))
    return not words[0][0].islower() and not words[-1][0].islower()


def speakers_among(labels: Iterable[str]) -> set[str]:
    """Those of a file's labels that look like names or recur."""
    uses = Counter(labels)
    return {label for label in uses if label and (is_name(label) or uses[label] >= _RECURRING)}
