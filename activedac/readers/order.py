"""Spoken order. Rows keep the source's order, unless a column is named or leaves no doubt."""

import re

import numpy as np
import pandas as pd

from activedac.errors import UserError
from activedac.readers.cells import column_text
from activedac.readers.column_names import column_key, is_timed
from activedac.readers.columns import named_column
from activedac.readers.order_keys import are_full_timestamps, sort_keys
from activedac.readers.sorted_acts import check_not_sorted_by_act

_NUMBER = ("index", "idx", "number", "num", "no", "order")
_TURN_NUMBERS = [
    *["turn", "transcriptindex"],
    *(name + end for name in ("turn", "utterance", "utt", "message") for end in _NUMBER),
]
# These may count something else, such as the lines of a page or a shop's orders.
_OTHER_NUMBERS = [
    *["turnid", "utteranceid", "uttid", "segmentid", "order", "sequence", "seq"],
    *(name + end for name in ("segment", "sentence", "line") for end in _NUMBER),
]
_TIME = re.compile(
    r"(start|begin|onset)(time|ms|sec|seconds)?|ts|inputtime"  # an export's name for `time`
    r"|(message|event)?(date|time|timestamp|created?|creation|sent|send|posted)+(at|on|utc|ms)?"
)
# Beside an annotator, these say when a row was labelled.
_LABELLING_TIMES = ("time", "createdat", "created")


def spoken_order(
    table: pd.DataFrame,
    dialogues: np.ndarray,
    column: str | None,
    source: object,
    speakers: np.ndarray | None = None,
    acts: np.ndarray | None = None,
) -> tuple[np.ndarray, list[str]]:
    """The rows' positions by dialogue and in spoken order, and any remark for the summary.

    `column` is the one to sort by, "none" to keep the order, or None to look for one.
    With `acts`, rows that are sorted by act are refused, unless a column gives their order.
    """
    codes = pd.factorize(dialogues)[0]
    grouped = np.argsort(codes, kind="stable")
    if column == "none":
        return grouped, []
    rows = _Dialogues(codes[grouped], None if speakers is None else speakers[grouped])
    names = [named_column(list(table.columns), column, source)] if column else _candidates(table)
    doubts = []
    key: np.ndarray | None
    for name in names if rows.follows.any() else ():
        cells = _cells(table, name)[grouped]
        readings = [rows.filled(reading) for reading in sort_keys(cells)]
        if column:
            key = _named_key(readings, rows, f"the column {name!r} of {source}")
        elif not any(rows.steps(reading).any() for reading in readings):
            continue
        elif (key := _sure_key(name, cells, readings, rows, is_timed(table.columns))) is None:
            doubts.append(f"kept the rows' order, though {name!r} has another (see `order_column`)")
            continue
        order = rows.sorted_by(key)
        has_moved = (np.diff(order) < 0).any()
        return grouped[order], [f"rows put in order by {name!r}"] if has_moved else []
    if acts is not None:
        check_not_sorted_by_act(dialogues, acts, source)
    return grouped, doubts[:1]


