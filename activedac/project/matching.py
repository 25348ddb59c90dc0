"""Matching new data with a project's turns: each row is known, corrected, new or refused."""

from collections import Counter, defaultdict, deque
from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import count, pairwise
from typing import NamedTuple

from activedac.project.alignment import similarity
from activedac.project.candidates import KnownDialogues, StoredTurn
from activedac.project.versions import MOST_CHANGE, Alignment, Said, words_of

KNOWN, CORRECTED, NEW, REFUSED = "known", "corrected", "new", "refused"


class Match(NamedTuple):
    """What a row of the new data is, and the `dialogue` that it belongs to in the project.

    `row` is its stored turn, if it has exactly one. A new row goes in front of the stored row
    `before`, or else at the end of its dialogue.
    """

    outcome: str
    dialogue: str
    row: int | None = None
    before: int | None = None


def match_dialogues(
    stored: Iterable[StoredTurn], new: dict[str, list[Said]], made_up: Collection[str]
) -> dict[str, list[Match]]:
    """Match each new dialogue. The ids in `made_up` did not come with the data."""
    index = KnownDialogues(stored)
    words = {id_: [Said(t.speaker, words_of(t.text)) for t in turns] for id_, turns in new.items()}
    # Copies go first, so that a dialogue that only resembles a stored one can't take its place.
    copies = {id_: index.take_copy(id_, words[id_], id_ in made_up) for id_ in new}
    taken, matches = {*index.dialogues, *new}, {}
    numbers = defaultdict[str, Iterator[int]](lambda: count(2))
    for id_, turns in new.items():
        if found := copies[id_] or index.take_version(id_, words[id_], id_ in made_up):
            matches[id_] = _in_place(*found, turns)
            continue
        name = id_
        while name in index.dialogues or (name != id_ and name in taken):
            name = f"{id_} ({next(numbers[id_])})"
        matches[id_] = [Match(NEW, name)] * len(turns)
    return matches


def match_lone_rows(stored: Sequence[StoredTurn], new: Sequence[Said]) -> list[Match]:
    """Match rows that have no dialogues. They are known by their text, once for each copy.

    A row is corrected only if it is much like a missing one, and has its place among known rows.
    """
    sizes = Counter(turn.dialogue for turn in stored)
    lone = [turn for turn in stored if sizes[turn.dialogue] == 1]
    by_text = defaultdict[str, deque[int]](deque)
    for place, turn in enumerate(lone):
        for text in {_spaced(said.text) for said in turn.versions}:
            by_text[text].append(place)
    places: dict[int, int] = {}
    used: set[int] = set()
    for at, said in enumerate(new):
        copies = by_text[_spaced(said.text)]
        while copies and at not in places:
            if (place := copies.popleft()) not in used:
                places[at] = place
                used.add(place)
    known = [(-1, -1), *places.items(), (len(new), len(lone))] if places else []
    for (a, first), (b, last) in pairwise(known):
        if last - first == b - a or (b == len(new) and last - first < b - a):
            for at, place in zip(range(a + 1, b), range(first + 1, last), strict=False):
                texts = words_of(lone[place].versions[0].text), words_of(new[at].text)
                if place not in used and similarity(*texts) >= 1 - MOST_CHANGE:
                    places[at] = place
                    used.add(place)
    free = (name for number in count(len(sizes) + 1) if (name := str(number)) not in sizes)
    return [
        _compared(lone[places[at]], said) if at in places else Match(NEW, next(free))
        for at, said in enumerate(new)
    ]


def _spaced(text: str) -> str:
    return " ".join(text.split())


def _compared(turn: StoredTurn, said: Said) -> Match:
    is_known = any(
        _spaced(said.text) == _spaced(text) and said.speaker.casefold() in ("", speaker.casefold())
        for speaker, text in turn.versions
    )
    outcome = KNOWN if is_known else REFUSED if turn.is_edited else CORRECTED
    return Match(outcome, turn.dialogue, turn.row)


def _in_place(old: list[StoredTurn], found: Alignment, new: list[Said]) -> list[Match]:
    places, recut = {b: a for a, b in [*found.equal, *found.changed]}, set(found.recut)
    matches, following = [], Match(NEW, old[-1].dialogue)
    for at in reversed(range(len(new))):
        if at in places:
            turn = old[places[at]]
            matches.append(_compared(turn, new[at]))
            following = Match(NEW, turn.dialogue, before=turn.row)
        else:
            matches.append(Match(KNOWN, following.dialogue) if at in recut else following)
    return matches[::-1]
