"""What the classifier accepts as labels, and as their weights."""

from collections import Counter
from collections.abc import Iterable
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd
from sklearn.utils.class_weight import compute_class_weight
from sklearn.utils.validation import column_or_1d

from activedac.dialogue import NO_ACT, Corpus, as_strings
from activedac.errors import UserError
from activedac.models.labels import Labels
from activedac.readers.acts import act_spellings, tidy
from activedac.readers.python_input import Given

UNLABELLED = -1


def as_labels(labels: Any, rows: int) -> np.ndarray:
    """An object array with a value for each of the `rows`."""
    if labels is None:
        raise UserError("This requires y to be passed, but the target y is None. Give the acts.")
    values = np.asarray(labels, dtype=object)
    values = column_or_1d(values, warn=True) if values.shape[1:] == (1,) else values
    if values.shape != (rows,):
        raise UserError(f"y needs one act, or None, for each of the {rows:,} utterances.")
    for value in {type(value): value for value in values}.values():
        if isinstance(value, bytes | list | tuple | set | dict | np.ndarray):
            raise UserError(
                f"y holds {type(value).__name__} values. Give each act as text or a number."
            )
    return values


def given_labels(X: Any, y: Any, given: Given, known: Iterable[Any] = ()) -> np.ndarray:
    """The act of each of `given.utterances`, spelled as in a file with the `known` acts."""
    if isinstance(X, Corpus) and y is None:
        return _own_labels(X)
    labels = as_labels(y, len(given.order))
    texts = as_strings(labels)
    filled = labels[[bool(text.strip()) for text in texts]]
    # A corpus's own acts are in its order, which a turn column may have changed.
    order = slice(None) if isinstance(X, Corpus) and (texts == X.acts).all() else given.order
    if _are_numbers(filled):
        numbers = filled.astype(float)
        if not (np.isfinite(numbers) & (numbers == numbers.round())).all():
            raise UserError(
                "Unknown label type: continuous. Acts are classes, so give them as text or as "
                "whole numbers."
            )
        return labels[order]
    return respelled(texts, known)[order]


def respelled(texts: np.ndarray, known: Iterable[Any] = ()) -> np.ndarray:
    """The acts, with one spelling for those that differ only in spaces or letter case."""
    places, distinct = pd.factorize(texts)
    names = np.array([tidy(text) for text in distinct], dtype=object)[places]
    spellings = act_spellings(Counter(names), [str(act) for act in known])
    return np.array([spellings[name] for name in names], dtype=object)


def _own_labels(corpus: Corpus) -> np.ndarray:
    """Its acts: as numbers if it was read from a table in memory that has whole numbers."""
    if corpus.index is not None and "act" in corpus.columns:
        cells, labelled = (
            corpus.table[corpus.columns["act"]].to_numpy(object),
            corpus.acts != NO_ACT,
        )
        if _are_numbers(cells[labelled]) and not (cells[labelled] % 1).any():
            return np.where(labelled, cells, np.array(None))
    return corpus.acts


def _are_numbers(values: np.ndarray) -> bool:
    return all(isinstance(value, Real | np.bool_) for value in values)


def without_encoded_gaps(table: pd.DataFrame, y: Any) -> Any:
    """`y`, with None for the number that stands for "unlabelled" after `LabelEncoder`.

    `cross_val_predict` numbers the acts before it calls `fit`, and gives the empty cells the first
    or the last number. That shows if `table` has the column that the numbers were made from.
    """
    if not (isinstance(y, np.ndarray) and y.dtype.kind == "i" and y.shape == (len(table),)):
        return y
    for _, column in table.items():
        gaps = (column.isna() | column.isin([NO_ACT])).to_numpy()
        if 0 < gaps.sum() < len(y) and column[~gaps].nunique() == len(set(y[~gaps])) > 1:
            ranks = pd.factorize(column[~gaps].to_numpy(), sort=True)[0]
            same_acts = (ranks == pd.factorize(y[~gaps], sort=True)[0]).all()
            if same_acts and not np.isin(y[gaps], y[~gaps]).any():
                return np.where(gaps, np.array(None), y)
    return y


def encode_labels(labels: Any, rows: int) -> tuple[np.ndarray, np.ndarray]:
    """The sorted acts, and each row's position among them, or `UNLABELLED`."""
    values = as_labels(labels, rows)
    texts = as_strings(values)
    known = np.array([bool(text.strip()) for text in texts], dtype=bool)
    if _are_numbers(values[known]):
        given = np.array(values[known].tolist())
        # A column of integers with gaps has become floats.
        if given.dtype.kind == "f" and (given % 1 == 0).all():
            given = given.astype(np.int64)
    else:
        given = texts[known]
    classes = np.full(rows, UNLABELLED, dtype=np.intp)
    classes[known], acts = pd.factorize(given, sort=True)
    return acts, classes


def labels_of(answers: Any, several: bool, rows: int) -> Labels:
    """From the answer of each of the `rows`. Acts that are numbers stay numbers."""
    if several:
        return Labels.of(as_strings(answers), several=True)
    acts, classes = encode_labels(answers, rows)
    labelled = np.flatnonzero(classes != UNLABELLED)
    return Labels(labelled, classes[labelled], acts.tolist())


def label_weights(
    labels: Labels, given: Given, sample_weight: Any, class_weight: Any
) -> np.ndarray:
    """Each utterance's own weight times its act's."""
    rows = len(given.order)
    weights = np.ones(rows) if sample_weight is None else np.array(sample_weight, dtype=float)
    if weights.shape != (rows,) or not (np.isfinite(weights) & (weights >= 0)).all():
        raise UserError(
            f"`sample_weight` needs a number, 0 or more, for each of the {rows:,} rows."
        )
    weights = weights[given.order]
    if class_weight is not None and len(labels):
        acts = np.array(labels.acts)
        by_act = compute_class_weight(class_weight, classes=acts, y=acts[labels.classes])
        if not (np.isfinite(by_act) & (by_act >= 0)).all():
            raise UserError("`class_weight` must give each act a number, 0 or more.")
        weights[labels.rows] *= by_act[labels.classes]
    if not weights.any():
        raise UserError("Every weight is zero. Give some labels a weight above zero.")
    return weights


def with_weight(labels: Labels, weights: np.ndarray) -> Labels:
    """Without the labels of weight 0. With one act a row, an act that has no other goes too."""
    labels = labels.take(weights[labels.rows] > 0)
    if labels.several:
        return labels
    kept, classes = np.unique(labels.classes, return_inverse=True)
    return Labels(labels.rows, classes, [labels.acts[act] for act in kept])
