"""Splitting turns into sentences, and joining the sentences that subtitles cut in two."""

import re
from bisect import bisect_right
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import pandas as pd

from activedac.dialogue import Corpus
from activedac.readers.codebook import Codebook
from activedac.readers.column_names import column_key
from activedac.readers.guess_sources import with_rules
from activedac.readers.limits import check_shape
from activedac.readers.rules import Rules
from activedac.readers.sentence_ends import SentenceFinder, ends_sentence, learn_abbreviations
from activedac.readers.spacing import gap_between
from activedac.readers.times import seconds
from activedac.wording import counted

# A longer silence ends an utterance, even with no full stop.
_LONGEST_PAUSE_SECONDS = 2.0
# In a dialogue with fewer finished rows than this share, a missing full stop means nothing.
_PUNCTUATED_SHARE = 0.1
_ELLIPSIS = re.compile(r"(\.\.\.|…)$")


class _Sentence(NamedTuple):
    """A sentence, and the rows in which it starts and ends."""

    first: int
    last: int
    text: str


def split_sentences(corpus: Corpus, abbreviations: Sequence[str] | None = None) -> Corpus:
    """Give each sentence of the unlabelled turns a row of its own.

    A part keeps its turn's columns and their guesses, and rules are matched anew. The column
    `turn` numbers the turns of each dialogue.

    Parameters
    ----------
    corpus : Corpus
        One that is already split is returned as it is.
    abbreviations : sequence of str, optional
        Another corpus's `abbreviations`, to split as that one was. By default they are learned.

    Examples
    --------
    >>> split_sentences(load(["Hi. Can you help?"])).utterances.text.tolist()
    ['Hi.', 'Can you help?']
    """
    if corpus.sentences:
        return corpus
    if abbreviations is None:
        abbreviations = learn_abbreviations(corpus.utterances.text)
    goes_on = _continuations(corpus)
    sentences = list(_sentences(corpus, goes_on, SentenceFinder(abbreviations)))
    check_shape(corpus.name, len(sentences), corpus.table.shape[1])
    first, last = (np.array([sentence[end] for sentence in sentences]) for end in (0, 1))
    texts = np.array([sentence.text for sentence in sentences], dtype=object)

    parts = replace(corpus, table=_with_turn_numbers(corpus)).take(first)
    table = parts.table
    table[corpus.columns.get("text", "text")] = texts
    if end := _time_column(table, "end"):
        table[end] = corpus.table[end].to_numpy()[last]
    table.index = pd.Index(np.argsort(np.argsort(table.index.to_numpy(), kind="stable")))
    split = replace(
        parts,
        utterances=replace(parts.utterances, text=texts),
        table=table,
        sentences=True,
        index=None,
        abbreviations=tuple(abbreviations),
        recipe=corpus.recipe | {"sentences": True, "abbreviations": list(abbreviations)},
        remarks=(*corpus.remarks, f"split {counted(len(corpus), 'turn')} into sentences"),
    )
    rules = Rules.from_json(corpus.recipe.get("rules", ()))
    return with_rules(split, rules, Codebook()) if rules.rules else split


def _with_turn_numbers(corpus: Corpus) -> pd.DataFrame:
    """The table with a column `turn`, unless the source has its own."""
    if "turn" in map(column_key, corpus.table.columns):
        return corpus.table
    # Rows that stand alone are numbered through, or their parts could not be told apart.
    dialogues = corpus.utterances.dialogue if "dialogue" in corpus.columns else [0] * len(corpus)
    numbers = pd.Series(dialogues).groupby(np.asarray(dialogues)).cumcount() + 1
    return corpus.table.assign(turn=numbers.to_numpy())


def _time_column(table: pd.DataFrame, which: str) -> str | None:
    return next((name for name in table if column_key(name) in (which, f"{which}time")), None)


def _times(column: pd.Series) -> np.ndarray:
    clocks = column.map(lambda cell: seconds(str(cell))).astype(float)
    return pd.to_numeric(column, errors="coerce").astype(float).fillna(clocks).to_numpy()


def _continuations(corpus: Corpus) -> np.ndarray:
    """Whether each row goes on with an unfinished sentence of the row before it."""
    start, end = _time_column(corpus.table, "start"), _time_column(corpus.table, "end")
    if not start or not end:
        return np.zeros(len(corpus), dtype=bool)
    said, unlabelled = corpus.utterances, ~corpus.labelled
    finished = np.array([ends_sentence(text) for text in said.text])
    share = pd.Series(finished).groupby(said.dialogue).transform("mean").to_numpy()
    trails_off = [
        bool(_ELLIPSIS.search(before[-3:])) and text.lstrip(".… ")[:1].islower()
        for before, text in zip(said.text, said.text[1:], strict=False)
    ]
    pauses = _times(corpus.table[start])[1:] - _times(corpus.table[end])[:-1]
    goes_on = (
        (~finished[:-1] | np.array(trails_off, dtype=bool))
        & (share[1:] >= _PUNCTUATED_SHARE)
        & (pauses <= _LONGEST_PAUSE_SECONDS)
        & (said.dialogue[1:] == said.dialogue[:-1])
        & (said.speaker[1:] == said.speaker[:-1])
        & unlabelled[1:]
        & unlabelled[:-1]
    )
    return np.append(False, goes_on)


def _sentences(corpus: Corpus, goes_on: np.ndarray, finder: SentenceFinder) -> Iterator[_Sentence]:
    texts, labelled = corpus.utterances.text, corpus.labelled
    firsts = np.flatnonzero(~goes_on).tolist()
    for first, after in zip(firsts, [*firsts[1:], len(corpus)], strict=True):
        pieces, offsets = [texts[first]], [0]
        for row in range(first + 1, after):
            offsets.append(offsets[-1] + len(pieces[-1]))
            pieces.append(gap_between(texts[row - 1], texts[row]) + texts[row])
        turn = "".join(pieces)
        if labelled[first] or not turn.strip():
            yield _Sentence(first, after - 1, turn)
            continue
        for begin, end in finder.spans(turn):
            rows = (first + bisect_right(offsets, at) - 1 for at in (begin, end - 1))
            yield _Sentence(next(rows), next(rows), turn[begin:end])
