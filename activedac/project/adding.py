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
from activedac.project.ids import ID, parse_id
from activedac.project.matching import KNOWN
from activedac.project.records import Added
from activedac.project.store import acts, log
from activedac.project.store.database import Database
from activedac.project.tag_set import TagSet
from activedac.readers import ReadOptions, load
from activedac.readers.formats import read_table
from activedac.wording import listed

_ROWS_CHECKED_FOR_IDS = 100


def read_alike(db: Database, data: Any, options: ReadOptions) -> Corpus:
    """Read more data as the first was read, wherever `options` and the data allow."""
    if isinstance(data, str | Path) and is_project(data):
        raise UserError(f"{data} is a project. Export it as a table, and add that.")
    try:
        return load(
            data, replace(options, acts=tuple(acts.ids_by_name(db)), recipe=db.get("recipe"))
        )
    except UserError:
        # A sheet that was cut down to its ids and acts can't be read as data.
        table = pd.DataFrame()
        if isinstance(data, str | Path) and (path := Path(data).expanduser()).is_file():
            with suppress(UserError):
                table = read_table(path, [ID])
        _refuse_own_sheet(db, table, str(data))
        raise


def has(db: Database, corpus: Corpus) -> bool:
    """Whether the project has every row of a corpus."""
    matches = updating.match(db, updating.stored_turns(db), corpus)
    return all(match.outcome == KNOWN for match in matches)


def add(db: Database, corpus: Corpus, tag_set: TagSet, author: str, tab: str | None) -> Added:
    """Take in all that is new in a corpus, as one entry of the log."""
    _refuse_own_sheet(db, corpus.table, corpus.name)
    corpus = _with_dense_columns(corpus, db.get("dense_names"))
    with log.change(db, log.ADD, author, tab) as entry:
        added = updating.update(db, corpus, tag_set)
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
