"""Reading a sheet or an export, and checking that it is this project's."""

import unicodedata
from collections.abc import Collection, Iterable
from contextlib import suppress
from dataclasses import dataclass
from difflib import SequenceMatcher
from functools import cache, reduce
from pathlib import Path

import pandas as pd

from activedac.errors import UserError
from activedac.files import is_project
from activedac.project.ids import ID, OWN_ID, PROJECT, make_id, parse_id
from activedac.project.records import EXPORT, REVIEW, SUGGEST, StoredDimension
from activedac.project.sheets.layout import CURRENT, PREDICTED, SUGGESTIONS, named
from activedac.project.store import dimensions, sheets, turns
from activedac.project.store.columns import rows_by_number, source_cells, texts_by_row
from activedac.project.store.database import Database
from activedac.readers import read_table
from activedac.readers.acts import tidy
from activedac.readers.column_names import column_key
from activedac.readers.columns import ColumnFinder
from activedac.wording import listed

# What `export --answers` writes.
ANSWERS = "answers"
_COMPARED_CHARACTERS = 300


@dataclass(frozen=True)
class Sheet:
    """The lines of a file that have an id of this project.

    Attributes
    ----------
    command : str or None
        The command that wrote it, if its columns tell.
    ids, rows, marks : list
        Each line's id, its row in the project, and the sheet that its id names or 0.
    columns : dict
        The dimension in each column of answers that the file was written with.
    answers : dict
        Each line's cell, for each dimension whose column has come back.
    edited_texts : list of str
        The ids whose text differs from the project's.
    has_other_lines : bool
        Whether it also has lines with no id, such as a footer.
    """

    path: Path
    command: str | None
    table: pd.DataFrame
    ids: list[str]
    rows: list[int]
    marks: list[int]
    columns: dict[str, StoredDimension]
    answers: dict[StoredDimension, list[str]]
    edited_texts: list[str]
    has_other_lines: bool

    @property
    def typed(self) -> list[str]:
        """Each line's first answer, or "" if it has none."""
        return _first_filled(self.answers.values())

    def column(self, name: str) -> list[str]:
        """A column's tidy cells, or blanks if the file lacks it."""
        return _tidied(self.table[name]) if name in self.table else [""] * len(self.rows)


def read_sheet(db: Database, path: Path, encoding: str | None = None) -> Sheet:
    if is_project(path):
        raise UserError(
            f"{path} is a project, not a sheet. Name the project first, then the sheet."
        )
    whole, columns = _with_answer_columns(db, path, encoding)
    returned = {name: one for name, one in columns.items() if name in whole}
    typed_ids = whole[OWN_ID if OWN_ID in whole else ID]
    found = _rows(db, typed_ids.tolist(), _first_filled(_tidied(whole[n]) for n in returned), path)
    is_line = pd.Series([row is not None for row in found], whole.index, dtype=bool)
    table, rows = whole[is_line], [row for row in found if row is not None]
    keys = list(filter(None, map(parse_id, typed_ids[is_line].tolist())))
    ids, marks = [make_id(*key[:2]) for key in keys], [key[2] for key in keys]
    command = _command(table, columns)
    _check_project(db, table, command, path)
    edited = _edited_texts(db, table, command, list(zip(ids, rows, strict=True)), path)
    typed = {one: _tidied(table[name]) for name, one in returned.items()}
    has_others = len(table) < len(whole)
    sheet = Sheet(path, command, table, ids, rows, marks, columns, typed, edited, has_others)
    _check_other_act_column(db, sheet)
    return sheet


def _with_answer_columns(
    db: Database, path: Path, encoding: str | None
) -> tuple[pd.DataFrame, dict[str, StoredDimension]]:
    """A file's table, and its columns of answers: today's, or those of an earlier scheme."""
    by_id = {one.id: one for one in dimensions.stored(db, with_removed=True)}
    schemes = [today := sheets.answer_columns(db)]
    for issued in reversed(sheets.issued(db)):
        schemes.append({name: by_id[id_] for name, id_ in issued.columns.items()})
    schemes += [{one.name: one for one in today.values()}]
    is_plain = all(list(scheme) == ["act"] for scheme in schemes)
    table = read_table(path, (ID, "act") if is_plain else (ID,), encoding)
    present = {column_key(name): name for name in table} | {n: n for n in table}

    def found(names: Iterable[str]) -> dict[str, str]:
        return {c: n for n in names if (c := present.get(n) or present.get(column_key(n)))}

    def fit(scheme: dict[str, StoredDimension]) -> tuple[int, ...]:
        hints = sum(
            name in table for kind in (SUGGESTIONS, PREDICTED) for name in named(kind, scheme)
        )
        return bool(count := len(found(scheme))), hints, count == len(scheme), count

    if not (names := found(best := max(schemes, key=fit))):
        raise UserError(f"{path} has no column of answers. Give it one of: {listed(today)}.")
    return table.rename(columns=names), best


def _first_filled(columns: Iterable[list[str]]) -> list[str]:
    return reduce(lambda cells, more: [a or b for a, b in zip(cells, more, strict=True)], columns)


