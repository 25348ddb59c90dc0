"""What the classifier accepts as labels."""

from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from activedac.dialogue import as_strings
from activedac.errors import UserError

UNLABELLED = -1


def encode_labels(labels: Any, rows: int) -> tuple[np.ndarray, np.ndarray]:
    """The sorted acts, and each row's position among them, or `UNLABELLED`."""
    values = np.asarray(labels, dtype=object)
    values = values[:, 0] if values.shape[1:] == (1,) else values
    if values.shape != (rows,):
        raise UserError(f"y needs one act, or None, for each of the {rows:,} utterances.")
    texts = as_strings(values)
    known = np.array([bool(text.strip()) for text in texts], dtype=bool)
    if all(isinstance(value, Real | np.bool_) for value in values[known]):
        given = np.array(values[known].tolist())
        # A column of integers with gaps has become floats.
        if given.dtype.kind == "f" and (given % 1 == 0).all():
            given = given.astype(np.int64)
    else:
        given = texts[known]
    classes = np.full(rows, UNLABELLED, dtype=np.intp)
    classes[known], acts = pd.factorize(given, sort=True)
    return acts, classes
