"""One file's table as utterances: each role's strings, the dialogues and the spoken order."""

import re
import unicodedata
from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from activedac.errors import UserError
from activedac.readers.acts import tidy
from activedac.readers.assemble import ROLES
from activedac.readers.cells import column_text
from activedac.readers.formats.source import Table
from activedac.readers.options import ReadOptions
from activedac.readers.order import spoken_order
from activedac.readers.roles import choose_columns, is_one_conversation, unused_column_hints
from activedac.readers.sorted_acts import check_not_sorted_by_act
from activedac.wording import counted, listed

_ROUNDED_ID = re.compile(r"\d([.,]\d+)?[eE]\+[1-9]\d")


@dataclass
class Rows:
    """A table in the source's order, and what its cells mean.

    Attributes
    ----------
    columns
        The column of each role that has one.
    values
        The strings of every role.
    order
        The positions of the rows, by dialogue and in spoken order.
    remarks
        What the summary should say.
    """

    table: pd.DataFrame
    columns: dict[str, str]
    values: dict[str, np.ndarray]
    order: np.ndarray
    remarks: list[str]


def rows_of(given: Table, options: ReadOptions, source: object, remarks: list[str]) -> Rows:
    """Interpret a table. `remarks` are those from reading it."""
    table = given.frame
    columns = choose_columns(table, options, source)
    values = dict.fromkeys(ROLES, np.full(len(table), "", dtype=object))
    for role, column in columns.items():
        cells = column_text(table[column])
        values[role] = _texts(cells) if role == "text" else map_distinct(cells, tidy)
    rows = Rows(table, columns, values, np.arange(0), list(remarks))
    _drop_other_rows(rows)
    if any(rows.values["dialogue"]):
        _check_ids(rows, source)
    else:
        _make_ids(rows, given.is_conversation, options)
    _put_in_order(rows, given.is_in_order, options, source)
    rows.remarks += unused_column_hints(rows.table, rows.columns, options)
    return rows


def map_distinct(values: np.ndarray, change: Callable[[str], str]) -> np.ndarray:
    """Apply `change` to each value, calling it once for each distinct one."""
    changed = {value: change(value) for value in set(values)}
    return np.array([changed[value] for value in values], dtype=object)


def _texts(cells: np.ndarray) -> np.ndarray:
    plain = (cell.strip().replace("\xa0", " ") for cell in cells)
    return np.array([unicodedata.normalize("NFC", text) for text in plain], dtype=object)


def _drop_other_rows(rows: Rows) -> None:
    values, keep = rows.values, np.ones(len(rows.table), dtype=bool)
    if len(rows.columns) > 1:  # Files that were pasted together repeat their header.
        keep = ~np.all([values[role] == name for role, name in rows.columns.items()], axis=0)
    if any(values["dialogue"][keep]):
        # A total or a footer has no speech, and belongs to no dialogue that has any.
        spoken = np.any([values[role] != "" for role in ("text", "speaker", "act")], axis=0)
        in_dialogue = pd.Series(values["dialogue"]).isin(set(values["dialogue"][spoken]) - {""})
        keep &= spoken | in_dialogue.to_numpy()
        values["dialogue"] = _filled_down(values["dialogue"], keep, rows.remarks)
    if not keep.all():
        rows.remarks.append(f"skipped {counted(int((~keep).sum()), 'row')} with no utterance")
        rows.table = rows.table[keep]
        rows.values = {role: column[keep] for role, column in values.items()}


def _filled_down(ids: np.ndarray, kept: np.ndarray, remarks: list[str]) -> np.ndarray:
    """Spreadsheets often name a dialogue only on its first row."""
    blank = ids == ""
    if not (count := int(blank[kept].sum())):
        return ids
    remarks.append(f"{counted(count, 'empty dialogue cell')} took the id above")
    filled = ids[np.maximum.accumulate(np.where(blank, 0, np.arange(len(ids))))]
    filled[filled == ""] = "(no id)"
    return filled


def _check_ids(rows: Rows, source: object) -> None:
    if rounded := next(filter(_ROUNDED_ID.fullmatch, pd.unique(rows.values["dialogue"])), None):
        raise UserError(
            f"A spreadsheet rounded the ids in the column {rows.columns['dialogue']!r} of {source},"
            f" as in {rounded}, so dialogues would be merged.\n"
            "Use the original file, or import that column into the spreadsheet as text."
        )


def _make_ids(rows: Rows, is_conversation: bool, options: ReadOptions) -> None:
    rows.columns.pop("dialogue", None)
    size = len(rows.table)
    together = is_conversation or is_one_conversation(rows.table, rows.values["speaker"])
    if together and not options.lacks("dialogue"):
        rows.values["dialogue"] = np.full(size, "1", dtype=object)
        if not is_conversation:
            rows.remarks.append("no dialogue ids, so a file's rows are one conversation")
    else:
        rows.values["dialogue"] = np.array([str(n + 1) for n in range(size)], dtype=object)
        lacking = "dialogue ids" if together else "dialogue ids or speakers"
        rows.remarks.append(f"no {lacking}, so each row stands alone")


def _put_in_order(rows: Rows, is_in_order: bool, options: ReadOptions, source: object) -> None:
    dialogues = rows.values["dialogue"]
    rows.order = as_given = np.argsort(pd.factorize(dialogues)[0], kind="stable")
    column = options.order_column_in(rows.table.columns)
    if options.lacks("order") or (is_in_order and not column):
        return
    rows.order, by = spoken_order(rows.table, dialogues, column, source)
    if not by:
        check_not_sorted_by_act(dialogues, rows.values["act"], source)
    elif (rows.order != as_given).any():
        rows.remarks.append(f"rows put in order by {listed(by)}")
