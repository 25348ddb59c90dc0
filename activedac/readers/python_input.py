"""Python objects as data. Whatever has one plain meaning is accepted; the rest is refused."""

from collections.abc import Iterable, Mapping, Sequence, Set
from dataclasses import replace
from os import PathLike
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from activedac.dialogue import Corpus, Utterances, as_strings
from activedac.errors import UserError
from activedac.readers.columns import named_column
from activedac.readers.dense import as_numbers
from activedac.readers.options import ReadOptions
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
    return _from_rows(list(data))


def as_utterances(data: Any, dense_names: Sequence[str] = ()) -> Utterances:
    """The rows of `data` in their own order, with the named dense columns where it has them.

    `data` is `Utterances`, a `Corpus` or anything that `as_frame` takes. Columns are found, and
    missing dialogue ids are understood, as in a file.
    """
    if isinstance(data, Utterances):
        return data
    if isinstance(data, Corpus):
        if not dense_names:
            return data.utterances
        ready = data.utterances.dense
        columns = {} if ready is None else dict(zip(data.dense_names, ready.T, strict=True))
        return replace(data.utterances, dense=_dense(data.table, columns, dense_names, data.name))
    frame = as_frame(data).rename(columns=str)
    found = choose_columns(frame, ReadOptions(act_column="none"), _SOURCE)
    check_cells(frame, found)
    given = {role: as_strings(frame[column]) for role, column in found.items()}
    if any(given.get("dialogue", ())):
        given["dialogue"] = pd.Series(given["dialogue"]).replace("", None).ffill()
    elif is_one_conversation(frame, given.get("speaker", np.empty(0))):
        given["dialogue"] = np.full(len(frame), "", dtype=object)
    else:
        given.pop("dialogue", None)
    return Utterances.of(**given, dense=_dense(frame, {}, dense_names, _SOURCE))


def in_spoken_order(data: Any, dense_names: Sequence[str] = ()) -> tuple[Utterances, np.ndarray]:
    """As `as_utterances`, sorted by any turn or time column, and each row's position in `data`."""
    table = data if isinstance(data, Utterances | Corpus) else as_frame(data).rename(columns=str)
    utterances = as_utterances(table, dense_names)
    if isinstance(table, pd.DataFrame):
        order, sorted_by = spoken_order(table, utterances.dialogue, None, _SOURCE)
        if sorted_by:
            return utterances.take(order), order
    return utterances, np.arange(len(utterances))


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
