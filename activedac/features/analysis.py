"""Each utterance's tokens, traits and neighbours. Nothing here is learned from data."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np

from activedac.dialogue import Utterances
from activedac.features import tokens
from activedac.features.tokens import IDENTITY_SHIFT, WORD
from activedac.svm.compiler import kernel

# How many utterances back a link or a running mean may go, which bounds a live tagger's memory.
REACH = 48


class Stream(IntEnum):
    """The sequences that n-grams are taken from."""

    TOKENS = 0
    WORDS = 1
    FLUENT = 2  # words, without fillers in braces, repeats and broken-off words


class Trait(IntEnum):
    """One number an utterance, zero where it doesn't apply. Saved models rely on these values."""

    FIRST_TOKENS = 0  # and the next three: the first 1, 2, 3 and 4 tokens
    LAST_TOKENS = 4
    FIRST_WORDS = 8
    MARKS = 12  # and the next eight: one for each of `MARK_FLAGS`
    LAST_WORD = 21
    LENGTH = 22
    ROUGH_LENGTH = 23
    SHORT_TEXT = 24  # the words, if there are at most two
    ENDING = 25  # the marks after the last word
    CAPITALISED = 26
    NEW_SPEAKER = 27
    POSITION = 28
    ECHO = 29  # the share of its words that the other speaker has just used
    FIRST_FLUENT = 30  # and the next two
    FLUENT_LENGTH = 33


MARK_FLAGS = (
    tokens.WH_WORD,
    tokens.QUESTION,
    tokens.EXCLAMATION,
    tokens.INFO,
    tokens.DOUBLE_INFO,
    tokens.PLUS,
    tokens.DASHES,
    tokens.BRACE,
    tokens.BRACKET,
)
_TRAIT_COUNT = max(Trait) + 1
_STREAM_COUNT = len(Stream)
LENGTH_EDGES = np.array([1, 2, 3, 4, 6, 9, 14, 22])
POSITION_EDGES = np.array([1, 2, 3, 5, 10, 20, REACH])
_ECHO_WORDS = 30

# Columns of `Analysis.links`: the row before and after in the dialogue, the speaker's own last
# utterance, and the last by anyone else. -1 where there is none.
PREVIOUS, NEXT, OWN_LAST, OTHERS_LAST = range(4)


class Analysis(NamedTuple):
    """Stream `s` of row `r` is `items[starts[i] : starts[i + 1]]`, with `i = 3 * r + s`."""

    items: np.ndarray
    starts: np.ndarray
    traits: np.ndarray
    links: np.ndarray
    dialogues: np.ndarray
    speakers: np.ndarray


def analyse(utterances: Utterances) -> Analysis:
    """Tokenise the utterances, find their traits and link each to its neighbours."""
    encoded = [tokens.encode(text) for text in utterances.text]
    codes = np.frombuffer(b"".join(encoded), dtype=np.int64)
    counts = np.fromiter(map(len, encoded), np.int64, len(encoded)) // codes.itemsize
    dialogues, speakers = _numbered(utterances.dialogue), _numbered(utterances.speaker)
    items, starts, traits = _describe_texts(codes, counts)
    links = _place_in_dialogue(dialogues, speakers, items, starts, traits)
    return Analysis(items, starts, traits, links, dialogues, speakers)


def _numbered(names: np.ndarray) -> np.ndarray:
    """As `pandas.factorize`, which takes too long to start for live tagging."""
    numbers = {name: number for number, name in enumerate(dict.fromkeys(names))}
    return np.fromiter(map(numbers.get, names), np.int64, len(names))


