"""Reading a file in the format that its name gives."""

import re
from collections.abc import Sequence
from pathlib import Path

import pandas as pd

from activedac.errors import UserError
from activedac.readers.columns import ColumnFinder
from activedac.readers.decoding import read_text
from activedac.readers.formats.delimited import find_header, read_delimited, split_lines
from activedac.readers.formats.json_rows import read_json
from activedac.readers.formats.transcript import read_transcript
from activedac.readers.formats.workbook import read_workbook
from activedac.readers.limits import check_bytes

_WORKBOOKS = (".xlsx", ".xlsm")
_JSON = (".jsonl", ".ndjson", ".json")
READABLE = (".csv", ".tsv", ".tab", ".txt", *_WORKBOOKS, *_JSON)
_OTHER_FORMATS = ".xls .xlsb .ods .numbers .doc .docx .rtf .pdf .parquet .pkl .npy .gz .zip .db"


def read_file(path: Path, finder: ColumnFinder, sheet: str | None = None) -> pd.DataFrame:
    """A file's table under its own column names. `attrs["note"]` may say what was assumed."""
    if not path.exists() or path.is_dir():
        raise UserError(f"There is no file {path}. Check the path.")
    check_bytes(path, path.stat().st_size)
    suffix = path.suffix.lower()
    if suffix in _OTHER_FORMATS.split():
        raise UserError(f"Can't read {path}, a {suffix} file. Save it as CSV, XLSX or plain text.")
    if suffix in _WORKBOOKS:
        return read_workbook(path, finder, sheet)
    text = read_text(path)
    if suffix in _JSON or re.match(r'\s*(\[\s*)?\{\s*"', text):
        return read_json(text, path)
    lines = split_lines(text)
    del text
    if suffix in (".txt", "") and "text" in finder.required and not _is_table(lines, finder):
        return read_transcript(lines)
    return read_delimited(lines, finder, path)


def _is_table(lines: list[str], finder: ColumnFinder) -> bool:
    """Spreadsheets save tables as `.txt` too, while `Transcript` alone is a likely title."""
    header = find_header(lines, finder)
    if header is None:
        return False
    return (
        finder.score(header.names) >= 2
        or "text" in finder.named
        or (header.line == 0 and header.names[0].strip().lower() in ("text", "utterance"))
        or (header.line == 0 and header.separator == "\t" and len(header.names) > 1)
    )


def read_table(path: str | Path, expected: Sequence[str] = ()) -> pd.DataFrame:
    """A CSV, TSV, XLSX or JSON Lines file as strings, without its title and empty rows.

    The header is the row that has the `expected` columns. They are returned under exactly those
    names, however the file spells them (`ID`, or `Dialogue Act` for `act`).
    """
    finder = ColumnFinder(tuple(expected))
    frame = read_file(Path(path), finder)
    found = finder.find(list(frame.columns), expected, path)
    return frame.rename(columns={column: name for name, column in found.items()})
