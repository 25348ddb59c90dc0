"""Putting each dialogue's rows in spoken order."""

import re

import numpy as np
import pandas as pd

from activedac.errors import UserError
from activedac.readers.cells import column_text
from activedac.readers.column_names import column_key
from activedac.readers.columns import named_column
from activedac.readers.order_keys import sort_keys

_COUNTED = ("turn", "utterance", "utt", "message", "segment", "sentence", "line", "subutterance")
# Ids give the order only if they count the rows of each dialogue.
_IDS = ("utteranceid", "uttid", "segmentid")
# Rows are sorted by the first of these that they have, and ties by the next.
_ORDER_NAMES = [
    *["turn", "turnid", "transcriptindex", *_IDS],
    *(name + end for name in _COUNTED for end in ("index", "idx", "number", "num", "no", "order")),
    *["order", "sequence", "seq", "position", "date", "start", "starttime", "begin", "begintime"],
    *["onset", "startms", "startsec", "startseconds", "timestamp", "datetime", "time", "ts"],
    "inputtime",  # what an export calls the data's own `time`
    *["timestampms", "createdat", "created", "sentat", "createtime", "createddatetime"],
]
# Beside an annotator, these say when a row was labelled.
_LABELLING_TIMES = ("time", "createdat", "created")
_MIDNIGHT = re.compile(r"23:[\d:]+>0?0:[\d:]+|11:[\d:]+\s?PM>12:[\d:]+\s?AM", re.IGNORECASE)


def spoken_order(
    table: pd.DataFrame, dialogues: np.ndarray, column: str | None, source: object
) -> tuple[np.ndarray, list[str]]:
    """The rows by dialogue and in spoken order, and the columns that gave that order.

    With no `column`, turn and time columns are found by name. Ties keep the source's order.
    """
    codes = pd.factorize(dialogues)[0]
    grouped = np.argsort(codes, kind="stable")
    codes = codes[grouped]
    follows = codes[1:] == codes[:-1]
    keys = {}
    names = [named_column(list(table.columns), column, source)] if column else _candidates(table)
    for name in names if follows.any() else ():
        cells = column_text(table[name])[grouped]
        readings = sort_keys(cells)
        if column and not readings:
            raise UserError(
                f"The column {name!r} of {source} can't give the order: not all of its cells are "
                "numbers, or times in one form. Mend them, or name another with `order_column`."
            )
        if not readings and column_key(name) == "date" and any(cells):
            break  # Times of day mean nothing without their dates.
        if not readings:
            continue
        # An empty cell keeps its row after the one above it.
        readings = [pd.Series(r).groupby(codes).ffill().fillna(-1e300).to_numpy() for r in readings]
        key = _only_reading(readings, codes, name, source)
        if np.diff(key)[follows].any() and (column or _is_order(name, key, cells, codes)):
            keys[name] = key
    if not keys:
        return grouped, []
    # In a dialogue that is listed newest first, ties are newest first too.
    steps = np.diff(np.unique(np.column_stack(list(keys.values())), axis=0, return_inverse=True)[1])
    rises, falls = (np.isin(codes, codes[1:][follows & moves]) for moves in (steps > 0, steps < 0))
    ties = np.arange(len(codes)) * np.where(falls & ~rises, -1, 1)
    return grouped[np.lexsort([ties, *reversed(keys.values()), codes])], list(keys)


def _candidates(table: pd.DataFrame) -> list[str]:
    # Labelling tools start their own fields, such as `_timestamp`, with an underscore.
    names = {column_key(name): name for name in table if not name.startswith("_")}
    ignored = _LABELLING_TIMES if "annotator" in names else ()
    return [names[key] for key in _ORDER_NAMES if key in names and key not in ignored]


def _only_reading(
    readings: list[np.ndarray], codes: np.ndarray, name: str, source: object
) -> np.ndarray:
    """Day first or month first: the one that the rows already follow, unless both sort alike."""
    orders = [np.lexsort([reading, codes]) for reading in readings]
    for reading, order in zip(readings, orders, strict=True):
        if (np.diff(order) > 0).all():
            return reading
    if (orders[0] != orders[-1]).any():
        raise UserError(
            f"The dates in the column {name!r} of {source} could have the day or the month first."
            '\nWrite them as 2024-01-31, or keep the rows as they stand with `order_column="none"`.'
        )
    return readings[0]


def _is_order(name: str, key: np.ndarray, cells: np.ndarray, codes: np.ndarray) -> bool:
    """False for arbitrary ids, and where values fall only to their start or at midnight."""
    by_dialogue = pd.Series(key).groupby(codes)
    if column_key(name) in _IDS and np.median(np.diff(key[np.lexsort([key, codes])])) != 1:
        return False
    first, lowest = (by_dialogue.transform(how).to_numpy() for how in ("first", "min"))
    restarts = (key == first) & (key == lowest)
    falls = np.flatnonzero((np.diff(key) < 0) & (np.diff(codes) == 0)) + 1
    return not len(falls) or not all(
        restarts[row] or _MIDNIGHT.fullmatch(f"{cells[row - 1]}>{cells[row]}") for row in falls
    )
