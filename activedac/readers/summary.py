"""The line that says what was read."""

from collections import Counter
from collections.abc import Iterator

import numpy as np

from activedac.dialogue import NO_ACT, Corpus
from activedac.readers.answers import acts_in_cell
from activedac.readers.sentence_ends import has_several_sentences
from activedac.scheme import EXCEPT, NONE, Dimension
from activedac.wording import counted, listed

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
    ]
    schemes = [_describe_dimension(corpus, dimension) for dimension in corpus.dimensions]
    columns = dict(corpus.columns)
    if len(schemes) > 1:
        schemes = [f"{name}: {line}" for name, line in zip(corpus.answers, schemes, strict=True)]
        columns = {r: c for r, c in columns.items() if c not in corpus.act_columns.values()}
    else:
        counts.append(schemes.pop())
    used = [role if column == role else f"{role}={column}" for role, column in columns.items()]
    parts = [", ".join(counts), *schemes, f"columns {', '.join(used)}"]
    if (dense := corpus.utterances.dense) is not None:
        without = int(np.isnan(dense).all(axis=1).sum())
        lacking = f" ({counted(without, 'row')} without)" if without else ""
        parts.append(counted(dense.shape[1], "dense column") + lacking)
    line = f"Read {corpus.name}: {'; '.join([*parts, *corpus.remarks])}."
    return "".join(character if character.isprintable() else " " for character in line)


def _describe_dimension(corpus: Corpus, dimension: Dimension) -> str:
    answers = corpus.answers[dimension.name][dimension.applies_to(corpus.utterances.speaker)]
    acts = counted(
        len({act for answer in set(answers) for act in dimension.acts_in(answer)}), "act"
    )
    if dimension.several:
        acts += f" (several at once, {counted((answers == NONE).sum(), 'row')} with none)"
    if dimension.speakers:
        names = [name.removeprefix(EXCEPT) for name in dimension.speakers]
        acts += f" {'only' if tuple(names) == dimension.speakers else 'not'} for {listed(names)}"
    return f"{acts}, {np.count_nonzero(answers == NO_ACT):,} unlabelled"


def option_hints(corpus: Corpus) -> Iterator[str]:
    """Remarks on options that the data seems to need."""
    step = 1 + len(corpus) // _SAMPLE_ROWS
    whole = corpus.utterances.text[::step][~corpus.labelled[::step]]
    share = sum(map(has_several_sentences, whole)) / len(corpus.acts[::step])
    if share >= _MANY and not corpus.sentences:
        yield f"{share:.0%} of the turns hold several sentences, which `sentences=True` would split"
    single = (corpus.answers[d.name] for d in corpus.dimensions if not d.several)
    parts = {act: acts_in_cell(act) for answers in single for act in dict.fromkeys(answers)}
    uses = Counter(name for names in parts.values() for name in names)
    # A comma or a bar may be part of a name, unless what it separates occurs in other acts too.
    for act, names in parts.items():
        if len(names) > 1 and ("+" in act or act[0] == "[" or any(uses[n] > 1 for n in names)):
            yield f"{act!r} is read as one act, which `multi_label=True` would take for several"
            return
