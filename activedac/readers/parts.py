"""The training, development and test parts that data comes in."""

import re

import numpy as np
import pandas as pd

_PART = re.compile(r"(?<![a-z])(?:(train)(?:ing)?|(test)|dev|val|valid|validation)(?![a-z])")


def usual_parts(table: pd.DataFrame) -> np.ndarray | None:
    """Each row's part, by a `split` column or the names of a folder's files. None without any."""
    for column in (name for name in table if name.lower() in ("split", "file")):
        names = table[column].astype(str)
        parts = {name: _part(name) for name in names.unique()}
        if all(parts.values()) and len(set(parts.values())) > 1:
            return names.map(parts).to_numpy(object)
    return None


def _part(name: str) -> str | None:
    found = _PART.search(str(name).lower())
    return (found[1] or found[2] or "dev") if found else None
