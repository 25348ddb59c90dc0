"""Finding the stored dialogue of which a new one is a copy or a later version."""

import re
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from itertools import count

from activedac.project.versions import Alignment, Said, as_versions, words_of

# A folder's reader may put the file's name before an id, and `add` a number after it.
_FILE, _NUMBER = re.compile(r"^.*\.\w+:"), re.compile(r" \(\d+\)$")
# Bounds the time where many dialogues have one id: this many of the latest are compared in full.
_NAMESAKES = 3


@dataclass(frozen=True)
class StoredTurn:
    """A turn of the project.

    `versions` are all that it has said, the latest from the data first. One that a person has
    corrected or split `is_edited`, and data may not change it.
    """

    row: int
    dialogue: str
    versions: Sequence[Said]
    is_edited: bool = False


type Found = tuple[list[StoredTurn], Alignment]


def _own_id(id_: str) -> str:
    return _FILE.sub("", _NUMBER.sub("", id_))


def _is_same_id(stored: str, new: str) -> bool:
    if _FILE.match(stored) and _FILE.match(new):
        return new in (stored, _NUMBER.sub("", stored))
    return _own_id(stored) == _own_id(new)


class KnownDialogues:
    """A project's dialogues. Each can be taken as the match of one new dialogue.

    A new dialogue is compared with those that have its id. If its id was made up, it is compared
    with any that has the same turns.
    """

    def __init__(self, turns: Iterable[StoredTurn]) -> None:
        self.dialogues = defaultdict[str, list[StoredTurn]](list)
        for turn in turns:
            self.dialogues[turn.dialogue].append(turn)
        self._taken: set[str] = set()
        self._words: dict[int, list[str]] = {}
        self._namesakes = defaultdict[str, list[str]](list)
        # The keys begin with the data's own id, or with None for a search among all dialogues.
        self._copies = defaultdict[tuple[str | None, ...], deque[str]](deque)
        self._only_in: dict[tuple[str | None, str], str | None] = {}
        for id_, stored in self.dialogues.items():
            self._words |= {t.row: [words_of(said.text) for said in t.versions] for t in stored}
            texts = [self._words[turn.row][0] for turn in stored]
            self._namesakes[_own_id(id_)].append(id_)
            for scope in (_own_id(id_), None):
                self._copies[scope, *texts].append(id_)
                for text in set(texts):
                    self._only_in[scope, text] = None if (scope, text) in self._only_in else id_

    def take_copy(self, id_: str, new: list[Said], is_made_up: bool) -> Found | None:
        """A dialogue with the same words. The texts of `new` come from `words_of`."""
        texts = [turn.text for turn in new]
        copies = self._copies[None if is_made_up else _own_id(id_), *texts]
        if self._texts(self.dialogues.get(id_, [])) == texts:
            copies.appendleft(id_)
        while copies:
            if (copy := copies.popleft()) not in self._taken:
                self._taken.add(copy)
                return self.dialogues[copy], Alignment([(n, n) for n in range(len(new))], [], [])
        return None

    def take_version(self, id_: str, new: list[Said], is_made_up: bool) -> Found | None:
        """The dialogue that has most in common with `new`, among those that it is a version of."""
        texts, scope = {turn.text for turn in new}, None if is_made_up else _own_id(id_)
        votes = Counter(filter(None, (self._only_in.get((scope, turn.text)) for turn in new)))
        likely = [id_, *self._namesakes[_own_id(id_)][-_NAMESAKES:], *dict(votes.most_common(1))]
        found = []
        for other in dict.fromkeys(likely):
            if other in self.dialogues and other not in self._taken:
                stored = self._with_later_pieces(other, new)
                old = [Said(t.versions[0].speaker, self._version(t, texts)) for t in stored]
                if alignment := as_versions(old, new, _is_same_id(other, id_)):
                    found.append((stored, alignment))
        best = max(found, key=lambda pair: len(pair[1].equal), default=None)
        if best:
            self._taken.update(turn.dialogue for turn in best[0])
        return best

    def _texts(self, turns: list[StoredTurn]) -> list[str]:
        return [self._words[turn.row][0] for turn in turns]

    def _version(self, turn: StoredTurn, wanted: set[str]) -> str:
        versions = self._words[turn.row]
        return next((text for text in versions if text in wanted), versions[0])

    def _with_later_pieces(self, id_: str, new: list[Said]) -> list[StoredTurn]:
        """Release 0.2.0 stored what a dialogue had grown by as `ID (2)`, `ID (3)` and so on."""
        turns, texts = self.dialogues[id_], [turn.text for turn in new]
        for number in count(2):
            piece = self.dialogues.get(f"{id_} ({number})")
            if not piece or self._texts(turns + piece) != texts[: len(turns) + len(piece)]:
                break
            turns = turns + piece
        return turns
