"""A turn or time column as numbers to sort by."""

import re
from contextlib import suppress

import numpy as np
import pandas as pd

from activedac.readers.times import seconds

_DATE = re.compile(r"(\d{1,2})([./-])(\d{1,2})\2(\d\d|\d{4})(?:,? +(.+))?")
_ISO_DATE = re.compile(r"\d{4}[./-]\d\d?[./-]\d")
_WORDY_DATE = re.compile(r"(?=.*\b\d{4}\b).*\b(jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)")
# Seconds since 1970, or thousandths, millionths or billionths of them, for the years 2001 to 2033.
# Or a spreadsheet's days since 1900, with the time of day as a fraction.
_COUNTED_TIME = re.compile(r"1\d{9}(\d{3}){0,3}(\.\d+)?|4\d{4}[.,]\d{4,}")
_THOUSANDS = re.compile(r"[1-9]\d{0,2}(,\d{3})+(\.\d+)?")
_SECONDS_A_DAY = 86_400


def sort_keys(cells: np.ndarray) -> list[np.ndarray]:
    """The cells as numbers, NaN where empty: once for each way that they can be read.

    There is no way for a column of other text, and there are two for dates such as 01/02/2024.
    """
    codes, distinct = pd.factorize(cells)
    places, values = pd.factorize(
        np.array([cell.strip() or None for cell in distinct], dtype=object)
    )
    codes, values = places[codes], values.tolist()
    for parse in (_numbers, _clocks, _short_dates, _long_dates, _numbered_names):
        with suppress(ValueError, OverflowError):
            if values and (readings := parse(values)):
                return [np.append(reading, np.nan)[codes] for reading in readings]
    return []


def are_full_timestamps(cells: np.ndarray) -> bool:
    """Whether the cells have both a date and a time of day, to judge by the first."""
    first = next(filter(str.strip, cells), "").strip()
    has_date = (
        _DATE.fullmatch(first) or _ISO_DATE.match(first) or _WORDY_DATE.match(first[:60].lower())
    )
    return bool(_COUNTED_TIME.fullmatch(first) or (has_date and re.search(r"\d:\d\d", first)))


def _numbers(values: list[str]) -> list[np.ndarray]:
    """A comma may be a decimal mark. If three digits follow each, it may also mark thousands."""
    commas = [value for value in values if "," in value]
    marks = [""] if commas and all(map(_THOUSANDS.fullmatch, commas)) else []
    marks += [] if any(value.count(",") > 1 or "." in value for value in commas) else ["."]
    return [np.array([float(v.replace(",", m).removesuffix("s")) for v in values]) for m in marks]


def _clock(value: str, of_day: bool = False) -> float:
    if (time := seconds(value, of_day)) is None:
        raise ValueError(value)
    return time


def _clocks(values: list[str]) -> list[np.ndarray]:
    return [np.array([_clock(value) for value in values])]


def _short_dates(values: list[str]) -> list[np.ndarray]:
    """With the day first, and with the month first."""
    fields = []
    for value in values:
        if not (date := _DATE.fullmatch(value)):
            return []
        time = _clock(date[5] or "0:00", of_day=True)
        fields.append((int(date[1]), int(date[3]), int(date[4]) % 2000, time))
    first, second, year, times = np.array(fields).T
    return [
        ((year * 12 + month) * 31 + day) * _SECONDS_A_DAY + times
        for day, month in ((first, second), (second, first))
        if month.max() <= 12
    ]


def _long_dates(values: list[str]) -> list[np.ndarray]:
    """With the year first, or with the month's name."""
    if not (_ISO_DATE.match(values[0]) or _WORDY_DATE.match(values[0][:60].lower())):
        return []
    try:
        times = pd.to_datetime(values, format="ISO8601", utc=True)
    except ValueError:
        times = pd.to_datetime(values, format="mixed", utc=True)
    return [((times - times[0]) / pd.Timedelta(seconds=1)).to_numpy()]


def _numbered_names(values: list[str]) -> list[np.ndarray]:
    """Names that end in a number, such as `turn_9` and `turn_10`."""
    if not all(re.fullmatch(r"[\w-]{0,60}[^\d:]\d{1,15}", value) for value in values):
        return []
    stems = [value.rstrip("0123456789") for value in values]
    if len({re.sub(r"\d+", "", stem) for stem in stems}) > 1:
        return []
    return [np.array([float(v[len(stem) :]) for v, stem in zip(values, stems, strict=True)])]
