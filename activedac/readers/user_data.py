"""A user's file, folder or data frame as a corpus."""

import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import pandas as pd

from activedac.dialogue import Corpus
from activedac.errors import UserError
from activedac.readers.acts import act_spellings, commonest_spellings, tidy
from activedac.readers.assemble import ROLES, assemble
from activedac.readers.cells import cell_text, column_text, unique_names
from activedac.readers.columns import ColumnFinder
from activedac.readers.formats import READABLE, read_file
from activedac.readers.limits import check_bytes, check_shape
from activedac.readers.options import ReadOptions
from activedac.wording import counted, listed

_NOT_DATA = re.compile(r"[.~]|__MACOSX$|(readme|licen[cs]e)(\.|$)", re.IGNORECASE)


@dataclass
class _Part:
    """One file: its table, the column of each role that has one, and every role's strings."""

    table: pd.DataFrame
    columns: dict[str, str]
    values: dict[str, np.ndarray]
    notes: list[str]


def read_user_data(data: Path | pd.DataFrame, options: ReadOptions) -> Corpus:
    finder = ColumnFinder(["text"], options.named_columns())
    if isinstance(data, pd.DataFrame):
        name = "the data frame"
        check_shape(name, *data.shape)
        part = _part(
            data.set_axis(unique_names(map(cell_text, data.columns)), axis=1), finder, name
        )
    elif data.is_dir():
        name = data.resolve().name
        part = _joined(dict(_folder_parts(data, finder, options)), data)
    else:
        name = data.name
        part = _part(read_file(data, finder, options.sheet), finder, data)
    if part.table.empty:
        raise UserError(f"There are no utterances in {name}. Check that it is the right data.")
    if not any(part.values["text"]):
        raise UserError(
            f"The column {part.columns['text']!r} of {name} is empty. "
            "Name the one with the utterances, with `text_column`."
        )
    _respell(part, "speaker", commonest_spellings)
    _respell(part, "act", lambda counts: act_spellings(counts, options.acts))
    acts = set(part.values["act"])
    folded = Counter(act.casefold() for act in acts)
    if apart := sorted(act for act in acts if folded[act.casefold()] > 1):
        part.notes.append(f"letter case tells apart the acts {listed(apart)}")
    columns = {role: part.columns[role] for role in ROLES if role in part.columns}
    return assemble(name, part.table, part.values, columns, notes=part.notes)


def _each_distinct(values: np.ndarray, change: Callable[[str], str]) -> np.ndarray:
    changed = {value: change(value) for value in set(values)}
    return np.array([changed[value] for value in values], dtype=object)


def _respell(part: _Part, role: str, spell: Callable[[Counter[str]], dict[str, str]]) -> None:
    spellings = spell(Counter(part.values[role]))
    part.values[role] = _each_distinct(part.values[role], spellings.__getitem__)
    if changed := [f"{old!r} as {new!r}" for old, new in spellings.items() if old != new]:
        more = f" and {len(changed) - 3} more" if len(changed) > 3 else ""
        part.notes.append(f"read the {role} {', '.join(changed[:3])}{more}")


def _part(table: pd.DataFrame, finder: ColumnFinder, source: object) -> _Part:
    columns = finder.find(list(table.columns), ROLES, source)
    notes = [table.attrs["note"]] if "note" in table.attrs else []
    values = dict.fromkeys(ROLES, np.full(len(table), "", dtype=object))
    for role, column in columns.items():
        cells = column_text(table[column])
        values[role] = _texts(cells) if role == "text" else _each_distinct(cells, tidy)

    keep = np.ones(len(table), dtype=bool)
    if len(columns) > 1:  # Files that were pasted together repeat their header.
        keep = ~np.all([values[role] == name for role, name in columns.items()], axis=0)
    if (values["dialogue"][keep] != "").any():
        # A total or a footer has no speech, and belongs to no dialogue that has any.
        spoken = np.any([values[role] != "" for role in ("text", "speaker", "act")], axis=0)
        in_dialogue = pd.Series(values["dialogue"]).isin(set(values["dialogue"][spoken]) - {""})
        keep &= spoken | in_dialogue.to_numpy()
        values["dialogue"] = _filled_down(values["dialogue"], keep, notes)
    else:
        columns.pop("dialogue", None)
    if not keep.all():
        notes.append(f"skipped {counted(int((~keep).sum()), 'row')} with no utterance")
        table, values = table[keep], {role: column[keep] for role, column in values.items()}

    if "dialogue" not in columns and (values["speaker"] != "").any():
        values["dialogue"] = np.full(len(table), "1", dtype=object)
        notes.append("no dialogue ids, so a file's rows are one conversation")
    elif "dialogue" not in columns:
        values["dialogue"] = np.array([str(n + 1) for n in range(len(table))], dtype=object)
        notes.append("no dialogue ids or speakers, so each row stands alone")
    return _Part(table, columns, values, notes)


