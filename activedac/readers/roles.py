"""Choosing a table's columns where their names alone don't settle it, by what they hold."""

import re
from collections.abc import Iterator

import numpy as np
import pandas as pd

from activedac.readers.acts import resolve_act
from activedac.readers.answers import acts_in_cell
from activedac.readers.cells import column_text
from activedac.readers.codebook import Codebook
from activedac.readers.column_names import column_key, is_timed, role_of
from activedac.readers.columns import ColumnFinder
from activedac.readers.formats.speakers import MAX_NAME_CHARACTERS
from activedac.readers.options import ROLES, ReadOptions

# These are speakers in a chat log, but not in a list of posts by many people.
_PERHAPS_SPEAKER = ("user", "username", "name", "person", "displayname", "nick", "userid")
# These are acts in a corpus, but a help desk has them for whole tickets.
_PERHAPS_ACT = re.compile("(tag|class|category|intent)s?")
_NEVER_A_ROLE = re.compile(
    "start|end$|time|date|split|file|predicted|confidence|status|annot|answer"
)
_FEW_SPEAKERS = 12  # a large meeting
_SAMPLE_ROWS, _SAMPLE_COLUMNS = 2000, 50


def choose_columns(table: pd.DataFrame, options: ReadOptions, source: object) -> dict[str, str]:
    """The column for each role that has one."""
    finder = ColumnFinder.of(options)
    roles = [role for role in ROLES if not options.lacks(role)]
    columns = finder.find(_without_empty_rivals(table, finder), roles, source)
    sample = table.iloc[:_SAMPLE_ROWS]
    if "speaker" in roles and "speaker" not in columns:
        free = {column_key(name): name for name in table if name not in columns.values()}
        for name in (free[key] for key in _PERHAPS_SPEAKER if key in free):
            if _takes_turns(column_text(sample[name]), _dialogue_ids(sample, columns)):
                columns["speaker"] = name
                break
    is_guessed = "act" in columns and columns["act"] != finder.chosen.get("act")
    is_guessed &= "act" not in finder.named
    if is_guessed and (
        columns["act"] in options.recipe.get("not_acts", ())
        or _is_no_act(table, columns, options.codebook)
    ):
        del columns["act"]
    return {role: columns[role] for role in (*ROLES, *columns) if role in columns}


def _without_empty_rivals(table: pd.DataFrame, finder: ColumnFinder) -> list[str]:
    """The column names, but for an empty one that would hide another with the same role."""
    names = list(table.columns)
    for role in ("dialogue", "speaker", "text"):
        rivals = [name for name in names if role_of(name) == role and role not in finder.named]
        empty = [name for name in rivals if len(rivals) > 1 and not any(column_text(table[name]))]
        if len(empty) < len(rivals):
            names = [name for name in names if name not in empty or name in finder.named.values()]
    return names


def is_one_conversation(table: pd.DataFrame, speakers: np.ndarray) -> bool:
    """Whether rows with no dialogue ids belong together: they have speakers, or times."""
    return any(speakers) or is_timed(table.columns)


def _dialogue_ids(table: pd.DataFrame, columns: dict[str, str]) -> np.ndarray:
    if "dialogue" in columns:
        return column_text(table[columns["dialogue"]])
    return np.full(len(table), "", dtype=object)


def _takes_turns(cells: np.ndarray, dialogues: np.ndarray) -> bool:
    """Whether each dialogue has a few short values, which come back after each other."""
    if max(map(len, cells), default=0) > MAX_NAME_CHARACTERS:
        return False
    by_dialogue = pd.Series(cells).groupby(dialogues, sort=False)
    distinct, before = by_dialogue.nunique(), by_dialogue.shift()
    changes = (before != cells)[before.notna()]
    comes_back = changes.sum() > (distinct - 1).sum() or (changes.all() and distinct.max() == 2)
    return bool(comes_back and distinct.median() <= _FEW_SPEAKERS)


def _is_no_act(table: pd.DataFrame, columns: dict[str, str], codebook: Codebook) -> bool:
    """Whether a column such as `Tags` holds none of the known acts, or describes dialogues."""
    name = column_key(columns["act"])
    if not _PERHAPS_ACT.fullmatch(name):
        return False
    cells = pd.Series(column_text(table[columns["act"]]))
    if known := [entry.name for entry in codebook.entries]:
        names = (name for cell in cells.unique() for name in (cell, *acts_in_cell(cell)))
        return any(cells) and not any(resolve_act(name, known) for name in names)
    if "dialogue" not in columns or name.startswith("intent") or not any(cells):
        return False
    by_dialogue = cells.groupby(_dialogue_ids(table, columns))
    return bool(by_dialogue.nunique().max() == 1 and by_dialogue.size().median() > 1)


def unused_column_hints(
    table: pd.DataFrame, columns: dict[str, str], options: ReadOptions
) -> Iterator[str]:
    """Remarks on unused columns that could be the speaker, the dialogue or the act."""
    sample = table.iloc[:_SAMPLE_ROWS]
    unused = [name for name in table if name not in columns.values()]
    missing = [role for role in ROLES if role not in columns and not options.lacks(role)]
    if "act" in missing and (tags := [name for name in unused if role_of(name) == "act"]):
        yield f"{tags[0]!r} was not read as the act (see `act_column`)"
    dialogues = _dialogue_ids(sample, columns)
    tests = {"speaker": lambda cells: _takes_turns(cells, dialogues), "dialogue": _comes_in_blocks}
    names = [n for n in unused if not role_of(n) and not _NEVER_A_ROLE.search(column_key(n))]
    for role in (role for role in missing if role in tests):
        if likely := next(
            (n for n in names[:_SAMPLE_COLUMNS] if tests[role](column_text(sample[n]))), None
        ):
            yield f"the unused column {likely!r} may be the {role} (see `{role}_column`)"


def _comes_in_blocks(cells: np.ndarray) -> bool:
    """Whether each value fills one run of rows, as dialogue ids do."""
    runs = 1 + np.count_nonzero(cells[1:] != cells[:-1])
    return bool(all(cells) and 1 < runs == len(set(cells)) <= len(cells) / 2)
