"""A folder's files as one table, in which no dialogue spans two recordings."""

import re
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd

from activedac.errors import UserError
from activedac.readers.assemble import ROLES
from activedac.readers.cells import unique_names
from activedac.readers.columns import MissingColumn
from activedac.readers.formats import READABLE, convokit, read_file
from activedac.readers.formats.source import Source, Table
from activedac.readers.limits import check_bytes, check_shape
from activedac.readers.options import ReadOptions
from activedac.readers.recordings import merge_tracks, repeated_files
from activedac.readers.rows import Rows, rows_of
from activedac.wording import counted, listed

_NOT_DATA = re.compile(r"[.~]|__MACOSX$|(readme|licen[cs]e)(\.|$)", re.IGNORECASE)
_REMARKS_SHOWN = 8


def read_folder(folder: Path, options: ReadOptions) -> Rows:
    """Every file in and under the folder that holds utterances. The others are named."""
    paths = _data_files(folder, options)
    readable = {name: path for name, path in paths.items() if path.suffix.lower() in READABLE}
    check_bytes(folder, sum(path.stat().st_size for path in readable.values()))
    tables, remarks, errors, size = dict[str, Table](), list[str](), list[UserError](), 0
    for name, path in readable.items():
        source = Source.of(path, options)
        try:
            table = read_file(source)
            if not source.finder.score(list(table.frame.columns)):
                raise source.finder.not_found([list(table.frame.columns)], path)
        except MissingColumn as error:
            errors.append(error)
            continue
        if len(table.frame):
            # Speech recognisers write a plain text file for each recording.
            table.is_conversation |= table.is_in_order
            tables[name], size = table, size + len(table.frame)
            remarks += source.remarks
            check_shape(folder, size, table.frame.shape[1])
    if not tables:
        others = f" It has only {listed(paths)}." if paths else ""
        raise next(iter(errors), UserError(f"{folder} holds no data that can be read.{others}"))

    summary = [counted(len(tables), "file")]
    if unread := [name for name in paths if name not in tables]:
        files = counted(len(unread), "file")
        summary.append(f"left out {files} in other formats or with no text: {listed(unread)}")
    tables = merge_tracks(tables, summary)
    parts = {name: rows_of(table, options, folder / name, []) for name, table in tables.items()}
    if repeats := repeated_files(parts):
        summary.append(f"left out the copies in other formats {listed(repeats)}")
        parts = {name: part for name, part in parts.items() if name not in repeats}
    remarks += (remark for part in parts.values() for remark in part.remarks)
    return _joined(parts, folder, summary + _merged(remarks))


def _data_files(folder: Path, options: ReadOptions) -> dict[str, Path]:
    """By relative name, with `day2` before `day10`."""
    side_table = options.side_table and Path(options.side_table).resolve()
    files = {
        path.relative_to(folder).as_posix(): path
        for path in folder.rglob("*")
        if path.is_file() and path.resolve() != side_table and not convokit.is_metadata(path)
        if not any(map(_NOT_DATA.match, path.relative_to(folder).parts))
    }
    return {name: files[name] for name in sorted(files, key=_in_number_order)}


def _in_number_order(name: str) -> tuple[str, str]:
    return re.sub(r"\d+", lambda number: number[0].zfill(20), name), name


def _merged(remarks: list[str]) -> list[str]:
    """Each remark once, with the counts in `skipped 2 lines` added up over the files."""
    totals = Counter[tuple[str, str]]()
    for remark in remarks:
        if count := re.fullmatch(r"skipped ([\d,]+) (\w+?)s? (.*)", remark):
            totals[count[2], count[3]] += int(count[1].replace(",", ""))
    others = [remark for remark in dict.fromkeys(remarks) if not remark.startswith("skipped ")]
    skipped = [f"skipped {counted(n, noun)} {rest}" for (noun, rest), n in totals.items()]
    more = ["…"] if len(others) > _REMARKS_SHOWN else []
    return skipped + others[:_REMARKS_SHOWN] + more


def _joined(parts: dict[str, Rows], folder: Path, remarks: list[str]) -> Rows:
    files_with_id = Counter(id_ for p in parts.values() for id_ in set(p.values["dialogue"]))
    qualify = max(files_with_id.values(), default=0) > 1
    if qualify and any("dialogue" in part.columns for part in parts.values()):
        remarks.append("dialogue ids recur across files, so each starts with its file's name")
    # A role keeps the name that it first has, unless a file uses that name for something else.
    names = {name for part in parts.values() for name in part.table.columns}
    others = {c for p in parts.values() for c in p.table.columns if c not in p.columns.values()}
    columns: dict[str, str] = {}
    for part in parts.values():
        for role, name in part.columns.items():
            columns.setdefault(role, _unused(role, names) if name in others else name)
    columns.setdefault("dialogue", _unused("dialogue", names))

    tables, orders, size = [], [], 0
    for file, part in parts.items():
        ids = part.values["dialogue"]
        if "dialogue" not in part.columns and len(set(ids)) == 1:
            ids = np.full(len(ids), file, dtype=object)
        elif qualify or "dialogue" not in part.columns:
            ids = f"{file}:" + ids
        part.values["dialogue"] = ids
        table = part.table.rename(columns={c: columns[role] for role, c in part.columns.items()})
        tables.append(table.assign(**{columns["dialogue"]: ids, _unused("file", names): file}))
        orders.append(part.order + size)
        size += len(table)
    check_shape(folder, size, len(names))
    values = {role: np.concatenate([p.values[role] for p in parts.values()]) for role in ROLES}
    columns = {role: columns[role] for role in ROLES if role in columns}
    table = pd.concat(tables).astype(object).fillna("")
    return Rows(table, columns, values, np.concatenate(orders), remarks)


def _unused(name: str, names: set[str]) -> str:
    return unique_names([*names, name])[-1]
