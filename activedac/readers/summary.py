"""The line that says what was read."""

import numpy as np

from activedac.dialogue import NO_ACT, Corpus
from activedac.readers.sentence_ends import has_several_sentences
from activedac.wording import counted

_SAMPLE_ROWS = 2000
_MANY = 0.2  # Below this share, splitting would change too little to mention.


def describe(corpus: Corpus) -> str:
    """Say in one line what was read, from which columns, and what was assumed.

    Parameters
    ----------
    corpus : Corpus
        What `load` returned.

    Examples
    --------
    >>> print(describe(load("demo")))  # doctest: +ELLIPSIS
    Read demo: ... dialogues, ... utterances, ... acts, 0 unlabelled; columns dialogue, ...
    """
    counts = [
        counted(len(set(corpus.utterances.dialogue)), "dialogue"),
        counted(len(corpus), "utterance"),
        counted(len(set(corpus.acts) - {NO_ACT}), "act"),
        f"{np.count_nonzero(corpus.acts == NO_ACT):,} unlabelled",
    ]
    used = [
        role if column == role else f"{role}={column}" for role, column in corpus.columns.items()
    ]
    parts = [", ".join(counts), f"columns {', '.join(used)}"]
    if (dense := corpus.utterances.dense) is not None:
        without = int(np.isnan(dense).all(axis=1).sum())
        lacking = f" ({counted(without, 'row')} without)" if without else ""
        parts.append(counted(dense.shape[1], "dense column") + lacking)
    line = f"Read {corpus.name}: {'; '.join([*parts, *corpus.remarks])}."
    return "".join(character if character.isprintable() else " " for character in line)


def sentence_hint(corpus: Corpus) -> tuple[str, ...]:
    """A remark if many of the rows are unlabelled turns of several sentences."""
    step = 1 + len(corpus) // _SAMPLE_ROWS
    rows = list(zip(corpus.utterances.text[::step], corpus.acts[::step], strict=True))
    share = sum(act == NO_ACT and has_several_sentences(text) for text, act in rows) / len(rows)
    if share < _MANY:
        return ()
    return (f"{share:.0%} of the turns hold several sentences, which `sentences=True` would split",)
