"""What the classifier accepts as X and y."""

from collections.abc import Sequence
from dataclasses import replace
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from activedac.dialogue import Corpus, Utterances, as_strings, as_utterances
from activedac.errors import UserError
from activedac.readers import as_numbers
from activedac.readers.assemble import ROLES
from activedac.readers.columns import Wanted, listed, named_column

UNLABELLED = -1


def utterances_of(data: Any, dense_names: Sequence[str] = ()) -> Utterances:
    """The rows of `data` in their own order, with the named dense columns where it has them."""
    if isinstance(data, Corpus):
        if not dense_names:
            return data.utterances
        ready = data.utterances.dense
        columns = {} if ready is None else dict(zip(data.dense_names, ready.T, strict=True))
        return replace(data.utterances, dense=_dense(data.table, columns, dense_names, data.name))
    if isinstance(data, pd.DataFrame):
        return _from_frame(data.rename(columns=str), dense_names)
    if isinstance(data, np.ndarray) and data.ndim != 1:
        raise UserError("X has several dimensions. Give a list of texts, or a data frame.")
    return as_utterances(data)


def _from_frame(frame: pd.DataFrame, dense_names: Sequence[str]) -> Utterances:
    """Columns are found, and a lack of dialogue ids is understood, as in a file."""
    source = "the data frame"
    roles = [role for role in ROLES if role != "act"]
    found = Wanted(["text"]).find(list(frame.columns), roles, source)
    given = {role: as_strings(frame[column]) for role, column in found.items()}
    if any(given.get("dialogue", ())):
        given["dialogue"] = pd.Series(given["dialogue"]).replace("", None).ffill()
    elif any(given.get("speaker", ())):
        given["dialogue"] = np.full(len(frame), "", dtype=object)
    else:
        given.pop("dialogue", None)
    return Utterances.of(**given, dense=_dense(frame, {}, dense_names, source))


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


def encode_labels(labels: Any, rows: int) -> tuple[np.ndarray, np.ndarray]:
    """The sorted acts, and each row's position among them, or `UNLABELLED`."""
    values = np.asarray(labels, dtype=object)
    values = values[:, 0] if values.shape[1:] == (1,) else values
    if values.shape != (rows,):
        raise UserError(f"y needs one act, or None, for each of the {rows:,} utterances.")
    texts = as_strings(values)
    known = np.array([bool(text.strip()) for text in texts], dtype=bool)
    if all(isinstance(value, Real | np.bool_) for value in values[known]):
        given = np.array(values[known].tolist())
        # A column of integers with gaps has become floats.
        if given.dtype.kind == "f" and (given % 1 == 0).all():
            given = given.astype(np.int64)
    else:
        given = texts[known]
    classes = np.full(rows, UNLABELLED, dtype=np.intp)
    classes[known], acts = pd.factorize(given, sort=True)
    return acts, classes
