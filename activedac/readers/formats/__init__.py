"""The registry of file formats. A new format is one module and one entry here."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path

import pandas as pd

from activedac.errors import UserError
from activedac.readers.columns import ColumnFinder, MissingColumn
from activedac.readers.formats import (
    bars,
    delimited,
    elan,
    json_file,
    parquet,
    subtitles,
    textgrid,
    transcript,
    whatsapp,
    whisper,
    word,
    workbook,
)
from activedac.readers.formats.source import Source, Table
from activedac.readers.limits import check_bytes
from activedac.readers.options import ReadOptions


@dataclass(frozen=True)
class Format:
    """A reader, the endings of its files' names, and a test that recognises their content."""

    read: Callable[[Source], Table]
    suffixes: tuple[str, ...] = ()
    recognises: Callable[[Source], bool] | None = None


BINARY_FORMATS = (
    Format(workbook.read, (".xlsx", ".xlsm")),
    Format(word.read, (".docx",)),
    Format(parquet.read, (".parquet",)),
)
# Text files are often misnamed, so the first format that recognises the content wins.
TEXT_FORMATS = (
    Format(json_file.read, (".json", ".jsonl", ".ndjson"), json_file.recognises),
    Format(subtitles.read, (".vtt", ".srt"), subtitles.recognises),
    Format(textgrid.read, (".textgrid",), textgrid.recognises),
    Format(elan.read, (".eaf",), elan.recognises),
    Format(whisper.read, (), whisper.recognises),
    Format(delimited.read, (".csv", ".tsv", ".tab"), delimited.recognises),
    Format(whatsapp.read, (), whatsapp.recognises),
    Format(bars.read, (), bars.recognises),
    Format(transcript.read, (".txt",)),
)
READABLE = {suffix for known in BINARY_FORMATS + TEXT_FORMATS for suffix in known.suffixes}
# Other formats that users are likely to have, by what to do with them.
_REMEDIES = {
    "Save it as XLSX or CSV": ".xls .xlsb .ods .numbers .sav .dta .pkl .npy .db .feather .arrow",
    "Save it as DOCX or plain text": ".doc .odt .pages .rtf .pdf .html .htm",
    "Export it as ELAN, TextGrid or CSV": ".xml .trs .exb .flextext .yaml .yml",
    "Convert this CHAT transcript to ELAN with CLAN's chat2elan": ".cha",
    "Convert it to WebVTT or SRT": ".ass .ssa .sbv .sub .ttml .dfxp",
    "Unpack it first": ".zip .gz .bz2 .xz .7z .rar .tar",
    "Transcribe it first": ".wav .mp3 .m4a .flac .ogg .opus .mp4 .mov .webm",
}
_CHAT = re.compile(r"\A@(UTF8|Begin|Languages|Participants)\b|^\*\w+:\s.*\s+%\w+:\s", re.MULTILINE)


def read_file(source: Source) -> Table:
    """Read a file in the format that its content or its name shows."""
    path = source.path
    if not path.exists() or path.is_dir():
        raise UserError(f"There is no file {path}. Check the path.")
    suffix = path.suffix.lower()
    for remedy, suffixes in _REMEDIES.items():
        if suffix in suffixes.split():
            raise _not_read(path, remedy)
    check_bytes(path, path.stat().st_size)
    known = _format_of(source, suffix or ".txt")
    try:
        table = (known.read if known else delimited.read)(source)
    except MissingColumn as error:
        if known:
            raise
        raise _not_read(path, "Save it as CSV, or as a .txt transcript") from error
    header = list(table.frame.columns)
    if source.finder.wants_text and not source.finder.score(header):
        raise source.finder.not_found([header] if header else [], path)
    source.account.check(table.texts, table.frame, path, "text" not in source.finder.chosen)
    return table


def _format_of(source: Source, suffix: str) -> Format | None:
    named = next((f for f in BINARY_FORMATS + TEXT_FORMATS if suffix in f.suffixes), None)
    if named in BINARY_FORMATS:
        return named
    if not source.finder.wants_text:
        return TEXT_FORMATS[0] if json_file.recognises(source) else Format(delimited.read)
    if _CHAT.search(source.opening):
        raise UserError(
            f"{source.path} is a CHAT transcript, which activedac does not read. "
            "Convert it to ELAN with CLAN's chat2elan."
        )
    return next((f for f in TEXT_FORMATS if f.recognises and f.recognises(source)), named)


def _not_read(path: Path, remedy: str) -> UserError:
    return UserError(f"Can't read {path}: activedac reads no {path.suffix} files. {remedy}.")


def read_table(
    path: str | Path, expected: Sequence[str] = (), encoding: str | None = None
) -> pd.DataFrame:
    """Read a CSV, TSV, XLSX or JSON Lines file as strings, without its title and empty rows.

    Parameters
    ----------
    path : str or Path
    expected : sequence of str
        The columns that the header must have. They are returned under exactly these names,
        however the file spells them (`ID`, or `Dialogue Act` for `act`).
    encoding : str, optional
        The encoding of a text file. By default it is detected.
    """
    finder = ColumnFinder(tuple(expected))
    frame = read_file(Source(Path(path), finder, ReadOptions(encoding=encoding))).frame
    found = finder.find(list(frame.columns), expected, path)
    return frame.rename(columns={column: name for name, column in found.items()})