def _tidied(cells: pd.Series) -> list[str]:
    return list(map(cache(tidy), cells.tolist()))


def _command(table: pd.DataFrame, answers: Collection[str]) -> str | None:
    columns = set(table.columns)
    if columns & {*named(PREDICTED, answers)} or columns >= {"annotator", "time", "status"}:
        return EXPORT
    if columns >= {"annotator", "kind"} and set(table["kind"]) <= {"answer", "skip", "decision"}:
        return ANSWERS
    if columns & {*named(CURRENT, answers)}:
        return REVIEW
    return SUGGEST if columns & {*named(SUGGESTIONS, answers)} else None


def _rows(db: Database, ids: list[str], typed: list[str], path: Path) -> list[int | None]:
    """Each id's row, or None for a footer or a repeated header."""
    fingerprint, row_of = db.get("fingerprint"), rows_by_number(db)
    parsed = list(map(parse_id, ids))
    rows = [row_of.get(key[1]) if key and key[0] == fingerprint else None for key in parsed]
    for id_, key, row, act in zip(ids, parsed, rows, typed, strict=True):
        if row is None and tidy(id_).lower() not in (ID, OWN_ID) and (key or tidy(act)):
            what = f"the id {id_!r}" if id_.strip() else f"the act {act!r} in a row with no id"
            raise UserError(
                f"{path} has {what}, but this project's ids run from {fingerprint}-1 to "
                f"{fingerprint}-{len(row_of)}. Nothing was imported.\n"
                "Use a file that suggest or export wrote for this project, with its ids unchanged."
            )
    if ids and all(row is None for row in rows):
        raise UserError(f"{path} has none of this project's ids. Use a sheet from suggest.")
    return rows


def _check_project(db: Database, table: pd.DataFrame, command: str | None, path: Path) -> None:
    """Two projects on the same data have the same ids, so a sheet also names its project."""
    column = ColumnFinder().find(list(table.columns), [PROJECT], path).get(PROJECT)
    if column is None or (column in db.get("header") and command in (EXPORT, None)):
        return
    named = {tidy(cell).lower() for cell in table[column]} - {""}
    if named and db.get("identity") not in named:
        raise UserError(
            f"{path} was written for another project on the same data. Import it there, or "
            f"delete its column {PROJECT!r} if you want its answers here."
        )


def unmangled(text: str) -> str:
    """The text as it was before a spreadsheet took its UTF-8 for Windows-1252, if one did."""
    with suppress(UnicodeError):
        return text.encode("cp1252").decode()
    return text


def _letters(text: str) -> str:
    plain = unicodedata.normalize("NFKD", text[: 4 * _COMPARED_CHARACTERS]).casefold()
    return "".join(filter(str.isalpha, plain))[:_COMPARED_CHARACTERS]


def _edited_texts(
    db: Database,
    table: pd.DataFrame,
    command: str | None,
    lines: list[tuple[str, int]],
    path: Path,
) -> list[str]:
    """The ids with a mended text. Another row's text means that one column was sorted alone."""
    names = [db.get("columns").get("text")] if command in (EXPORT, None) else []
    names += [name for name in table.columns if name.lower() == "text"]
    if (column := next((name for name in names if name in table), None)) is None:
        return []
    texts, earlier = texts_by_row(db), turns.earlier(db, "text")
    changed = [
        (id_, texts[row], unmangled(cell))
        for (id_, row), cell in zip(lines, table[column], strict=True)
        if cell != texts[row]
        and tidy(unmangled(cell))
        not in map(tidy, (texts[row], *earlier.get(row, ()), "#NAME?", "#ERROR!"))
    ]
    listed_texts = {_letters(texts[row]) for _, row in lines} if changed else set()
    for id_, text, cell in changed:
        ours, theirs = _letters(text), _letters(cell)
        if not ours or not theirs or ours == theirs:
            continue
        if theirs in listed_texts or SequenceMatcher(None, ours, theirs, False).ratio() < 0.5:
            raise UserError(
                f"In {path}, {id_} stands beside {cell[:40]!r}, but its text is {text[:40]!r}. "
                "Nothing was imported.\nPut ids and texts back together; was one column sorted "
                f"alone? If you rewrote texts on purpose, delete the column {column!r}."
            )
    return [id_ for id_, _, _ in changed]


def _check_other_act_column(db: Database, sheet: Sheet) -> None:
    """An export keeps the source's act column, where answers are easily typed by mistake."""
    column = db.get("columns").get("act")
    if column in sheet.columns or column not in sheet.table or sheet.command not in (EXPORT, None):
        return
    given = source_cells(db, column)
    lines = zip(sheet.ids, sheet.rows, sheet.typed, sheet.column(column), strict=True)
    for id_, row, act, cell in lines:
        if row in given and cell.casefold() not in (
            "",
            tidy(given[row]).casefold(),
            act.casefold(),
        ):
            raise UserError(
                f"In {sheet.path}, {id_} has {cell!r} in the column {column!r}, but answers are "
                f"read from {listed(sheet.columns)}. Copy it there. "
                "Nothing was imported."
            )
