"""Python objects as data. Whatever has one plain meaning is accepted; the rest is refused."""

from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import replace
from os import PathLike
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from activedac.dialogue import Corpus, Utterances, as_strings
from activedac.errors import UserError
from activedac.guesses import Guesses
from activedac.readers.acts import tidy
from activedac.readers.column_names import role_of
from activedac.readers.columns import named_column
from activedac.readers.dense import as_numbers
from activedac.readers.options import ROLES, ReadOptions
from activedac.readers.order import spoken_order
from activedac.readers.roles import choose_columns, is_one_conversation
from activedac.wording import listed

_SOURCE = "the data frame"
_ACCEPTED = "Give a list of texts, or a data frame, dict of columns or list of dicts with 'text'."
_BYTES = bytes | bytearray | memoryview


def as_frame(data: Any) -> pd.DataFrame:
    """A pandas frame from a frame of any library, a dict of columns, records or texts."""
    if isinstance(data, pd.DataFrame):
        return data
    if isinstance(data, str):
        raise UserError("Expected several utterances, got one string. Put it in a list.")
    if isinstance(data, PathLike):
        raise UserError("Expected utterances, got a path. Read it with `load_corpus` first.")
    if sparse.issparse(data):
        raise UserError(f"Expected utterances, got a sparse matrix. {_ACCEPTED}")
    if isinstance(data, Mapping):
        return _from_columns(data)
    if hasattr(data, "to_pydict"):  # Arrow
        return _from_columns(data.to_pydict())
    if hasattr(data, "get_columns"):  # polars
        return _from_columns(data.to_dict(as_series=False))
    if isinstance(data, np.ndarray):
        return _from_array(data)
    if not _is_sequence(data):
        raise UserError(f"Expected utterances in order, got {_kind(data)}. {_ACCEPTED}")
    frame = _from_rows(list(data))
    return frame.set_axis(data.index) if isinstance(data, pd.Series) else frame


class Given(NamedTuple):
    """Data as a model needs it, and the way back to the rows as they were given.

    Attributes
    ----------
    utterances : Utterances
        Each dialogue's rows are in spoken order.
    order : ndarray
        Each utterance's position among the rows that were given.
    recipe : dict
        How the data was read.
    row_index : pandas.Index, optional
        The index of the rows that were given, if they were a table.
    table : pandas.DataFrame
        Their columns, with a row for each utterance.
    guesses : sequence of Guesses
    """

    utterances: Utterances
    order: np.ndarray
    recipe: dict[str, Any]
    row_index: pd.Index | None = None
    table: pd.DataFrame = pd.DataFrame()
    guesses: Sequence[Guesses] = ()

    @property
    def places(self) -> np.ndarray:
        """Each given row's position among the utterances."""
        return np.argsort(self.order, kind="stable")


def read_given(data: Any, recipe: Mapping[str, Any]) -> Given:
    """Read `Utterances`, a `Corpus` or anything that `as_frame` takes, by a model's recipe.

    As in a file, columns are found by name, and a turn or time column gives the order.
    """
    names = recipe.get("dense_columns", ())
    if isinstance(data, Utterances):
        return Given(data, np.arange(len(data)), dict(recipe))
    if isinstance(data, Corpus):
        corpus = with_remembered_columns(data, recipe)
        order = np.arange(len(data)) if data.index is None else data.table.index.to_numpy()
        read_by = corpus.recipe | {"dense_columns": list(names or corpus.dense_names)}
        return Given(
            as_utterances(corpus, names), order, read_by, data.index, data.table, data.guesses
        )
    frame = as_frame(data).rename(columns=str)
    options = ReadOptions(act_column="none", recipe=recipe)
    found = {r: c for r, c in choose_columns(frame, options, _SOURCE).items() if r in ROLES}
    check_cells(frame, found)
    cells = {role: as_strings(frame[column]) for role, column in found.items()}
    if any(cells.get("dialogue", ())):
        cells["dialogue"] = pd.Series(cells["dialogue"]).replace("", None).ffill()
    elif is_one_conversation(frame, cells.get("speaker", np.empty(0))):
        cells["dialogue"] = np.full(len(frame), "", dtype=object)
    else:
        cells.pop("dialogue", None)
    utterances = Utterances.of(**cells, dense=_dense(frame, {}, names, _SOURCE))
    order_column = options.order_column_in(frame.columns)
    order = spoken_order(frame, utterances.dialogue, order_column, _SOURCE)[0]
    read_by = {**recipe, **{f"{role}_column": column for role, column in found.items()}}
    return Given(utterances.take(order), order, read_by, frame.index, frame.take(order))


def as_utterances(corpus: Corpus, dense_names: Sequence[str]) -> Utterances:
    """The corpus's utterances, with the named dense columns if it has them."""
    if not dense_names:
        return corpus.utterances
    ready = corpus.utterances.dense
    columns = {} if ready is None else dict(zip(corpus.dense_names, ready.T, strict=True))
    return replace(corpus.utterances, dense=_dense(corpus.table, columns, dense_names, corpus.name))


