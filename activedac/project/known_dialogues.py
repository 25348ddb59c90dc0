"""Telling which of some dialogues a project has already."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace
from itertools import accumulate, count

import numpy as np
import pandas as pd

from activedac.dialogue import Corpus

# Shorter dialogues are alike by chance.
_TELLING_TURNS = 3
# A dialogue that shares its id and this much of its turns with a stored one is an edited copy.
_SAME_SHARE = 0.8
_OUR_NUMBER = r" \(\d+\)$"


def _unspaced(text: str) -> str:
    """Texts are compared without spaces, so that cutting them into sentences changes nothing."""
    return "".join(text.split())


def _plain_id(dialogue: str) -> str:
    """An id without what was made up for it: a folder's file name, a chat's place, our number."""
    return re.sub(r"^chat \d+$", "", re.sub(_OUR_NUMBER, "", dialogue).rpartition(":")[2])


class KnownDialogues:
    """A project's dialogues. One is known again by its id and texts, or without ids by its texts.

    Attributes
    ----------
    count : int
        How many dialogues were found to be known.
    edited, renamed : list of str
        The ids of known dialogues that differ a little, and those given to new ones.
    """

    def __init__(self, turns: Iterable[tuple[str, str]], have_ids: bool) -> None:
        self._have_ids = have_ids
        self._turns = defaultdict[str, list[str]](list)
        for dialogue, text in turns:
            self._turns[dialogue].append(_unspaced(text))
        self._copies = Counter(self._key(id_, texts) for id_, texts in self._turns.items())
        # A dialogue that grew is stored in pieces, which share an id but for our number.
        self._pieces = defaultdict[str, list[list[str]]](list)
        self._id_by_opening: dict[tuple[str, ...], str] = {}
        for dialogue, texts in self._turns.items():
            self._pieces[shared_id := re.sub(_OUR_NUMBER, "", dialogue)].append(texts)
            if len(texts) >= _TELLING_TURNS and not have_ids:
                self._id_by_opening.setdefault(tuple(texts[:_TELLING_TURNS]), shared_id)
        self.count, self.edited, self.renamed = 0, list[str](), list[str]()

    def _key(self, dialogue: str, texts: list[str]) -> tuple[str, str]:
        return _plain_id(dialogue) if self._have_ids else "", "".join(texts)

    def new_part_of(self, corpus: Corpus) -> Corpus:
        """The utterances that are new, with dialogue ids that no stored dialogue has."""
        spoken, kept, ids = corpus.utterances, [], []
        taken = {*self._turns, *spoken.dialogue}
        groups = pd.Series(spoken.dialogue).groupby(spoken.dialogue, sort=False).indices
        for dialogue, rows in groups.items():
            texts = [_unspaced(text) for text in spoken.text[rows]]
            namesake = self._id_by_opening.get(tuple(texts[:_TELLING_TURNS]), dialogue)
            known = self._known_turns(namesake, texts)
            if known == len(rows):
                self.count += 1
                continue
            if (dialogue := namesake if known else dialogue) in self._turns:
                free = (id_ for n in count(2) if (id_ := f"{dialogue} ({n})") not in taken)
                taken.add(dialogue := next(free))
                self.renamed += [dialogue] * self._have_ids
            kept += rows[known:].tolist()
            ids += [dialogue] * (len(rows) - known)
        rows, dialogues = np.array(kept, dtype=np.intp), np.array(ids, dtype=object)
        table = corpus.table.iloc[rows].copy()
        if column := corpus.columns.get("dialogue"):
            table[column] = np.where(dialogues == spoken.dialogue[rows], table[column], dialogues)
        utterances = replace(spoken.take(rows), dialogue=dialogues)
        return replace(corpus, utterances=utterances, acts=corpus.acts[rows], table=table)

    def _known_turns(self, dialogue: str, texts: list[str]) -> int:
        """How many of a dialogue's first turns are stored. One that has grown has more."""
        if self._copies[key := self._key(dialogue, texts)] > 0:
            self._copies[key] -= 1
            return len(texts)
        whole, done = "".join(texts), 0
        namesakes = self._pieces.get(dialogue, [])
        for stored in namesakes:
            joined = "".join(stored)
            if len(texts) >= _TELLING_TURNS and joined.startswith(whole):
                return len(texts)
            if (done or len(stored) >= _TELLING_TURNS) and whole.startswith(joined, done):
                done += len(joined)
        if done:
            return sum(end <= done for end in accumulate(map(len, texts)))
        if self._have_ids and any(_is_edited_copy(texts, stored) for stored in namesakes):
            self.edited.append(dialogue)
            return len(texts)
        return 0


def _is_edited_copy(texts: list[str], stored: list[str]) -> bool:
    shared = (Counter(texts) & Counter(stored)).total()
    return shared >= max(_TELLING_TURNS, _SAME_SHARE * len(texts))
