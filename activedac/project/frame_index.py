"""The index of the data frame that a project was made from, which its export gets back."""

import io

import numpy as np
import pandas as pd

from activedac.project.ids import make_id
from activedac.project.store.database import Database


def store(db: Database, index: pd.Index) -> None:
    """Keep a label for each of the project's first rows."""
    levels = pd.DataFrame({f"level{n}": index.get_level_values(n) for n in range(index.nlevels)})
    table = levels.to_json(orient="table", index=False, date_unit="ns", double_precision=15)
    db.set(frame_index={"names": [name and str(name) for name in index.names], "table": table})


def labels_of(db: Database, turns: np.ndarray) -> pd.Index | None:
    """The label of each turn, or None if there was no frame.

    Turns that were added later continue an index of integers. In any other, they get their id.
    """
    if (stored := db.get("frame_index")) is None:
        return None
    levels = pd.read_json(io.StringIO(stored["table"]), orient="table")
    later = range(len(levels), int(turns.max()) + 1)
    if turns.max() >= len(levels):
        sql = "SELECT number FROM utterances WHERE row BETWEEN ? AND ?"
        ids = [make_id(db.get("fingerprint"), n) for n in db.column(sql, later[0], later[-1])]
        more = {
            name: level.max() + 1 + np.arange(len(later)) if level.dtype.kind in "iu" else ids
            for name, level in levels.items()
        }
        levels = pd.concat([levels, pd.DataFrame(more)])
    return levels.take(turns).set_index(list(levels)).index.set_names(stored["names"])
