"""Taking more data into a project."""

from contextlib import suppress
from dataclasses import replace
from glob import escape
from pathlib import Path
from typing import Any

import numpy as np

from activedac.dialogue import NO_ACT, Corpus
from activedac.errors import UserError
from activedac.files import is_project
from activedac.project.known_dialogues import KnownDialogues
from activedac.project.records import Added
from activedac.project.store import acts, appending, log, turns
from activedac.project.store.database import Database
from activedac.project.tag_set import TagSet
from activedac.readers import ReadOptions, load
from activedac.wording import counted, listed


def read_alike(db: Database, data: Any, options: ReadOptions) -> Corpus:
    """Read more data as the first was read, wherever `options` and the data allow."""
    if isinstance(data, Corpus):
        return data
    if isinstance(data, str | Path) and is_project(data):
        raise UserError(f"{data} is a project. Export it as a table, and add that.")
    options = replace(
        options,
        acts=tuple(acts.ids_by_name(db)),
        dense_columns=options.dense_columns or tuple(map(escape, db.get("dense_names"))),
    )
    if db.get("sentences"):
        options = replace(options, sentences=True, abbreviations=tuple(db.get("abbreviations")))
    # Format 1 kept no options, but it kept the columns that they led to.
    columns = {f"{role}_column": name for role, name in db.get("columns").items()}
    usual = {k: v for k, v in db.get("reading", columns).items() if v and not getattr(options, k)}
    # New data often comes without the column of acts.
    unlabelled = {k: v for k, v in usual.items() if k != "act_column" or v == "none"}
    for guess in filter(None, [usual, unlabelled]):
        with suppress(UserError):
            return load(data, replace(options, **guess))
    return load(data, options)


def known_dialogues(db: Database, corpus: Corpus) -> KnownDialogues:
    have_ids = "dialogue" in corpus.columns and "dialogue" in db.get("columns")
    return KnownDialogues(((turn.dialogue, turn.text) for turn in turns.stored_turns(db)), have_ids)


def add(db: Database, corpus: Corpus, tag_set: TagSet, author: str, tab: str | None) -> Added:
    """Append the dialogues that the project lacks, all or none."""
    corpus = _with_dense_columns(corpus, db.get("dense_names"))
    corpus = _named_after_its_file(corpus)
    with log.change(db, log.ADD, author, tab) as entry:
        known = known_dialogues(db, corpus)
        corpus = known.new_part_of(corpus)
        entry.summary, new_acts = f"Added {counted(len(corpus), 'utterance')}.", []
        if len(corpus):
            names, given = acts.ActNames(db), sorted(set(corpus.acts) - {NO_ACT})
            new_acts = tag_set.extend([name for name in given if not names.meaning(name)])
            names = acts.ActNames(db)
            appending.append(db, corpus, {name: names.meaning(name) for name in given})
    dialogues = len(set(corpus.utterances.dialogue))
    return Added(dialogues, len(corpus), known.count, known.edited, known.renamed, new_acts)


def _named_after_its_file(corpus: Corpus) -> Corpus:
    """Give a lone transcript the id that it would get in a folder."""
    spoken = corpus.utterances
    if "dialogue" in corpus.columns or len(spoken) == 1 or len(set(spoken.dialogue)) > 1:
        return corpus
    ids = np.full(len(spoken), corpus.name, dtype=object)
    return replace(corpus, utterances=replace(spoken, dialogue=ids))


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
