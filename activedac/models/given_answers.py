"""The classifier's `y` as a coding scheme's answers, and predictions in the same form."""

from collections.abc import Mapping, Sequence, Set
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd
from scipy import sparse

from activedac.dialogue import NO_ACT, Corpus, as_strings
from activedac.errors import UserError
from activedac.models.choice import SeveralActs
from activedac.models.head import Head
from activedac.models.inputs import UNLABELLED, encode_labels, given_labels, labels_of, respelled
from activedac.models.labels import Labels
from activedac.readers.answers import check_act_name, check_dimension_names, spell_answers
from activedac.readers.coded_speakers import coded_speakers
from activedac.readers.python_input import Given
from activedac.scheme import Dimension

# The forms that several acts can be given in, besides cells such as "ask+thank".
SETS, MATRIX = "sets", "matrix"
_SET = Set | list | tuple | np.ndarray


class Answers(NamedTuple):
    """One dimension's `labels`, by position among the utterances, and the `form` they came in."""

    dimension: Dimension
    labels: Labels
    form: str = ""

    def cells(self, size: int) -> np.ndarray:
        """Each utterance's answer as text, which is empty where it has none."""
        cells, names = np.full(size, NO_ACT, dtype=object), as_strings(self.labels.acts)
        classes = self.labels.classes
        several = self.dimension.several
        cells[self.labels.rows] = (
            SeveralActs.answers(classes, list(names)) if several else names[classes]
        )
        return cells


def given_answers(
    X: Any, y: Any, given: Given, schemes: Mapping[Dimension, Sequence[Any]]
) -> list[Answers]:
    """Read `y`, or a corpus's own answers.

    `schemes` has the dimensions that are expected, each with the acts whose spelling is known.
    """
    if isinstance(X, Corpus) and y is None:
        cells = [X.answers[d.name] for d in X.dimensions]
        if len(cells) == 1 and not X.dimensions[0].several:
            cells = [given_labels(X, y, given)]
        return [
            Answers(d, labels_of(c, d.several, len(c)))
            for d, c in zip(X.dimensions, cells, strict=True)
        ]
    first = next(iter(schemes))
    y = y.toarray() if sparse.issparse(y) else pd.DataFrame(y) if isinstance(y, Mapping) else y
    if (table := _as_table(y)) is None:
        return [_one_column(X, y, given, first, schemes[first])]
    if len(table) != len(given.order):
        raise UserError(f"y needs a row for each of the {len(given.order):,} utterances.")
    if (indicators := _indicators(table.take(given.order))) is not None:
        return [_checked(Answers(replace(first, several=True), indicators, MATRIX))]
    check_dimension_names(names := [str(name) for name in table.columns])
    expected, found = {dimension.name: dimension for dimension in schemes}, []
    for name, (_, column) in zip(names, table.items(), strict=True):
        dimension = expected.get(name, replace(first, name=name))
        found.append(_one_column(X, column, given, dimension, schemes.get(dimension, ())))
    return _with_speakers(found, given)


def as_given(head: Head, form: str, decisions: np.ndarray, is_kept: np.ndarray) -> Any:
    """Predictions in the `form` of the labels. A row that is not kept looks unlabelled."""
    if form == MATRIX:
        return np.where(is_kept[:, None], decisions.astype(int), UNLABELLED)
    if form == SETS:
        rows = zip(decisions, is_kept, strict=True)
        return [set(head.acts[marks].tolist()) if kept else None for marks, kept in rows]
    return head.answers(decisions, is_kept)


def are_right(head: Head, answers: Answers, predicted: np.ndarray) -> np.ndarray:
    """Whether each label equals its prediction. The act 1 is the act "1"."""
    labels, acts = answers.labels, answers.labels.acts
    if answers.form == MATRIX and len(acts) == len(head.acts) and set(acts).isdisjoint(head.acts):
        acts = head.names  # An indicator matrix has the columns of `classes_`.
    acts = respelled(as_strings(acts), head.names).tolist()
    cells = answers._replace(labels=replace(labels, acts=acts)).cells(len(predicted))
    return (cells == as_strings(predicted))[labels.rows]


def _as_table(y: Any) -> pd.DataFrame | None:
    """`y` if it has several columns. Lists of acts are sets, even if all have the same length."""
    if y is None or isinstance(y, pd.Series):
        return None
    array = np.asarray(y, dtype=object)
    if array.ndim != 2 or array.shape[1] < 2:
        return None
    table = (
        y
        if isinstance(y, pd.DataFrame)
        else pd.DataFrame(array, columns=getattr(y, "columns", None))
    )
    return None if isinstance(y, list | tuple) and _indicators(table) is None else table


def _indicators(table: pd.DataFrame) -> Labels | None:
    """The labels in a table of 0 and 1. A row that is all -1 or NaN is unlabelled."""
    rows = np.flatnonzero(~(table.isna() | table.isin([UNLABELLED])).all(axis=1))
    if not table.take(rows).astype(object).isin([0, 1, False, True]).all(axis=None):
        return None
    return Labels(rows, table.take(rows).to_numpy(dtype=bool), table.columns.tolist())


def _one_column(
    X: Any, y: Any, given: Given, dimension: Dimension, known: Sequence[Any]
) -> Answers:
    shape = (values := np.asarray(y, dtype=object)).shape
    # As in scikit-learn, a list of lists with one act each is a column, unless sets are expected.
    is_column = shape[1:] == (1,) and not (dimension.several and isinstance(y, list))
    if shape and not is_column and any(isinstance(cell, _SET) for cell in values):
        labels = _sets(values, given, known)
        return _checked(Answers(replace(dimension, several=True), labels, SETS))
    cells = given_labels(X, y, given, known)
    if dimension.several:
        cells = spell_answers(as_strings(cells), dimension, as_strings(known).tolist())[0]
    return Answers(dimension, labels_of(cells, dimension.several, len(cells)))


def _sets(values: np.ndarray, given: Given, known: Sequence[Any]) -> Labels:
    if len(values) != len(given.order):
        raise UserError(f"y needs a set of acts for each of the {len(given.order):,} utterances.")
    cells = values[given.order]
    rows = [n for n, cell in enumerate(cells) if isinstance(cell, _SET) or as_strings([cell])[0]]
    sets = [list(cells[row]) if isinstance(cells[row], _SET) else [cells[row]] for row in rows]
    named = np.fromiter((act for acts in sets for act in acts), dtype=object)
    if any(isinstance(act, str) for act in named):
        named = respelled(as_strings(named), known)
    acts, columns = encode_labels(named, len(named))
    owners, is_act = np.repeat(np.arange(len(sets)), list(map(len, sets))), columns != UNLABELLED
    table = np.zeros((len(sets), len(acts)), dtype=bool)
    table[owners[is_act], columns[is_act]] = True
    return Labels(np.array(rows, dtype=np.intp), table, acts.tolist())


def _checked(answers: Answers) -> Answers:
    for act in answers.labels.acts:
        check_act_name(str(act), answers.dimension)
    return answers


def _with_speakers(found: list[Answers], given: Given) -> list[Answers]:
    """As in a file, each dimension applies to the speakers who have labels in it."""
    masks = [np.isin(np.arange(len(given.order)), one.labels.rows) for one in found]
    for number, (one, mask) in enumerate(zip(found, masks, strict=True)):
        speakers = coded_speakers(given.utterances, mask, masks[:number] + masks[number + 1 :])
        found[number] = one._replace(dimension=replace(one.dimension, speakers=speakers))
    return found
