"""Cells as text, and rows of them as a data frame."""

import datetime
import json
import re
from collections import Counter
from collections.abc import Callable, Iterable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from activedac.readers.limits import check_shape

# A formula that already has apostrophes in front gets one more, so that reading can take one off.
FORMULA = re.compile(r"'*[\s\0]*[=+\-@]")
_HARMLESS = re.compile(r"'*[+-]((\d+([.,]\d*)?|[.,]\d+)([eE][+-]?\d+)?)?")


class ShownNumber(str):
    """A number as a spreadsheet shows it, such as `50%`. As a feature, it has its exact value."""

    value: float

    def __float__(self) -> float:
        return self.value


def combined_act(acts: Iterable[str]) -> str:
    """Several acts as one, whatever their order: `question+thanks`."""
    return "+".join(
        sorted({act.strip() for act in acts} - {""}, key=lambda act: (act.casefold(), act))
    )


def cell_text(value: Any) -> str:
    """What a person sees in the cell: 1.0 is "1", and a missing value is empty."""
    if type(value) is str:
        return value
    if type(value) is int:
        return str(value)
    if isinstance(value, set | frozenset):
        value = sorted(value, key=str)
    if isinstance(value, np.ndarray):
        return cell_text(value.tolist())
    if isinstance(value, list | tuple | dict):
        return json.dumps(value, ensure_ascii=False, default=str)
    if pd.isna(value) is True:
        return ""
    if isinstance(value, float | np.floating):
        return str(value).removesuffix(".0")
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    return str(value)


def column_text(column: pd.Series) -> np.ndarray:
    """The `cell_text` of each cell."""
    cells = column.to_numpy(object, copy=True)
    if pd.api.types.infer_dtype(cells, skipna=False) == "string":
        return cells
    return np.array([v if type(v) is str else cell_text(v) for v in column.tolist()], dtype=object)


def map_distinct(values: np.ndarray, change: Callable[[str], str]) -> np.ndarray:
    """Apply `change` to each value, calling it once for each distinct one."""
    codes, distinct = pd.factorize(values)
    return np.array(list(map(change, distinct)), dtype=object)[codes]


def escape_formula(text: str) -> str:
    """Put an apostrophe before what a spreadsheet would run."""
    return f"'{text}" if FORMULA.match(text) and not _HARMLESS.fullmatch(text) else text


def unescape_formula(text: str) -> str:
    """Undo `escape_formula`."""
    return text[1:] if text[:1] == "'" and escape_formula(text[1:]) == text else text


def unique_names(header: Iterable[str]) -> list[str]:
    """Name the nameless columns, and number the repeats: `note`, `note.1`."""
    given = [name.strip() or f"column_{place}" for place, name in enumerate(header, 1)]
    taken, repeats, names = set(given), Counter[str](), []
    for name in given:
        unique = name
        while repeats[name] and unique in taken:
            unique = f"{name}.{repeats[name]}"
            repeats[name] += unique in taken
        repeats[name] += 1
        taken.add(unique)
        names.append(unique)
    return names


def frame_of(header: Sequence[str], rows: Iterable[list[str]], source: object) -> pd.DataFrame:
    """A frame of the rows. Short ones are padded; empty ones and empty unnamed columns go."""
    filled, width = [], len(header)
    for row in rows:
        if "".join(row).strip():
            filled.append(tuple(row))  # The garbage collector soon stops following a tuple.
            if len(row) > width or not len(filled) % 1024:
                check_shape(source, len(filled), width := max(width, len(row)))
    check_shape(source, len(filled), width)
    cells = np.array([row + ("",) * (width - len(row)) for row in filled], dtype=object)
    header = [*header, *[""] * (width - len(header))]
    frame = pd.DataFrame(
        cells.reshape(len(filled), width), columns=unique_names(header), dtype=object
    )
    named = zip(frame, header, strict=True)
    return frame[
        [name for name, given in named if given.strip() or any(map(str.strip, frame[name]))]
    ]
