"""Stored guesses. They count unless their entry is undone, and a newer one replaces an older."""

import json
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import pairwise

import numpy as np
import pandas as pd
lazy from scipy import sparse

from activedac.guesses import Guesses
from activedac.project.records import StoredDimension
from activedac.project.store import acts, dimensions
from activedac.project.store.corpus import Pool
from activedac.project.store.database import IN_ROWS, Database
from activedac.readers.rules import SOURCE as RULES
from activedac.wording import counted, listed
lazy from activedac.models.learner import check_act_count

# Stands before the name of an act that has no id yet. Its guesses count once it is added.
_UNKNOWN = "?"
_IDS_PER_READ = 20_000


@dataclass
class Guessed:
    """How many `rows` got a guess, how often each `unknown` act came, and the acts added."""

    rows: int = 0
    unknown: Counter[str] = field(default_factory=Counter)
    new_acts: list[str] = field(default_factory=list)

    def summary(self) -> str:
        """The same in a sentence or two."""
        text = f"Stored guesses for {counted(self.rows, 'utterance')}."
        if self.new_acts:
            text += f" They gave the project its acts: {listed(self.new_acts)}."
        if self.unknown:
            names = listed(f"{act} ({count:,})" for act, count in self.unknown.most_common())
            text += f" Guesses of acts that the tag set lacks don't count: {names}."
        return text


def record(db: Database, guesses: Sequence[Guesses], rows: Sequence[int] | np.ndarray) -> Guessed:
    """Store guesses in the open entry of the log. Each has a line for each of `rows`.

    A dimension that has no acts takes them from the guesses. The guesses of rules are left out,
    since the project keeps the rules themselves.
    """
    result, rows, guessed = Guessed(), np.asarray(rows, dtype=np.intp), set[int]()
    for dimension in dimensions.in_use(db):
        own = [one for one in guesses if one.dimension == dimension.name]
        if own and not acts.ids_by_name(db, dimension.id):
            check_act_count(len(new := sorted({act for one in own for act in one.acts})))
            with acts.changing(db, dimension, "") as draft:
                result.new_acts += [draft.add(name).name for name in new]
        for one in (one for one in own if one.source != RULES):
            names, keys = acts.ActNames(db, dimension), []
            for act, uses in zip(one.acts, (one.probabilities > 0).sum(axis=0), strict=True):
                keys.append(str(meant) if (meant := names.meaning(act)) else _UNKNOWN + act)
                if uses and not names.counts_as(meant or 0):
                    result.unknown[act] += int(uses)
            cells = dict(zip(rows[one.covered].tolist(), _as_json(one, keys), strict=True))
            _store(db, one.source, dimension.id, cells)
            guessed.update(cells)
    result.rows = len(guessed)
    return result


def _as_json(guesses: Guesses, keys: list[str]) -> Iterator[str]:
    table = guesses.probabilities[np.flatnonzero(guesses.covered)]
    table.eliminate_zeros()
    pairs = list(zip(table.indices.tolist(), table.data.tolist(), strict=True))
    encode = cache(lambda line: json.dumps({keys[at]: round(share, 4) for at, share in line}))
    return (encode(tuple(pairs[start:end])) for start, end in pairwise(table.indptr.tolist()))


def _store(db: Database, name: str, dimension: int, cells: dict[int, str]) -> None:
    """Store the cells that are news."""
    if (source := _source_id(db, name)) is None:
        source = db.value("INSERT INTO guess_sources (name) VALUES (?) RETURNING id", name)
    found = db.run(
        "SELECT guesses.row, probabilities FROM guesses JOIN entries ON entries.id = entry "
        f"WHERE source = ? AND dimension = ? AND guesses.row {IN_ROWS} AND NOT is_undone "
        "ORDER BY guesses.id",
        *(source, dimension, json.dumps(list(cells))),
    )
    present, head = dict(map(tuple, found)), (db.entry.id, source)
    db.run_many(
        "INSERT INTO guesses VALUES (NULL, ?, ?, ?, ?, ?)",
        ((*head, row, dimension, cell) for row, cell in cells.items() if present.get(row) != cell),
    )


