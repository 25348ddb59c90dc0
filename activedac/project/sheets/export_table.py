"""The columns of an export: the data's own, with ids and the standing answers."""

import hashlib
import re
from collections.abc import Iterable

import numpy as np
import pandas as pd

from activedac.project.ids import ID, OWN_ID, make_id
from activedac.project.records import LABELLED
from activedac.project.store.corpus import Pool, source_table, standing_answers
from activedac.project.store.database import Database
from activedac.readers.cells import unique_names

PREDICTIONS = ["predicted_act", "confidence"]
AUTHORSHIP = ["annotator", "time", "status"]


def labelled_table(db: Database, pool: Pool) -> pd.DataFrame:
    """An export without predictions, in spoken order. Its index gives the source's order."""
    table, standing = source_table(db, pool), standing_answers(db, pool)
    if set(PREDICTIONS) <= set(table.columns):  # The data is an earlier export.
        table = table.drop(columns=PREDICTIONS)
        if set(AUTHORSHIP) <= set(table.columns):
            from_data = (standing["status"] == LABELLED) & (standing["annotator"] == "")
            for name in ("annotator", "time"):
                standing[name] = np.where(from_data, table[name], standing[name])
            table = table.drop(columns=AUTHORSHIP)
    table = _with_names_freed(table, db.get("columns").get("act")).assign(act=standing.pop("act"))
    fingerprint = db.get("fingerprint")
    ids = [make_id(fingerprint, number) for number in pool.numbers.tolist()]
    if not _named(table, ID):
        table.insert(0, ID, ids)
    elif ID in table and table[ID].iloc[0] == ids[0]:  # The data is an export of the same texts.
        table[ID] = ids
    else:
        table[OWN_ID] = ids
    return table.assign(**standing)


def _named(table: pd.DataFrame, name: str) -> list[str]:
    """The columns that a reader takes for `name` itself, such as `ID` or `Acts`."""
    return [c for c in table.columns if re.fullmatch(rf"[\W_]*{name}s?[\W_]*", c, re.IGNORECASE)]


def _with_names_freed(table: pd.DataFrame, act_column: str | None) -> pd.DataFrame:
    """A column of the user's whose name we need gets `input_` in front."""
    names, needed = {}, [*PREDICTIONS, *AUTHORSHIP]
    for column in [*_named(table, "act"), *table.columns.intersection(needed)]:
        is_act = column == act_column and column not in needed
        names[column] = "act" if is_act else unique_names([*table, f"input_{column}"])[-1]
    return table.rename(columns=names)


def predictions_digest(ids: Iterable[str], predicted: Iterable[str]) -> str:
    """A hash that tells whether an export's predictions were edited. Sorting does not change it."""
    lines = sorted(f"{id_} {act}" for id_, act in zip(ids, predicted, strict=True))
    return hashlib.sha256("\n".join(lines).encode()).hexdigest()
