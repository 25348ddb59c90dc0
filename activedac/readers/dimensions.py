"""From a corpus's columns to its dimensions, their answers, and the guesses."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from activedac.dialogue import NO_ACT, Corpus
from activedac.errors import UserError
from activedac.guesses import Guesses
from activedac.readers import answers as checks
from activedac.readers.acts import spelling_remarks
from activedac.readers.cells import column_text
from activedac.readers.codebook import Codebook
from activedac.readers.coded_speakers import coded_speakers
from activedac.readers.guess_columns import KnownActs
from activedac.readers.options import DIMENSION, GUESS, ROLES, ReadOptions
from activedac.readers.rules import SOURCE, Rules
from activedac.scheme import Dimension
from activedac.wording import counted, listed


def with_dimensions(corpus: Corpus, options: ReadOptions) -> Corpus:
    """The corpus with the answers in its act columns, in one spelling."""
    dimensions, codebook = options.dimensions(), options.codebook
    known = {dimension.name: codebook.acts_of(dimension.name) for dimension in dimensions}
    is_first_data = not options.recipe
    for dimension in dimensions:
        if is_first_data:
            checks.check_speakers(dimension.speakers, corpus.utterances.speaker, "The codebook")
        for act in known[dimension.name]:
            checks.check_act_name(act, dimension)

    columns = {d.name: c for d in dimensions if (c := corpus.columns.get(DIMENSION + d.name))}
    cells = _cells(corpus, KnownActs(dimensions, known), columns)
    answers, remarks = [], list(corpus.remarks)
    for dimension in dimensions:
        spelled, spellings = checks.spell_answers(
            cells[dimension.name], dimension, known[dimension.name]
        )
        answers.append(spelled)
        remarks += spelling_remarks("act", spellings)
        if codebook.dimensions:
            _check_labels(corpus, dimension, spelled, known, is_first_data)
    if is_first_data:
        dimensions = list(_with_speakers(corpus, dimensions, answers))

    roles = {role: column for role, column in corpus.columns.items() if DIMENSION not in role}
    if len(dimensions) == 1 and "act" in roles:
        columns[dimensions[0].name] = roles["act"]
    if column := columns.get(dimensions[0].name):
        roles["act"] = column
    return replace(
        corpus,
        dimensions=tuple(dimensions),
        acts=answers[0],
        later_acts=tuple(answers[1:]),
        columns=roles,
        act_columns=columns,
        remarks=tuple(dict.fromkeys(remarks)),
    )


def _cells(corpus: Corpus, known: KnownActs, columns: dict[str, str]) -> dict[str, np.ndarray]:
    """Each dimension's cells: in its own column, or those of the act column that are its acts."""
    shared = {known.dimensions[0]: corpus.acts}
    if len(known.dimensions) > 1:
        shared, unknown = known.distribute(corpus.acts, corpus.utterances.speaker)
        is_lost = np.all([cells == NO_ACT for cells in shared.values()], axis=0)
        is_lost &= checks.spell_answers(corpus.acts, Dimension())[0] != NO_ACT
        if lost := [*unknown, *corpus.acts[is_lost][:1]]:
            raise UserError(
                f"{lost[0]!r} in the column {corpus.columns['act']!r} is no answer that a "
                "dimension has for its speaker.\nCorrect it, or give each dimension a column: "
                f"{listed(known.acts)}."
            )
    cells = {dimension.name: answers for dimension, answers in shared.items()}
    for name, column in columns.items():
        own = column_text(corpus.table[column])
        cells[name] = np.where(own == NO_ACT, cells[name], own)
    return cells


def _check_labels(
    corpus: Corpus,
    dimension: Dimension,
    answers: np.ndarray,
    known: dict[str, list[str]],
    speakers_too: bool,
) -> None:
    said = corpus.utterances
    keys = pd.DataFrame({"answer": answers, "applies": dimension.applies_to(said.speaker)})
    for row in keys.drop_duplicates().index:
        try:
            checks.read_answer(answers[row], dimension, known)
            if speakers_too:
                checks.check_applies(dimension, said.speaker[row], answers[row])
        except UserError as error:
            raise UserError(f"In {corpus.name}, at {said.text[row][:40]!r}:\n{error}") from error


def _with_speakers(
    corpus: Corpus, dimensions: Sequence[Dimension], answers: Sequence[np.ndarray]
) -> Iterator[Dimension]:
    masks = [cells != NO_ACT for cells in answers]
    for dimension, mask in zip(dimensions, masks, strict=True):
        others = [other for other in masks if other is not mask]
        speakers = dimension.speakers or coded_speakers(corpus.utterances, mask, others)
        yield replace(dimension, speakers=speakers)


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
