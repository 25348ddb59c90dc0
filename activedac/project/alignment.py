"""Lining up two versions of a dialogue, turn by turn, in about linear time."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import pairwise, takewhile

type Pair = tuple[int, int]

# difflib's own cutoff for a close match.
_CLOSE = 0.6
# These two bound the time: how far a changed turn is looked for, and the length from which texts
# are compared by words instead of letters.
_LOOK_AHEAD, _LONG_TEXT = 10, 200


def similarity(first: str, second: str) -> float:
    """How much of two texts is the same, from 0 to 1."""
    if first == second:
        return 1.0
    if max(len(first), len(second)) >= _LONG_TEXT:
        return SequenceMatcher(None, first.split(), second.split()).ratio()
    return SequenceMatcher(None, first, second).ratio()


def equal_pairs(old: Sequence[str], new: Sequence[str]) -> list[Pair]:
    """The places of texts that both versions have in the same order. It is a patience diff."""
    pairs, stretches = [], [(range(len(old)), range(len(new)))]
    while stretches:
        left, right = stretches.pop()
        found = _anchors(old, new, left, right) or _equal_ends(old, new, left, right)
        if found:
            pairs += found
            stretches += [gap for gap in gaps(found, left, right) if all(gap)]
    return sorted(pairs)


def gaps(pairs: Sequence[Pair], left: range, right: range) -> Iterator[tuple[range, range]]:
    """The stretches of each version before, between and after the pairs. Some are empty."""
    ends = [(left.start - 1, right.start - 1), *pairs, (left.stop, right.stop)]
    return ((range(a + 1, c), range(b + 1, d)) for (a, b), (c, d) in pairwise(ends))


def close_pairs(old: Sequence[str], new: Sequence[str], left: range, right: range) -> list[Pair]:
    """Which texts of a gap became which: one for one, or else each the closest that follows."""
    if len(left) == len(right):
        return list(zip(left, right, strict=True))
    if len(left) > len(right):
        return [(a, b) for b, a in close_pairs(new, old, right, left)]
    pairs, start = [], right.start
    # A dialogue that grew at its start has its old turns at the end of the gap.
    last = right[-len(left) - _LOOK_AHEAD :][: 2 * _LOOK_AHEAD]
    for a in left:
        near = {*range(start, right.stop)[:_LOOK_AHEAD], *(b for b in last if b >= start)}
        score, b = max(((similarity(old[a], new[b]), -b) for b in near), default=(0, 0))
        if score >= _CLOSE:
            pairs.append((a, -b))
            start = 1 - b
    return pairs


def _anchors(old: Sequence[str], new: Sequence[str], left: range, right: range) -> list[Pair]:
    """The longest chain, in order, of texts that the two stretches have equally often."""
    places = defaultdict[str, tuple[list[int], list[int]]](lambda: ([], []))
    for side, (texts, stretch) in enumerate([(old, left), (new, right)]):
        for place in stretch:
            places[texts[place]][side].append(place)
    pairs = sorted(
        pair for a, b in places.values() if len(a) == len(b) for pair in zip(a, b, strict=True)
    )
    # The longest increasing subsequence: `ends[k]` is the best end of a chain of k + 1 pairs.
    ends: list[Pair] = []
    previous: dict[Pair, Pair] = {}
    for pair in pairs:
        length = bisect_left(ends, pair[1], key=lambda end: end[1])
        if length:
            previous[pair] = ends[length - 1]
        ends[length : length + 1] = [pair]
    chain = ends[-1:]
    while chain and chain[-1] in previous:
        chain.append(previous[chain[-1]])
    return chain[::-1]


def _equal_ends(old: Sequence[str], new: Sequence[str], left: range, right: range) -> list[Pair]:
    """The equal texts at one end of two stretches, by preference next to an earlier match."""
    ends = [zip(left, right, strict=False), zip(reversed(left), reversed(right), strict=False)]
    precedes_all_matches = left.start == 0 and left.stop < len(old)
    for end in reversed(ends) if precedes_all_matches else ends:
        if found := list(takewhile(lambda pair: old[pair[0]] == new[pair[1]], end)):
            return sorted(found)
    return []
