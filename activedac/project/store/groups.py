"""The columns by which a project's utterances can be put in groups."""

from contextlib import suppress

import numpy as np
import pandas as pd

from activedac.errors import UserError
from activedac.project.store.columns import source_cells
from activedac.project.store.database import Database
from activedac.wording import listed

MOST_COMPARED = 100
_BUILT_IN = ("speaker", "dialogue")
# Fewer values than this are groups, however small the project is.
_FEW_VALUES = 50


def group_names(db: Database, column: str) -> np.ndarray:
    """Each stored row's speaker, dialogue, or cell in a column of the data. It may be empty."""
    role_of = {name: role for role, name in db.get("columns").items()}
    names = [*_BUILT_IN, *(name for name in db.get("header") if name not in _BUILT_IN)]
    alike = [name for name in names if name.casefold() == column.strip().casefold()]
    if not alike:
        known = listed(name for name in names if name not in role_of or name in _BUILT_IN)
        raise UserError(f"The project has no column {column!r} to group by. Use one of {known}.")
    name, last = column if column in names else alike[0], db.last_id("utterances")
    if (role := role_of.get(name, name)) in _BUILT_IN:
        return np.array(db.scan("utterances", [role], last)[0], dtype=object)
    (turns,) = db.scan("utterances", ["coalesce(parent, row)"], last)
    cells = pd.Series(source_cells(db, name)).str.strip()
    if role == "text" or cells.nunique() > max(len(cells) / 2, _FEW_VALUES):
        raise UserError(
            f"The column {name!r} holds free text, or a value of its own for most rows. "
            "Name a column with a few values, such as a condition or a year."
        )
    return cells[turns].to_numpy(object)


def comparable_columns(db: Database) -> list[str]:
    """The columns that have from 2 to `MOST_COMPARED` values, apart from acts and guesses."""
    found, has_role = [], set(db.get("columns").values())
    for name in dict.fromkeys([*_BUILT_IN, *(n for n in db.get("header") if n not in has_role)]):
        with suppress(UserError):
            if 1 < len(set(group_names(db, name))) <= MOST_COMPARED:
                found.append(name)
    return found
