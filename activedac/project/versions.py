"""Telling a later version of a dialogue from another dialogue that resembles it."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import regex

from activedac.project.alignment import Pair, close_pairs, equal_pairs, gaps, similarity

# The share of what one speaker says that may change. Chats with a bot differ only in what the
# user says, so each speaker is judged alone. Without a shared id, little may change.
MOST_CHANGE, _MOST_CHANGE_NO_ID = 0.25, 0.05
# Fewer turns than this are often the same by chance.
_TELLING_TURNS = 3
# So many equal turns are as good as an id, and then any two speakers may vouch for a version.
_LONG = 20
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
    differing = list(filter(all, gaps(equal, range(len(old)), range(len(new)))))
    # Comparing changed turns is slow, so long dialogues that share next to nothing stop here.
    if sum(min(map(len, gap)) for gap in differing) > max(_LONG, 10 * len(equal)):
        return None
    found, rewritten = Alignment(equal, [], []), []
    for left, right in differing:
        if " ".join(before[left.start : left.stop]) == " ".join(after[right.start : right.stop]):
            found.recut.extend(right)
            continue
        found.changed.extend(pairs := close_pairs(before, after, left, right))
        rewritten += [b for gap in gaps(pairs, left, right) if all(gap) for b in gap[1]]
    if not _share_enough(old, new, found, same_id):
        return None
    changes = dict.fromkeys([*(b for _, b in equal), *found.recut], 0.0)
    changes |= {b: _change(before[a], after[b]) for a, b in found.changed}
    changes |= dict.fromkeys(rewritten, 1.0)
    # Two chats that begin alike and then part for good are not one.
    if len(changes) > 2 and all(changes[b] > 0.5 for b in sorted(changes)[-2:]):
        return None
    by_speaker = _changes_by_speaker(new, changes)
    if len(equal) >= _LONG:
        return found if max(by_speaker[:2]) <= MOST_CHANGE else None
    return found if by_speaker[-1] <= (MOST_CHANGE if same_id else _MOST_CHANGE_NO_ID) else None


def _share_enough(
    old: Sequence[Said], new: Sequence[Said], found: Alignment, same_id: bool
) -> bool:
    shared = len(found.equal) + len(found.changed) + len(found.recut)
    if same_id:
        return shared >= min(_TELLING_TURNS, len(old), len(new))
    # What one speaker says alone may be an opening that every chat has.
    speakers = {new[b].speaker for _, b in found.equal}
    return shared >= _TELLING_TURNS and len(speakers) >= min(len({t.speaker for t in new}), 2)


def _changes_by_speaker(new: Sequence[Said], changes: dict[int, float]) -> list[float]:
    """The share of each speaker's letters that changed, the smallest first."""
    letters, changed = Counter[str](), Counter[str]()
    for place, change in changes.items():
        speaker, text = new[place]
        letters[speaker] += len(text)
        changed[speaker] += round(change * len(text))
    return sorted(changed[speaker] / max(count, 1) for speaker, count in letters.items())


def _change(old: str, new: str) -> float:
    """A turn with another number, such as that of an order, says something else altogether."""
    before, after = (Counter(regex.findall(r"\d+", text)) for text in (old, new))
    return 1.0 if before - after and after - before else 1 - similarity(old, new)
