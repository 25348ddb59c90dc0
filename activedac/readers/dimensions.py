"""From a corpus's columns to its dimensions and their answers."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

import numpy as np
import pandas as pd

from activedac.dialogue import NO_ACT, Corpus
from activedac.errors import UserError
from activedac.readers import answers as checks
from activedac.readers.acts import spelling_remarks
from activedac.readers.cells import column_text
from activedac.readers.coded_speakers import coded_speakers
from activedac.readers.guess_columns import KnownActs
from activedac.readers.options import DIMENSION, ReadOptions
from activedac.scheme import Dimension
from activedac.wording import listed


def with_dimensions(corpus: Corpus, options: ReadOptions) -> Corpus:
    """The corpus with the answers in its act columns, in one spelling."""
    dimensions, codebook = options.dimensions(), options.codebook
    known = {dimension.name: codebook.acts_of(dimension.name) for dimension in dimensions}
    is_first_data = not options.recipe
    if dimensions[1:] and not (is_first_data or options.given_or_remembered("act_column")):
        # The first data had a column for each dimension, so an act column is about something else.
        columns = {role: column for role, column in corpus.columns.items() if role != "act"}
        corpus = replace(corpus, acts=np.full(len(corpus), NO_ACT, dtype=object), columns=columns)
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
                "dimension has for its speaker.\nCorrect it, give each dimension a column "
                f'({listed(known.acts)}), or read no acts with `act_column="none"`.'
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
