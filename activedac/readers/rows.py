"""The steps from a table's cells to utterances: each role's strings, dialogues and order."""

import re
import unicodedata
from collections import Counter
from dataclasses import dataclass
from typing import Self

import numpy as np
import pandas as pd

from activedac.errors import UserError
from activedac.readers.accounting import Account
from activedac.readers.acts import commonest_spellings, spelling_remarks, tidy
from activedac.readers.cells import column_text, map_distinct
from activedac.readers.column_names import role_of
from activedac.readers.formats.source import Table
from activedac.readers.options import ROLES, ReadOptions
from activedac.readers.order import spoken_order
from activedac.readers.roles import is_one_conversation
from activedac.wording import counted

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
    source
        What error messages call the table.
    is_conversation, is_in_order
        As in `Table`.
    """

    table: pd.DataFrame
    columns: dict[str, str]
    values: dict[str, np.ndarray]
    order: np.ndarray
    source: object = None
    is_conversation: bool = False
    is_in_order: bool = False

    @classmethod
    def of(cls, table: Table, columns: dict[str, str], source: object) -> Self:
        """The cells of each role's column, without stray spaces."""
        frame = table.frame
        values = dict.fromkeys(ROLES, np.full(len(frame), "", dtype=object))
        for role, column in columns.items():
            cells = column_text(frame[column])
            values[role] = _texts(cells) if role == "text" else map_distinct(cells, tidy)
        order = np.arange(len(frame))
        return cls(frame, columns, values, order, source, table.is_conversation, table.is_in_order)

    @property
    def labels(self) -> list[np.ndarray]:
        """The cells of each act column."""
        return [cells for role, cells in self.values.items() if role.startswith("act")]


def fill_empty_texts(rows: Rows, options: ReadOptions, account: Account) -> None:
    """Some exports keep a row's text in one of several columns, such as `text` and `message`."""
    texts = rows.values["text"]
    if role_of(rows.columns["text"]) != "text" or options.text_column:
        return
    for name in (name for name in rows.table if role_of(name) == "text"):
        empty = np.flatnonzero(texts == "")
        texts[empty] = _texts(column_text(rows.table[name].iloc[empty]))
        if count := sum(map(bool, texts[empty])):
            account.remarks.append(f"took {counted(count, 'missing text')} from {name!r}")


def drop_other_rows(rows: Rows, account: Account) -> None:
    """Drop repeated headers, as in files that were pasted together, and totals and footers."""
    values, keep = rows.values, np.ones(len(rows.table), dtype=bool)
    if len(rows.columns) > 1:
        keep = ~np.all([values[role] == name for role, name in rows.columns.items()], axis=0)
    ids = values["dialogue"]
    if any(ids[keep]):
        # A total or a footer has no speech, and belongs to no dialogue that has any.
        spoken = (
            (values["text"] != "")
            | (values["speaker"] != "")
            | np.any(np.not_equal(rows.labels, ""), axis=0)
        )
        if not spoken.all():
            keep &= spoken | pd.Series(ids).isin(set(ids[spoken]) - {""}).to_numpy()
        # Spreadsheets often name a dialogue only on its first row, or on a row above that.
        if count := int((ids[keep] == "").sum()):
            account.remarks.append(f"{counted(count, 'empty dialogue cell')} took the id above")
            ids = ids[np.maximum.accumulate(np.where(ids == "", 0, np.arange(len(ids))))]
            values["dialogue"] = np.where(ids == "", "(no id)", ids)
    if not keep.all():
        account.skip(values["text"][~keep].tolist(), "row", "with no utterance")
        rows.table = rows.table[keep]
        rows.values = {role: column[keep] for role, column in values.items()}


def find_dialogues(rows: Rows, options: ReadOptions, account: Account) -> None:
    """Check the dialogue ids, or make some up where there are none."""
    ids = rows.values["dialogue"]
    if any(ids):
        if rounded := next(filter(_ROUNDED_ID.fullmatch, pd.unique(ids)), None):
            raise UserError(
                f"A spreadsheet rounded the ids in the column {rows.columns['dialogue']!r} of "
                f"{rows.source}, as in {rounded}, so dialogues would be merged.\n"
                "Use the original file, or import that column into the spreadsheet as text."
            )
        return
    rows.columns.pop("dialogue", None)
    together = rows.is_conversation or is_one_conversation(rows.table, rows.values["speaker"])
    if together and not options.lacks("dialogue"):
        rows.values["dialogue"] = np.full(len(ids), "1", dtype=object)
        if not rows.is_conversation:
            account.remarks.append("no dialogue ids, so a file's rows are one conversation")
    else:
        rows.values["dialogue"] = np.array([str(n + 1) for n in range(len(ids))], dtype=object)
        lacking = "dialogue ids" if together else "dialogue ids or speakers"
        account.remarks.append(f"no {lacking}, so each row stands alone")


def put_in_order(rows: Rows, options: ReadOptions, account: Account) -> None:
    """Find the spoken order, unless the format gives it."""
    column = options.order_column_in(rows.table.columns) or ("none" if rows.is_in_order else None)
    dialogues, speakers = rows.values["dialogue"], rows.values["speaker"]
    acts = next(filter(any, rows.labels), rows.values["act"])
    rows.order, remarks = spoken_order(rows.table, dialogues, column, rows.source, speakers, acts)
    account.remarks += remarks


def check_not_empty(rows: Rows, name: str) -> None:
    """Refuse data with no utterances."""
    if rows.table.empty:
        raise UserError(f"There are no utterances in {name}. Check that it is the right data.")
    if not any(rows.values["text"]):
        raise UserError(
            f"The column {rows.columns['text']!r} of {name} is empty. "
            "Name the one with the utterances, with `text_column`."
        )


def settle_speakers(rows: Rows, account: Account) -> None:
    """Give each speaker one spelling."""
    spellings = commonest_spellings(Counter(rows.values["speaker"].tolist()))
    rows.values["speaker"] = map_distinct(rows.values["speaker"], spellings.__getitem__)
    account.remarks += spelling_remarks("speaker", spellings)


def _texts(cells: np.ndarray) -> np.ndarray:
    stripped = map(str.strip, cells.tolist())
    return np.array(
        [
            t if t.isascii() else unicodedata.normalize("NFC", t.replace("\xa0", " "))
            for t in stripped
        ],
        dtype=object,
    )
