"""Telling a later version of a dialogue from another dialogue that resembles it."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import regex

from activedac.project.alignment import Pair, close_pairs, equal_pairs, gaps, similarity

# The share of what one speaker says that may change. Chats with a bot differ only in what the
# user says, so each speaker is judged alone. Without a shared id, little may change.
MOST_CHANGE, _MOST_CHANGE_WITHOUT_ID = 0.25, 0.05
# Fewer turns than this are often the same by chance.
_TELLING_TURNS = 3
_WORD = regex.compile(r"[\w\p{So}]+")


class Said(NamedTuple):
    speaker: str
    text: str


class Alignment(NamedTuple):
    """The places of the `equal` and the `changed` turns in the old and the new version.

    `recut` are new turns with the words of old ones, but cut at other places.
    """

    equal: list[Pair]
    changed: list[Pair]
    recut: list[int]


def words_of(text: str) -> str:
    """A text without its letter case and punctuation."""
    return " ".join(_WORD.findall(text.casefold())) or text


def as_versions(old: Sequence[Said], new: Sequence[Said], same_id: bool) -> Alignment | None:
    """How `new` lines up with `old`, or None if it is another dialogue. Give `words_of` texts."""
    before, after = [turn.text for turn in old], [turn.text for turn in new]
    equal = equal_pairs(before, after)
    if not equal and not (same_id and min(len(old), len(new)) == 1):
        return None
    found, rewritten = Alignment(equal, [], []), []
    for left, right in filter(all, gaps(equal, range(len(old)), range(len(new)))):
        if " ".join(before[left.start : left.stop]) == " ".join(after[right.start : right.stop]):
            found.recut.extend(right)
            continue
        found.changed.extend(pairs := close_pairs(before, after, left, right))
        rewritten += filter(all, gaps(pairs, left, right))
    if not _share_enough(old, new, found, same_id):
        return None
    change = _most_change(old, new, found, rewritten)
    return found if change <= (MOST_CHANGE if same_id else _MOST_CHANGE_WITHOUT_ID) else None


def _share_enough(
    old: Sequence[Said], new: Sequence[Said], found: Alignment, same_id: bool
) -> bool:
    shared = len(found.equal) + len(found.changed) + len(found.recut)
    if same_id:
        return shared >= min(_TELLING_TURNS, len(old), len(new))
    # What one speaker says alone may be an opening that every chat has.
    speakers = {new[b].speaker for _, b in found.equal}
    return shared >= _TELLING_TURNS and len(speakers) >= min(len({t.speaker for t in new}), 2)


def _most_change(
    old: Sequence[Said], new: Sequence[Said], found: Alignment, rewritten: list[tuple[range, range]]
) -> float:
    """The largest share of a speaker's letters that changed, where the versions overlap."""
    sides = [
        *((new[b], 0.0) for b in [*(b for _, b in found.equal), *found.recut]),
        *((new[b], _change(old[a].text, new[b].text)) for a, b in found.changed),
        *((new[b], 1.0) for _, right in rewritten for b in right),
    ]
    letters, changed = Counter[str](), Counter[str]()
    for turn, change in sides:
        letters[turn.speaker] += len(turn.text)
        changed[turn.speaker] += round(change * len(turn.text))
    return max(changed[speaker] / max(count, 1) for speaker, count in letters.items())


def _change(old: str, new: str) -> float:
    """A turn with another number, such as that of an order, says something else altogether."""
    before, after = (Counter(regex.findall(r"\d+", text)) for text in (old, new))
    return 1.0 if before - after and after - before else 1 - similarity(old, new)
