"""Numeric features from columns of the data, or of a side table."""

import re
from dataclasses import replace
from fnmatch import fnmatchcase
from itertools import chain
from pathlib import Path

import numpy as np
import pandas as pd

from activedac.dialogue import Corpus
from activedac.errors import UserError
from activedac.readers.acts import tidy, without_point
from activedac.readers.cells import ShownNumber, column_text
from activedac.readers.column_names import role_of
from activedac.readers.columns import ColumnFinder, named_column
from activedac.readers.limits import check_bytes
from activedac.readers.options import INPUTS, ReadOptions
from activedac.wording import listed
lazy from activedac.readers.formats import read_file
lazy from activedac.readers.formats.source import Source

_MISSING = {"", "na", "n/a", "#n/a", "nan", "null", "none", "-", "?", "--undefined--"}
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}(,\d{3})+(\.\d*)?")
_GROUPED_OR_DECIMAL = re.compile(r"[+-]?[1-9]\d{0,2},\d{3}")
_TYPOGRAPHY = str.maketrans("−", "-", " \xa0\u202f'’")


def with_dense(corpus: Corpus, options: ReadOptions) -> Corpus:
    """The corpus with the columns that `dense_columns` names, or else all of the side table's."""
    if options.key_column and not options.side_table:
        raise UserError("`key_column` joins a side table. Give `side_table` too.")
    remembered = options.recipe.get("dense_columns", ())
    if not (options.dense_columns or options.side_table or remembered):
        return corpus
    own = corpus.utterances.dense
    own_columns = {} if own is None else dict(zip(corpus.dense_names, own.T, strict=True))
    side, side_rows = pd.DataFrame(), np.zeros(0, dtype=int)
    if options.side_table:
        key = options.given_or_remembered("key_column")
        side, side_rows = _side_table(Path(options.side_table), corpus, key)

    available = list(dict.fromkeys([*own_columns, *side.columns, *corpus.table.columns]))
    # Reading the act as a number would hand the model the answer.
    no_features = _answer_columns(corpus) | set(filter(role_of, available))
    if options.dense_columns:
        names = _matching(options.dense_columns, available, no_features, corpus)
    elif remembered and set(remembered) <= set(available):
        names = list(remembered)
    elif not options.side_table:
        return corpus
    else:
        names = [
            name
            for name in dict.fromkeys([*own_columns, *side.columns])
            if name in own_columns or (name not in no_features and _has_numbers(side[name]))
        ]
    if not names:
        raise UserError(f"{options.side_table} has no feature columns. Add some beside the key.")

    dense = np.empty((len(corpus), len(names)), dtype=np.float32)
    for place, name in enumerate(names):
        if name in side.columns:
            dense[:, place] = np.append(as_numbers(side[name]), np.nan)[side_rows]
        else:
            dense[:, place] = (
                own_columns[name] if name in own_columns else as_numbers(corpus.table[name])
            )
    utterances = replace(corpus.utterances, dense=dense)
    return replace(corpus, utterances=utterances, dense_names=tuple(names))


def _answer_columns(corpus: Corpus) -> set[str]:
    others = (name for role, name in corpus.columns.items() if role not in INPUTS)
    return {*others, *corpus.act_columns.values()}


def _has_numbers(column: pd.Series) -> bool:
    """False for a column of remarks. An empty one counts, so that files keep the same columns."""
    filled = (cell for cell in _exact_texts(column) if cell.strip().lower() not in _MISSING)
    first = next(filled, "0")
    return any(re.fullmatch(r"[\d\s.,eE+−-]+|-?inf", cell) for cell in chain([first], filled))


def _matching(
    patterns: tuple[str, ...], available: list[str], no_features: set[str], corpus: Corpus
) -> list[str]:
    names = []
    for pattern in patterns:
        globbed = [
            name
            for name in available
            if pattern not in available and name not in no_features
            if fnmatchcase(name.lower(), pattern.lower())
        ]
        names += globbed or [named_column(available, pattern, corpus.name)]
    if not _answer_columns(corpus).isdisjoint(names):
        raise UserError("Acts and guesses can't be features. Leave them out of `dense_columns`.")
    return list(dict.fromkeys(names))


