"""Giving a corpus the guesses of its columns and of rules."""

from collections import Counter
from dataclasses import replace

import numpy as np

from activedac.dialogue import Corpus
from activedac.guesses import Guesses
from activedac.readers.cells import column_text
from activedac.readers.codebook import Codebook
from activedac.readers.guess_columns import KnownActs
from activedac.readers.options import GUESS, ROLES
from activedac.readers.rules import SOURCE, Rules
from activedac.wording import counted, listed


def with_guess_columns(corpus: Corpus, codebook: Codebook) -> Corpus:
    """The corpus with the guesses in its columns, whose roles `with_dimensions` has left in."""
    roles = {role: column for role, column in corpus.columns.items() if role in ROLES}
    for role, column in corpus.columns.items():
        if role.startswith(GUESS):
            source, cells = role.removeprefix(GUESS), column_text(corpus.table[column])
            known, speakers = _known_acts(corpus, codebook), corpus.utterances.speaker
            corpus = _with_source(corpus, source, *known.guesses(source, cells, speakers, source))
    return replace(corpus, columns=roles)


def with_rules(corpus: Corpus, rules: Rules, codebook: Codebook) -> Corpus:
    """The corpus with the guesses of `rules`, in place of any earlier rules'."""
    others = tuple(guesses for guesses in corpus.guesses if guesses.source != SOURCE)
    corpus = replace(corpus, guesses=others, recipe=corpus.recipe | {"rules": rules.to_json()})
    known = _known_acts(corpus, codebook)
    return _with_source(corpus, SOURCE, *rules.guesses(corpus.utterances, known))


def _known_acts(corpus: Corpus, codebook: Codebook) -> KnownActs:
    """A dimension's acts are all known if they are stated, or if it is labelled throughout."""
    acts = dict(KnownActs.in_answers(corpus.dimensions, corpus.answers).acts)
    incomplete = []
    for dimension in corpus.dimensions:
        name, applies = dimension.name, dimension.applies_to(corpus.utterances.speaker)
        acts[name] = list(dict.fromkeys([*(stated := codebook.acts_of(name)), *acts[name]]))
        if not stated and not all(corpus.answers[name][applies]):
            incomplete.append(name)
    return KnownActs(corpus.dimensions, acts, incomplete)


def _with_source(
    corpus: Corpus, source: str, guesses: list[Guesses], unknown: Counter[str]
) -> Corpus:
    rows = int(np.any([one.covered for one in guesses], axis=0).sum())
    remark = f"guesses from {source!r} for {counted(rows, 'row')}"
    if unknown:
        names = listed(name for name, _ in unknown.most_common())
        remark += f", and {unknown.total():,} left out for naming no known act: {names}"
    return replace(corpus, guesses=(*corpus.guesses, *guesses), remarks=(*corpus.remarks, remark))
