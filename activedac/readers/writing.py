"""Writing a table, in the format that the file's name gives."""

import csv
import json
import math
import os
import re
from pathlib import Path
from typing import Any

import pandas as pd

from activedac.errors import UserError
from activedac.files import atomic_path
from activedac.readers.cells import FORMULA, cell_text, escape_formula
from activedac.readers.workbook_writing import write_workbook

WRITABLE = (".csv", ".tsv", ".xlsx", ".jsonl", ".ndjson")


def check_writable(path: str | Path) -> None:
    """Refuse a path that `write_table` can't write, before the work is done."""
    path = Path(path)
    if path.is_dir():
        raise UserError(f"{path} is a folder. Name a file, such as {path / 'out.csv'}.")
    if path.suffix.lower() not in WRITABLE:
        raise UserError(f"Can't write {path}. End the name in .csv, .tsv, .xlsx or .jsonl.")
    folder = next(parent for parent in path.absolute().parents if parent.exists())
    if not folder.is_dir() or not os.access(folder, os.W_OK):
        raise UserError(f"Can't write {path}: {folder} is no writable folder. Choose another.")


def write_table(frame: pd.DataFrame, path: str | Path, for_excel: bool = True) -> None:
    """Write the whole file or nothing. No cell becomes a formula; `read_table` gives it back.

    Parameters
    ----------
    frame : pandas.DataFrame
    path : str or Path
        The ending chooses the format: .csv, .tsv, .xlsx or .jsonl.
    for_excel : bool
        Start CSV and TSV with a byte order mark, without which Excel takes UTF-8 for a legacy
        encoding. Turn it off for tables that mainly programs read.
    """
    path = Path(path)
    check_writable(path)
    suffix = path.suffix.lower()
    header = [cell_text(name) for name in frame.columns]
    columns = [_values(column) for _, column in frame.items()]
    try:
        with atomic_path(path) as partial:
            if suffix == ".xlsx":
                write_workbook(header, columns, partial)
            elif suffix in (".jsonl", ".ndjson"):
                _write_json_lines(header, columns, partial)
            else:
                separator = "\t" if suffix == ".tsv" else ","
                _write_delimited(header, columns, partial, separator, for_excel)
    except OSError as error:
        raise UserError(
            f"Can't write in {path.absolute().parent}: {error.strerror or error}. "
            "Free some space, or choose another folder."
        ) from error


def _values(column: pd.Series) -> list[Any]:
    """Numbers stay numbers, with None where missing; all else is text."""
    if column.dtype.kind == "f":
        numbers = column.to_numpy(na_value=math.nan)
        if numbers.dtype != float:  # By way of text, so that 0.1 doesn't become 0.10000000149.
            numbers = numbers.astype(str).astype(float)
        return [number if math.isfinite(number) else None for number in numbers.tolist()]
    if column.dtype.kind in "iu":
        return [n if isinstance(n, int) else None for n in column.tolist()]
    cells = column.to_numpy(object).tolist()
    return cells if set(map(type, cells)) == {str} else list(map(cell_text, cells))


def _write_json_lines(header: list[str], columns: list[list[Any]], path: Path) -> None:
    if len(set(header)) < len(header):
        raise UserError("Two columns have the same name, which JSON can't hold. Rename one.")
    encode = json.JSONEncoder(ensure_ascii=False).encode
    # Many readers break lines at these too.
    line_breaks = re.compile("[\x85\u2028\u2029]")
    with path.open("w", encoding="utf-8", errors="replace", newline="") as file:
        for row in zip(*columns, strict=True):
            line = encode(dict(zip(header, row, strict=True)))
            file.write(line_breaks.sub(lambda found: f"\\u{ord(found[0]):04x}", line) + "\n")


def _write_delimited(
    header: list[str], columns: list[list[Any]], path: Path, separator: str, for_excel: bool
) -> None:
    texts = [_escaped([name, *column]) for name, column in zip(header, columns, strict=True)]
    # Quoting everything shows which separator in the header is the real one, and protects a lone
    # carriage return, which the csv module would leave bare.
    quote_all = any(re.search("[,;|\t]", name) for name in header) or any(
        "\r" in "".join(column) for column in texts
    )
    quoting: Any = csv.QUOTE_ALL if quote_all else csv.QUOTE_MINIMAL
    with path.open("w", encoding="utf-8", errors="replace", newline="") as file:
        file.write("\ufeff" * for_excel)
        writer = csv.writer(file, delimiter=separator, lineterminator="\n", quoting=quoting)
        writer.writerows(zip(*texts, strict=True))


def _escaped(column: list[Any]) -> list[str]:
    """Most cells stay as they are, so only the distinct others are worked on."""
    others = (value for value in set(column) if type(value) is not str or FORMULA.match(value))
    cells = {value: escape_formula(cell_text(value)) for value in others}
    return list(map(cells.get, column, column, strict=True)) if cells else column
