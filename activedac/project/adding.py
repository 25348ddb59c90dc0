"""Reading more data for a project, and checking that it fits."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from activedac.dialogue import Corpus
from activedac.errors import UserError
from activedac.files import is_project
from activedac.project import updating
from activedac.project.guess_sources import current_recipe
from activedac.project.ids import ID, parse_id
from activedac.project.matching import KNOWN
from activedac.project.records import Added
from activedac.project.store import acts, dimensions, log
from activedac.project.store.database import Database
from activedac.readers import ReadOptions, load
from activedac.readers.answers import spell_answers
from activedac.readers.cells import column_text
from activedac.readers.codebook import Codebook
from activedac.readers.formats import read_table
from activedac.scheme import Dimension
from activedac.wording import listed

_ROWS_CHECKED_FOR_IDS = 100


def read_alike(db: Database, data: Any, options: ReadOptions) -> Corpus:
    """Read more data as the first was read, wherever `options` and the data allow."""
    if isinstance(data, str | Path) and is_project(data):
        raise UserError(f"{data} is a project. Export it as a table, and add that.")
    stored = dimensions.stored(db)
    codebook = Codebook.of({one.name: acts.ids_by_name(db, one.id) for one in stored})
    scheme = [Dimension(one.name, one.speakers, one.several) for one in stored]
    recipe = current_recipe(db) | {"dimensions": [one.to_json() for one in scheme]}
    if scheme != [Dimension()]:
        codebook = replace(codebook, dimensions=tuple(scheme))
    try:
        corpus = load(data, replace(options, acts=codebook, recipe=recipe))
    except UserError:
        # A sheet that was cut down to its ids and acts can't be read as data.
        table = pd.DataFrame()
        if isinstance(data, str | Path) and (path := Path(data).expanduser()).is_file():
            with suppress(UserError):
                table = read_table(path, [ID])
        _refuse_own_sheet(db, table, str(data))
        raise
    return _in_dimensions(db, corpus, codebook, scheme)


def _in_dimensions(
    db: Database, corpus: Corpus, codebook: Codebook, scheme: list[Dimension]
) -> Corpus:
    """The corpus with the project's dimensions. A column may have one's earlier name."""
    given, ids = corpus.answers, {one.id: one for one in dimensions.stored(db)}
    if len(given) == len(scheme) == 1:
        given = {scheme[0].name: corpus.acts}
    if any(new.several for new in corpus.dimensions) and not any(one.several for one in scheme):
        raise UserError(
            "This project takes one act an utterance. Allow more with `acts --several`."
        )
    answers = {one.name: given.pop(one.name, np.full(len(corpus), "", object)) for one in scheme}
    for name, id_ in dimensions.earlier_names(db).items():
        if (one := ids.get(id_)) and name in corpus.table and not any(answers[one.name]):
            cells, known = column_text(corpus.table[name]), codebook.acts_of(one.name)
            answers[one.name] = spell_answers(cells, one, known)[0]
            given.pop(name, None)
    if unknown := [name for name, cells in given.items() if any(cells)]:
        raise UserError(f"The project has no dimension {unknown[0]!r}. Add it with `acts` first.")
    first, *later = answers.values()
    return replace(corpus, dimensions=tuple(scheme), acts=first, later_acts=tuple(later))


def has(db: Database, corpus: Corpus) -> bool:
    """Whether the project has every row of a corpus."""
    matches = updating.match(db, updating.stored_turns(db), corpus)
    return all(match.outcome == KNOWN for match in matches)


def add(db: Database, corpus: Corpus, author: str, tab: str | None) -> Added:
    """Take in all that is new in a corpus, as one entry of the log."""
    _refuse_own_sheet(db, corpus.table, corpus.name)
    corpus = _with_dense_columns(corpus, db.get("dense_names"))
    with log.change(db, log.ADD, author, tab) as entry:
        added = updating.update(db, corpus, author)
        entry.summary = f"Added {corpus.name}. {added.summary()}"
    return added


def _refuse_own_sheet(db: Database, table: pd.DataFrame, name: str) -> None:
    cells, own = table.head(_ROWS_CHECKED_FOR_IDS).to_numpy().ravel(), db.get("fingerprint")
    found = (parse_id(cell) for cell in cells if isinstance(cell, str))
    if any(id_ and id_[0] == own for id_ in found):
        raise UserError(
            f"{name} is a sheet or an export of this project. Take in its answers with `import`, "
            "or delete its column of ids to add it as data."
        )


def _with_dense_columns(corpus: Corpus, names: list[str]) -> Corpus:
    """The corpus with its numeric columns in the project's order."""
    if set(corpus.dense_names) != set(names):
        raise UserError(
            f"The project's numeric columns are {listed(names) or 'none'}, but the new data's are "
            f"{listed(corpus.dense_names) or 'none'}. Give the same ones with `dense_columns`."
        )
    if corpus.utterances.dense is None:
        return corpus
    order = np.array([corpus.dense_names.index(name) for name in names], dtype=np.intp)
    utterances = replace(corpus.utterances, dense=corpus.utterances.dense[:, order])
    return replace(corpus, utterances=utterances, dense_names=tuple(names))