def _side_table(path: Path, corpus: Corpus, key: str | None) -> tuple[pd.DataFrame, np.ndarray]:
    """Its feature columns, and its row for each utterance: -1 where it has none."""
    if path.suffix.lower() == ".npy":
        return _array(path, len(corpus)), corpus.table.index.to_numpy()
    if key is None and "id" not in [name.lower() for name in corpus.table.columns]:
        raise UserError(f"Name the column that {path} shares with the data, with `key_column`.")
    key = key or "id"
    own_keys = corpus.table[named_column(list(corpus.table.columns), key, corpus.name)]
    side = read_file(Source(path, ColumnFinder(["key"], {"key": key}))).frame
    keys = _keys(side.pop(named_column(list(side.columns), key, path)))
    side, keys = side[keys != ""], keys[keys != ""]
    if keys.empty:
        raise UserError(f"{path} has no rows. Add one for each {key} that has features.")
    if keys.has_duplicates:
        repeated = listed(keys[keys.duplicated()].unique()[:3])
        raise UserError(f"{path} has several rows for the {key} {repeated}. Keep one of each.")
    rows = keys.get_indexer(_keys(own_keys))
    if (rows < 0).all():
        raise UserError(
            f"No {key} in {path} ({listed(keys[:2])}) occurs in the data "
            f"({listed(_keys(own_keys[:2]))}). Check `key_column`."
        )
    # A saved data frame's row numbers are no feature.
    return side.drop(columns=["column_1", "Unnamed: 0"], errors="ignore"), rows


def _keys(column: pd.Series) -> pd.Index:
    return pd.Index([without_point(tidy(cell)) for cell in column_text(column)], dtype=object)


def _array(path: Path, rows: int) -> pd.DataFrame:
    check_bytes(path, path.stat().st_size)
    try:
        array = np.lib.format.open_memmap(path, mode="r")  # Never unpickles.
    except (ValueError, EOFError) as error:
        raise UserError(f"{path} is no array of numbers. Save one with numpy.save.") from error
    if array.dtype.kind not in "fiub" or array.ndim not in (1, 2) or len(array) != rows:
        raise UserError(
            f"{path} holds {array.dtype} of shape {array.shape}. "
            f"It needs a row of numbers for each of the {rows:,} utterances, in the data's order."
        )
    return pd.DataFrame(array, copy=False).add_prefix("side_")


def as_numbers(column: pd.Series) -> np.ndarray:
    """A column as float32, NaN where missing. It may have decimal points or decimal commas."""
    try:
        numbers = column.to_numpy().astype(float)
    except ValueError, TypeError:
        cells = [cell.translate(_TYPOGRAPHY) for cell in _exact_texts(column)]
        numbers = _parsed(cells, column.name)
    return np.where(np.abs(numbers) <= np.finfo(np.float32).max, numbers, np.nan).astype(np.float32)


def _exact_texts(column: pd.Series) -> np.ndarray:
    return column_text(column.map(lambda c: c.value if isinstance(c, ShownNumber) else c))


def _parsed(cells: list[str], name: object) -> np.ndarray:
    with_comma = [cell for cell in cells if "," in cell]
    if with_comma and all(map(_GROUPED_OR_DECIMAL.fullmatch, with_comma)):
        raise UserError(
            f"In the column {name!r}, {with_comma[0]!r} could hold a decimal comma or a thousands "
            "separator. Save the numbers with a decimal point and no separator."
        )
    decimal_comma = not all(map(_GROUPED.fullmatch, with_comma))
    # Only beside a number such as 1.234,5 is the point in 2.000 surely a thousands separator.
    points_group = decimal_comma and any("." in cell for cell in with_comma)
    numbers = np.full(len(cells), np.nan)
    for row, cell in enumerate(cells):
        if cell.strip().lower() in _MISSING:
            continue
        plain = re.sub(r"(?<=\d)\.(?=\d{3}\b)", "", cell) if points_group else cell
        plain = plain.replace(",", "." if decimal_comma else "")
        try:
            numbers[row] = float(plain)
        except ValueError:
            raise UserError(
                f"The column {name!r} holds {cell[:40]!r}, which is no number. "
                "Mend the cell, or name only numeric columns."
            ) from None
    return numbers
