"""What the classifier accepts as labels, and as their weights."""

from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils.class_weight import compute_class_weight

from activedac.dialogue import as_strings
from activedac.errors import UserError

UNLABELLED = -1


def as_labels(labels: Any, rows: int) -> np.ndarray:
    """An object array with a value for each of the `rows`."""
    if labels is None:
        raise UserError("This requires y to be passed, but the target y is None. Give the acts.")
    values = np.asarray(labels, dtype=object)
    values = values[:, 0] if values.shape[1:] == (1,) else values
    if values.shape != (rows,):
        raise UserError(f"y needs one act, or None, for each of the {rows:,} utterances.")
    for value in {type(value): value for value in values}.values():
        if isinstance(value, bytes | list | tuple | set | dict | np.ndarray):
            raise UserError(
                f"y holds {type(value).__name__} values. Give each act as text or a number."
            )
    return values


def encode_labels(labels: Any, rows: int) -> tuple[np.ndarray, np.ndarray]:
    """The sorted acts, and each row's position among them, or `UNLABELLED`."""
    values = as_labels(labels, rows)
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


def label_weights(labels: np.ndarray, sample_weight: Any, class_weight: Any) -> np.ndarray:
    """Each row's own weight times its act's."""
    rows = len(labels)
    acts, classes = encode_labels(labels, rows)
    weights = np.ones(rows) if sample_weight is None else np.array(sample_weight, dtype=float)
    if weights.shape != (rows,) or not (np.isfinite(weights) & (weights >= 0)).all():
        raise UserError(
            f"`sample_weight` needs a number, 0 or more, for each of the {rows:,} rows."
        )
    known = classes != UNLABELLED
    if class_weight is not None and known.any():
        by_act = compute_class_weight(class_weight, classes=acts, y=acts[classes[known]])
        if not (np.isfinite(by_act) & (by_act >= 0)).all():
            raise UserError("`class_weight` must give each act a number, 0 or more.")
        weights *= by_act[classes]
    if not weights.any():
        raise UserError("Every weight is zero. Give some labels a weight above zero.")
    return weights
