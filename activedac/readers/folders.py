"""A folder's files as one table, in which no dialogue spans two recordings."""

import re
from collections import Counter
from pathlib import Path

import numpy as np
import pandas as pd

from activedac.errors import UserError
from activedac.readers.accounting import Account
from activedac.readers.cells import unique_names
from activedac.readers.columns import MissingColumn
from activedac.readers.formats import READABLE, read_file
from activedac.readers.formats.source import Source, Table
from activedac.readers.limits import check_bytes, check_shape
from activedac.readers.options import ROLES, ReadOptions
from activedac.readers.rows import Rows
from activedac.wording import counted, listed

_NOT_DATA = re.compile(r"[.~]|__MACOSX$|(readme|licen[cs]e)(\.|$)", re.IGNORECASE)
# ConvoKit keeps these beside a corpus's `utterances.jsonl`.
_CONVOKIT_METADATA = re.compile(r"(conversations|corpus|index|speakers|users)\.json|info\..*")


def read_files(folder: Path, options: ReadOptions, account: Account) -> dict[str, Table]:
    """The table of each file in and under the folder that holds utterances. Others are named."""
    paths = _data_files(folder, options)
    readable = {name: path for name, path in paths.items() if path.suffix.lower() in READABLE}
    check_bytes(folder, sum(path.stat().st_size for path in readable.values()))
    tables, errors, size = dict[str, Table](), list[UserError](), 0
    for name, path in readable.items():
        try:
            table = read_file(Source.of(path, options, account))
        except MissingColumn as error:
            errors.append(error)
            continue
        if len(table.frame):
            tables[name], size = table, size + len(table.frame)
            check_shape(folder, size, table.frame.shape[1])
    if not tables:
        others = f" It has only {listed(paths)}." if paths else ""
        raise next(iter(errors), UserError(f"{folder} holds no data that can be read.{others}"))
    if unread := [name for name in paths if name not in tables]:
        files = counted(len(unread), "file")
        account.remarks.insert(
            0, f"left out {files} in other formats or with no text: {listed(unread)}"
        )
    account.remarks.insert(0, counted(len(tables), "file"))
    return tables


def _data_files(folder: Path, options: ReadOptions) -> dict[str, Path]:
    """By relative name, with `day2` before `day10`."""
    side_table = options.side_table and Path(options.side_table).resolve()
    files = {
        path.relative_to(folder).as_posix(): path
        for path in folder.rglob("*")
        if path.is_file() and path.resolve() != side_table and not _is_metadata(path)
        if not any(map(_NOT_DATA.match, path.relative_to(folder).parts))
    }
    return {name: files[name] for name in sorted(files, key=_in_number_order)}


def _in_number_order(name: str) -> tuple[str, str]:
    return re.sub(r"\d+", lambda number: number[0].zfill(20), name), name


def _is_metadata(path: Path) -> bool:
    return bool(
        _CONVOKIT_METADATA.fullmatch(path.name) and any(path.parent.glob("utterances.json*"))
    )


def join(parts: dict[str, Rows], account: Account) -> Rows:
    """The files' rows as one table, with a column `file`."""
    files_with_id = Counter(id_ for p in parts.values() for id_ in set(p.values["dialogue"]))
    qualify = max(files_with_id.values(), default=0) > 1
    if qualify and any("dialogue" in part.columns for part in parts.values()):
        account.remarks.append(
            "dialogue ids recur across files, so each starts with its file's name"
        )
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
    check_shape("The folder", size, len(names))
    values = {role: np.concatenate([p.values[role] for p in parts.values()]) for role in ROLES}
    columns = {role: columns[role] for role in (*ROLES, *columns) if role in columns}
    table = pd.concat(tables).astype(object).fillna("")
    return Rows(table, columns, values, np.concatenate(orders))


def _unused(name: str, names: set[str]) -> str:
    return unique_names([*names, name])[-1]
