"""A corpus into a new project, and out of it again."""

import hashlib
import json
import secrets
from collections.abc import Sequence
from dataclasses import asdict
from importlib.resources import files
from pathlib import Path

import numpy as np
import pandas as pd

from activedac.dialogue import NO_ACT, Corpus, Utterances
from activedac.files import atomic_path
from activedac.project.answers import LABELLED, VIA_DATA, add_acts, record
from activedac.project.settings import Settings
from activedac.project.store import APPLICATION_ID, FORMAT_VERSION, Store
from activedac.readers.cells import column_text

# Without vowels or digits, a spreadsheet takes no id for a date, a number or a word.
_LETTERS = "bcdfghjklmnpqrstvwxz"
_SHUFFLING = 7


def _code(raw: bytes, length: int) -> str:
    return "".join(_LETTERS[byte % len(_LETTERS)] for byte in raw[:length])


def _numbers(corpus: Corpus) -> np.ndarray:
    return np.argsort(np.argsort(corpus.table.index.to_numpy(), kind="stable")) + 1


def fingerprint(corpus: Corpus) -> str:
    """What every id starts with. It follows from the texts, so it differs for other data."""
    texts = corpus.utterances.text[np.argsort(_numbers(corpus))]
    return _code(hashlib.sha256(json.dumps(texts.tolist()).encode()).digest(), 5)


def create(
    path: Path, corpus: Corpus, acts: Sequence[str], settings: Settings, origin: object = None
) -> None:
    """Write a new project whole. With `acts`, its tag set is fixed. `origin` names the data."""
    if path.exists():
        raise FileExistsError(f"{path} exists already. Name a new project.")
    spoken, dense = corpus.utterances, corpus.utterances.dense
    if dense is not None:
        dense = dense.astype("<f4" if dense.dtype == np.float32 else "<f8")
    unlabelled = np.flatnonzero(corpus.acts == NO_ACT)
    notes = {
        "settings": asdict(settings),
        "name": corpus.name,
        "origin": origin,
        "identity": _code(secrets.token_bytes(8), 8),
        "fingerprint": fingerprint(corpus),
        "size": len(corpus),
        "header": list(map(str, corpus.table.columns)),
        "columns": corpus.columns,
        "dense_names": list(corpus.dense_names),
        "dense_bytes": 0 if dense is None else dense.itemsize,
        "fixed_acts": bool(acts),
    }
    cells = zip(*(column_text(column) for _, column in corpus.table.items()), strict=True)
    encode = json.JSONEncoder(ensure_ascii=False, separators=(",", ":")).encode
    shuffled = np.random.default_rng([settings.seed, _SHUFFLING]).permutation(unlabelled)
    columns = (_numbers(corpus).tolist(), spoken.dialogue, spoken.speaker, spoken.text)

    with atomic_path(path) as partial:
        partial.touch()
        with Store(partial) as store:
            store.run_script(
                f"PRAGMA application_id = {APPLICATION_ID}; PRAGMA user_version = {FORMAT_VERSION};"
                f"BEGIN; {(files(__package__) / 'schema.sql').read_text('utf-8')} COMMIT;"
            )
            with store.transaction():
                for name, value in notes.items():
                    store.set_note(name, value)
                store.run_many(
                    "INSERT INTO utterances VALUES (?, ?, ?, ?, ?)",
                    zip(range(len(corpus)), *columns, strict=True),
                )
                store.run_many(
                    "INSERT INTO source VALUES (?, ?, ?)",
                    (
                        (row, encode(values), None if dense is None else dense[row].tobytes())
                        for row, values in enumerate(cells)
                    ),
                )
                store.run_many("INSERT INTO draw VALUES (?, ?)", enumerate(shuffled.tolist(), 1))
                add_acts(store, [*acts, *sorted(set(corpus.acts) - {NO_ACT})])
                for row in np.flatnonzero(corpus.acts != NO_ACT).tolist():
                    record(store, row, LABELLED, corpus.acts[row], "", VIA_DATA)
        # SQLite would apply the journal of a deleted project to the new one.
        path.with_name(f"{path.name}-journal").unlink(missing_ok=True)


def stored_utterances(store: Store) -> Utterances:
    rows = list(store.scan("utterances", "text, dialogue, speaker"))
    if len(rows) != store.note("size"):
        raise store.damaged("utterances are missing")
    dense = None
    if width := store.note("dense_bytes"):
        raw = bytearray().join(blob for (blob,) in store.scan("source", "dense"))
        dense = np.frombuffer(raw, "<f4" if width == 4 else "<f8").reshape(len(rows), -1)
    text, dialogue, speaker = ([row[place] for row in rows] for place in range(3))
    return Utterances.of(text, dialogue, speaker, dense)


def stored_numbers(store: Store) -> np.ndarray:
    """Each row's place in the source, from 1."""
    return np.array([number for (number,) in store.scan("utterances", "number")])


def stored_corpus(store: Store) -> Corpus:
    """The project's utterances, with the acts that people gave."""
    utterances = stored_utterances(store)
    acts = np.full(len(utterances), NO_ACT, dtype=object)
    for row, act in store.run("SELECT row, act FROM items WHERE status = ?", LABELLED):
        acts[row] = act
    try:
        cells = [json.loads(cells) for (cells,) in store.scan("source", "cells")]
        table = pd.DataFrame(cells, stored_numbers(store) - 1, store.note("header"), dtype=object)
    except ValueError as error:
        raise store.damaged("its copy of the source is unreadable") from error
    names = tuple(store.note("dense_names"))
    return Corpus(store.path.name, utterances, acts, table, store.note("columns"), names)