def sample_stretches(rows: np.ndarray, limit: int, stretch: int = 200) -> np.ndarray:
    """About `limit` of `rows`, in evenly spaced runs, so that neighbours stay together."""
    share = min(limit / max(len(rows), 1), 1.0)
    return rows[(np.arange(len(rows)) // stretch * share) % 1 < share]


@kernel()
def mix(key: int, value: int) -> int:
    """Hash `value` into `key`. Unlike Python's own, this hash is the same in every process."""
    mixed = (np.uint64(key) ^ np.uint64(value)) * np.uint64(0x9E3779B97F4A7C15)
    return int(np.int64(mixed ^ (mixed >> np.uint64(29))))


@kernel(inline="always")
def stream_of(items: np.ndarray, starts: np.ndarray, row: int, stream: int) -> np.ndarray:
    """The items of one `Stream` of one row."""
    return items[starts[_STREAM_COUNT * row + stream] : starts[_STREAM_COUNT * row + stream + 1]]


@kernel()
def _bucket(edges: np.ndarray, value: int) -> int:
    bucket = 1
    for edge in edges:
        bucket += value >= edge
    return bucket


@kernel()
def _describe_texts(
    codes: np.ndarray, counts: np.ndarray
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    items = np.empty(_STREAM_COUNT * len(codes), dtype=np.int64)
    starts = np.zeros(_STREAM_COUNT * len(counts) + 1, dtype=np.int64)
    traits = np.zeros((len(counts), _TRAIT_COUNT), dtype=np.int32)
    read = written = 0
    for row in range(len(counts)):
        text = codes[read : read + counts[row]]
        read += counts[row]
        for stream in range(_STREAM_COUNT):
            in_braces, last = False, 0
            for code in text:
                item = code >> IDENTITY_SHIFT
                in_braces = (
                    in_braces or code & tokens.BRACE > 0
                ) and not code & tokens.CLOSING_BRACE
                kept = stream == Stream.TOKENS.value or code & WORD > 0
                if stream == Stream.FLUENT.value:
                    kept = kept and not (in_braces or item == last or code & tokens.BROKEN_OFF)
                if kept:
                    items[written] = last = item
                    written += 1
            starts[_STREAM_COUNT * row + stream + 1] = written
        words = stream_of(items, starts, row, Stream.WORDS.value)
        _describe_text(text, words, stream_of(items, starts, row, Stream.FLUENT.value), traits[row])
    return items[:written], starts, traits


@kernel()
def _describe_text(
    codes: np.ndarray, words: np.ndarray, fluent: np.ndarray, traits: np.ndarray
) -> None:
    first = last = opening = fluent_opening = 1
    for n in range(min(4, len(codes))):
        first = traits[Trait.FIRST_TOKENS.value + n] = mix(first, codes[n] >> IDENTITY_SHIFT)
        last = traits[Trait.LAST_TOKENS.value + n] = mix(last, codes[-1 - n] >> IDENTITY_SHIFT)
        if n < len(words):
            opening = traits[Trait.FIRST_WORDS.value + n] = mix(opening, words[n])
        if n < min(3, len(fluent)):
            fluent_opening = traits[Trait.FIRST_FLUENT.value + n] = mix(fluent_opening, fluent[n])
    flags, ending, capitalised = 0, 1, 0
    for code in codes:
        flags |= code
        if code & WORD:
            ending = 1
            capitalised = capitalised or (2 if code & tokens.CAPITAL else 1)
        elif not code & tokens.WEAK_MARK:
            ending = mix(ending, code >> IDENTITY_SHIFT)
    for n in range(len(MARK_FLAGS)):
        traits[Trait.MARKS.value + n] = flags & MARK_FLAGS[n]
    traits[Trait.LAST_WORD.value] = words[-1] if len(words) else 0
    traits[Trait.LENGTH.value] = _bucket(LENGTH_EDGES, len(words))
    traits[Trait.ROUGH_LENGTH.value] = 1 + (len(words) >= 2) + (len(words) >= 5)
    traits[Trait.SHORT_TEXT.value] = opening if len(words) <= 2 else 0
    traits[Trait.FLUENT_LENGTH.value] = 1 + min(len(fluent), 6)
    traits[Trait.ENDING.value] = ending
    traits[Trait.CAPITALISED.value] = capitalised


@kernel()
def _place_in_dialogue(
    dialogues: np.ndarray,
    speakers: np.ndarray,
    items: np.ndarray,
    starts: np.ndarray,
    traits: np.ndarray,
) -> np.ndarray:
    """Return the links, and fill in the traits that depend on earlier utterances."""
    links = np.full((len(dialogues), 4), -1, dtype=np.int64)
    latest = np.full(len(dialogues), -1, dtype=np.int64)
    spoken = np.zeros(len(dialogues), dtype=np.int64)
    for row in range(len(dialogues)):
        earlier = links[row, PREVIOUS] = latest[dialogues[row]]
        latest[dialogues[row]] = row
        traits[row, Trait.POSITION.value] = _bucket(POSITION_EDGES, spoken[dialogues[row]])
        spoken[dialogues[row]] += 1
        if earlier < 0:
            continue
        links[earlier, NEXT] = row
        traits[row, Trait.NEW_SPEAKER.value] = 1 + (speakers[earlier] != speakers[row])
        for _ in range(REACH):
            link = OWN_LAST if speakers[earlier] == speakers[row] else OTHERS_LAST
            if links[row, link] < 0:
                links[row, link] = earlier
            earlier = links[earlier, PREVIOUS]
            if earlier < 0 or min(links[row, OWN_LAST], links[row, OTHERS_LAST]) >= 0:
                break
        if links[row, OTHERS_LAST] >= 0:
            words = stream_of(items, starts, row, Stream.WORDS.value)[:_ECHO_WORDS]
            heard = stream_of(items, starts, links[row, OTHERS_LAST], Stream.WORDS.value)
            echoed = 0
            for word in words:
                echoed += word in heard[-_ECHO_WORDS:]
            traits[row, Trait.ECHO.value] = 1 + (echoed > 0) + 3 * echoed // max(len(words), 1)
    return links