class _Dialogues:
    """Rows that are grouped by dialogue. A key has a number for each row, to sort by."""

    def __init__(self, codes: np.ndarray, speakers: np.ndarray | None) -> None:
        self.codes = codes
        self.speakers = codes if speakers is None else speakers
        self.follows = codes[1:] == codes[:-1]

    def filled(self, key: np.ndarray) -> np.ndarray:
        """A row with an empty cell stays after the one above it."""
        return pd.Series(key).groupby(self.codes).ffill().fillna(-1e300).to_numpy()

    def steps(self, key: np.ndarray) -> np.ndarray:
        """How the key changes from row to row, within dialogues."""
        return np.diff(key)[self.follows]

    def sorted_by(self, key: np.ndarray) -> np.ndarray:
        """Ties keep their order, which in a dialogue listed newest first is backwards too."""
        steps, codes = self.steps(key), self.codes[1:][self.follows]
        backwards = np.isin(self.codes, np.setdiff1d(codes[steps < 0], codes[steps > 0]))
        return np.lexsort([np.arange(len(key)) * np.where(backwards, -1, 1), key, self.codes])

    def counts_each_speaker(self, key: np.ndarray) -> bool:
        """Whether the rows already take turns, and each speaker's own rows follow the key."""
        own_steps = pd.Series(key).groupby([self.codes, self.speakers]).diff()
        return not (own_steps < 0).any() and not self.are_tracks(key)

    def are_tracks(self, key: np.ndarray) -> bool:
        """Whether each speaker's rows stand together and in order, and the key interleaves them."""
        speakers = self.speakers
        goes_on = self.follows & (speakers[1:] == speakers[:-1])
        tracks = len(set(zip(self.codes.tolist(), speakers, strict=True)))
        if np.count_nonzero(~goes_on) + 1 > tracks or (np.diff(key)[goes_on] < 0).any():
            return False
        merged = speakers[self.sorted_by(key)]
        return (self.follows & (merged[1:] == merged[:-1])).sum() < goes_on.sum()


def _candidates(table: pd.DataFrame) -> list[str]:
    # Labelling tools start their own fields, such as `_timestamp`, with an underscore.
    names = {column_key(name): name for name in table if not name.startswith("_")}
    ignored = _LABELLING_TIMES if "annotator" in names else ()
    # A column of dates comes last, since it is joined to any column of times.
    keys = (
        _TURN_NUMBERS + _OTHER_NUMBERS + sorted(filter(_TIME.fullmatch, names), key="date".__eq__)
    )
    return [names[key] for key in keys if key in names and key not in ignored]


def _cells(table: pd.DataFrame, name: str) -> np.ndarray:
    """A column's cells. Times of day get their dates, if another column holds those."""
    cells = column_text(table[name])
    date = next((other for other in table if column_key(other) == "date"), None)
    if date and column_key(name) == "time":
        dated = column_text(table[date]) + " " + cells
        return dated if are_full_timestamps(dated) else cells
    return cells


def _sure_key(
    name: str, cells: np.ndarray, readings: list[np.ndarray], rows: _Dialogues, has_ends: bool
) -> np.ndarray | None:
    """The key of a column that was found by name, if the rows follow it or surely should."""
    for key in readings:
        if (rows.steps(key) >= 0).all():
            return key
    key, kind = readings[0], column_key(name)
    if not _TIME.fullmatch(kind):
        gaps = rows.steps(key[rows.sorted_by(key)])
        # A count that starts again, as for each speaker, has a number twice.
        counts_rows = (gaps == 1).all() or (
            kind in _TURN_NUMBERS and (gaps > 0).all() and not rows.counts_each_speaker(key)
        )
        starts_at_one = kind != "order" or key.min() <= 1
        return key if counts_rows and starts_at_one and (key % 1 == 0).all() else None
    if is_full := are_full_timestamps(cells):
        for key in readings:
            if (rows.steps(key) <= 0).all():
                return key
    is_start = has_ends and kind.startswith("start")
    return key if (is_full or is_start) and len(readings) == 1 and rows.are_tracks(key) else None


def _named_key(readings: list[np.ndarray], rows: _Dialogues, column: str) -> np.ndarray:
    """Of day first and month first, the one that the rows follow, unless both sort alike."""
    if not readings:
        raise UserError(
            f"Can't sort by {column}: not all of its cells are numbers, or times in one form. "
            "Mend them, or name another with `order_column`."
        )
    for key in readings:
        if (rows.steps(key) >= 0).all():
            return key
    if (rows.sorted_by(readings[0]) != rows.sorted_by(readings[-1])).any():
        raise UserError(
            f"The cells of {column} can be read in two ways: the day or the month first, or "
            "1,200 as 1200 or 1.2.\nWrite dates as 2024-01-31, and numbers with no comma."
        )
    return readings[0]