def _texts(cells: np.ndarray) -> np.ndarray:
    plain = (cell.strip().replace("\xa0", " ") for cell in cells)
    return np.array([unicodedata.normalize("NFC", text) for text in plain], dtype=object)


def _filled_down(ids: np.ndarray, kept: np.ndarray, notes: list[str]) -> np.ndarray:
    """Spreadsheets often name a dialogue only on its first row."""
    blank = ids == ""
    if not (count := int(blank[kept].sum())):
        return ids
    notes.append(f"{counted(count, 'empty dialogue cell')} took the id above")
    filled = ids[np.maximum.accumulate(np.where(blank, 0, np.arange(len(ids))))]
    filled[filled == ""] = "(no id)"
    return filled


def _folder_parts(
    folder: Path, finder: ColumnFinder, options: ReadOptions
) -> Iterator[tuple[str, _Part]]:
    side_table = options.side_table and Path(options.side_table).resolve()
    files = {
        path.relative_to(folder).as_posix(): path
        for path in folder.rglob("*")
        if path.suffix.lower() in READABLE and path.is_file() and path.resolve() != side_table
        if not any(map(_NOT_DATA.match, path.relative_to(folder).parts))
    }
    check_bytes(folder, sum(path.stat().st_size for path in files.values()))
    rows = 0
    for name in sorted(files, key=_in_number_order):
        if files[name].stat().st_size:
            part = _part(read_file(files[name], finder, options.sheet), finder, files[name])
            rows += len(part.table)
            check_shape(folder, rows, part.table.shape[1])
            yield name, part


def _in_number_order(name: str) -> tuple[str, str]:
    return re.sub(r"\d+", lambda number: number[0].zfill(20), name), name


def _joined(parts: dict[str, _Part], folder: Path) -> _Part:
    """A folder's files as one table, in which no dialogue spans two files."""
    if not parts:
        raise UserError(
            f"{folder} holds no CSV, TSV, XLSX, JSON Lines or .txt data. Check the path."
        )
    files_with_id = Counter(id_ for p in parts.values() for id_ in set(p.values["dialogue"]))
    notes = [counted(len(parts), "file"), *(note for p in parts.values() for note in p.notes)]
    qualify = max(files_with_id.values(), default=0) > 1
    if qualify and any("dialogue" in part.columns for part in parts.values()):
        notes.append("dialogue ids recur across files, so each starts with its file's name")
    # A role keeps the name that it first has, unless a file uses that name for something else.
    names = {name for part in parts.values() for name in part.table.columns}
    others = {c for p in parts.values() for c in p.table.columns if c not in p.columns.values()}
    columns: dict[str, str] = {}
    for part in parts.values():
        for role, name in part.columns.items():
            columns.setdefault(role, _unused(role, names) if name in others else name)
    columns.setdefault("dialogue", _unused("dialogue", names))

    tables = []
    for file, part in parts.items():
        ids = part.values["dialogue"]
        if "dialogue" not in part.columns and len(set(ids)) == 1:
            ids = np.full(len(ids), file, dtype=object)
        elif qualify or "dialogue" not in part.columns:
            ids = f"{file}:" + ids
        part.values["dialogue"] = ids
        table = part.table.rename(columns={c: columns[role] for role, c in part.columns.items()})
        tables.append(table.assign(**{columns["dialogue"]: ids, _unused("file", names): file}))
    check_shape(folder, sum(map(len, tables)), len(names))
    values = {role: np.concatenate([p.values[role] for p in parts.values()]) for role in ROLES}
    return _Part(pd.concat(tables).astype(object).fillna(""), columns, values, notes)


def _unused(name: str, names: set[str]) -> str:
    return unique_names([*names, name])[-1]