def with_remembered_columns(corpus: Corpus, recipe: Mapping[str, Any]) -> Corpus:
    """The corpus with a model's columns, wherever it has them and only took the usual ones."""
    cells = {
        role: np.array([tidy(cell) for cell in as_strings(corpus.table[name])], dtype=object)
        for role, name in ReadOptions(recipe=recipe).remembered_columns().items()
        if role in ROLES and name in corpus.table and name != corpus.columns.get(role)
        if role_of(corpus.columns.get(role, role)) == role
        if not (corpus.sentences and role == "text")  # the other column was not split
    }
    acts = cells.pop("act", corpus.acts)
    return replace(corpus, utterances=replace(corpus.utterances, **cells), acts=acts)


def in_given_order(corpus: Corpus) -> Corpus:
    """The corpus in its source's order, unless that would put a dialogue out of spoken order."""
    dialogues, positions = corpus.utterances.dialogue, corpus.table.index.to_numpy()
    falls = np.diff(positions) < 0
    if not falls.any() or (falls & (dialogues[1:] == dialogues[:-1])).any():
        return corpus
    return corpus.take(np.argsort(positions))


def check_cells(frame: pd.DataFrame, columns: Mapping[str, str]) -> None:
    """Refuse bytes and containers, which `str` would silently garble. `columns` is by role."""
    for column in (name for role, name in columns.items() if role in ("text", "speaker")):
        if frame[column].dtype != object:
            continue
        for cell in {type(cell): cell for cell in frame[column].to_numpy()}.values():
            if isinstance(cell, _BYTES):
                raise UserError(f"The column {column!r} holds bytes. Decode them to strings.")
            if not pd.api.types.is_scalar(cell):
                raise UserError(f"The column {column!r} holds {_kind(cell)}, not text. {_ACCEPTED}")


def _kind(value: Any) -> str:
    if value is None:
        return "None"
    name = type(value).__name__
    return name if isinstance(value, _BYTES) else f"{'an' if name[0] in 'aeiou' else 'a'} {name}"


def _is_sequence(value: Any) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, str | _BYTES | Set | Mapping)


def _from_columns(columns: Mapping[Any, Any]) -> pd.DataFrame:
    for name, column in columns.items():
        if not _is_sequence(column):
            raise UserError(
                f"In a dict of columns, {name!r} must be a list, not {_kind(column)}. "
                "If the dict is one utterance, put it in a list."
            )
    series = {name: pd.Series(list(column), dtype=object) for name, column in columns.items()}
    if len({len(column) for column in series.values()}) > 1:
        lengths = ", ".join(f"{name!r} has {len(column):,}" for name, column in series.items())
        raise UserError(f"The columns differ in length: {lengths}. Give each a value a row.")
    return pd.DataFrame(series)


def _from_array(array: np.ndarray) -> pd.DataFrame:
    if array.dtype.names:
        return _from_columns({name: array[name].tolist() for name in array.dtype.names})
    if array.ndim == 0 or array.shape[1:] not in ((), (1,)):
        raise UserError(f"Expected utterances, got {array.ndim} dimensions. {_ACCEPTED}")
    return _from_rows(array.ravel().tolist())


def _from_rows(rows: list[Any]) -> pd.DataFrame:
    """From records (dicts or named tuples), or else from texts."""
    rows = [row._asdict() if hasattr(row, "_asdict") else row for row in rows]
    if rows and all(isinstance(row, Mapping) for row in rows):
        return pd.DataFrame(rows, dtype=object)
    frame = pd.DataFrame({"text": pd.Series(rows, dtype=object)})
    given = frame["text"].dropna()
    for row in {type(row): row for row in given.to_numpy()}.values():
        if isinstance(row, _BYTES) or not pd.api.types.is_scalar(row):
            raise UserError(f"Expected each utterance as a string, got {_kind(row)}. {_ACCEPTED}")
    if len(given) and not any(isinstance(row, str) for row in given):
        raise UserError(f"Expected utterances, got numbers. {_ACCEPTED}")
    return frame


def _dense(
    table: pd.DataFrame, ready: dict[str, np.ndarray], names: Sequence[str], source: str
) -> np.ndarray | None:
    """The columns in the order of `names`, or None if the data has none of them."""
    offered, columns, missing = list(dict.fromkeys([*ready, *table.columns])), [], []
    for name in names:
        try:
            found = named_column(offered, name, source)
        except UserError:
            missing.append(name)
        else:
            columns.append(ready[found] if found in ready else as_numbers(table[found]))
    if columns and missing:
        raise UserError(
            f"{source} has some of the model's dense columns, but not {listed(missing)}. "
            "Add them; their cells may be empty."
        )
    return np.column_stack(columns) if columns else None