def _source_id(db: Database, name: str) -> int | None:
    return db.value("SELECT id FROM guess_sources WHERE name = ?", name)


def version(db: Database) -> tuple[int, ...]:
    """Changes whenever other guesses count."""
    if not (last := db.last_id("guesses")):
        return ()
    holds_guesses = "EXISTS (SELECT 1 FROM guesses WHERE entry = entries.id)"
    return (last, *db.column(f"SELECT id FROM entries WHERE is_undone AND {holds_guesses}"))


def guessed_rows(db: Database, source: str, dimension: str) -> set[int]:
    """The rows that have a guess from a source. The parts of a turn have the turn's."""
    found = _current(db)
    is_own = found["source"] == _source_id(db, source)
    rows = set(found["row"][is_own & (found["dimension"] == dimensions.find(db, dimension).id)])
    parts = db.mapping("SELECT row, parent FROM utterances WHERE parent IS NOT NULL")
    return rows | {part for part, turn in parts.items() if turn in rows}


def _current(db: Database) -> pd.DataFrame:
    """The guesses that count. They are read in pieces, so that no answer waits for the reader."""
    columns = {name: list[object]() for name in ("source", "dimension", "row", "probabilities")}
    arrays = ", ".join(f"json_group_array({name})" for name in columns)
    piece = (
        "SELECT * FROM guesses WHERE id > ? AND id <= ? "
        "AND NOT (SELECT is_undone FROM entries WHERE id = entry) ORDER BY id"
    )
    for start in range(0, db.last_id("guesses"), _IDS_PER_READ):
        (found,) = db.run(f"SELECT {arrays} FROM ({piece})", start, start + _IDS_PER_READ)
        for column, array in zip(columns.values(), found, strict=True):
            column += json.loads(array)
    return pd.DataFrame(columns).drop_duplicates(["source", "dimension", "row"], keep="last")


def read(db: Database, pool: Pool) -> list[Guesses]:
    """Each source's guesses in each dimension, by today's acts. A part has those of its turn."""
    sources, found = db.mapping("SELECT id, name FROM guess_sources"), []
    in_use = {one.id: one for one in pool.dimensions}
    for (source, key), given in _current(db).groupby(["source", "dimension"]):
        if dimension := in_use.get(key):
            own, of_turn = map(pd.Index(given["row"]).get_indexer, (pool.rows, pool.turns))
            codes, cells = pd.factorize(given["probabilities"])
            try:
                names, table, counts = _decode(db, dimension, cells.tolist())
            except (ValueError, TypeError, AttributeError) as error:
                raise db.damaged("its guesses are unreadable") from error
            lines = np.r_[codes, len(cells)][np.where(own < 0, of_turn, own)]
            found.append(
                Guesses(sources[source], dimension.name, names, table[lines], counts[lines])
            )
    return found


def _decode(
    db: Database, dimension: StoredDimension, cells: list[str]
) -> tuple[tuple[str, ...], sparse.csr_array, np.ndarray]:
    """The acts, each cell's probabilities, and whether it counts. A last line is for no guess."""
    names, ids = acts.ActNames(db, dimension), acts.ids_by_name(db, dimension.id)
    columns = {id_: column for column, id_ in enumerate(ids.values())}

    @cache
    def column_of(key: str) -> int | None:
        meant = names.meaning(key[1:]) if key.startswith(_UNKNOWN) else int(key)
        return columns.get(names.counts_as(meant or 0) or 0)

    table = np.zeros((len(cells) + 1, len(ids)), dtype=np.float32)
    for line, cell in zip(table, cells, strict=False):
        for key, probability in json.loads(cell).items():
            if (column := column_of(key)) is not None:
                line[column] += probability
    counts = table.any(axis=1) | [*(cell == "{}" for cell in cells), False]
    return tuple(ids), sparse.csr_array(table.clip(max=1)), counts
