"""Reading a codebook: acts with their descriptions and examples."""

import json
import re
from collections import Counter
from contextlib import suppress
from dataclasses import replace
from itertools import groupby
from os import PathLike
from pathlib import Path
from typing import Any

from activedac.errors import UserError
from activedac.readers.acts import tidy
from activedac.readers.cells import cell_text
from activedac.readers.codebook import Codebook
from activedac.readers.codebook_rows import Row, codebook_of, in_dimensions
from activedac.readers.column_names import column_key, role_of
from activedac.readers.decoding import decode
lazy from activedac.readers.formats import read_table

_NAME_COLUMNS = ("act", "name", "code")
_DESCRIPTION = re.compile("descri|defini|meaning|gloss|explanation", re.IGNORECASE)
_EXAMPLE = re.compile("example|ejemplo|exemple|beispiel", re.IGNORECASE)
# `name: description`, perhaps as an item of a list. A tab or a spaced dash does too.
_LINE = re.compile(r"(?:[-*•]\s+|\d+[.)]\s+)?(.+?)(?:(?::\*\*\s|:\s|:$|\t|\s[-–—=]\s)(.*))?")
_DETAIL = re.compile(
    r"(examples?|ejemplos?|exemples?|beispiele?|e\.g\.|description|definition|note)", re.IGNORECASE
)
_SENTENCE = re.compile(r"\s.*[.?!,]$|(\S+\s+){6}")
_FILE_NAME = re.compile(r"[^,]+\.(csv|tsv|xlsx|txt|md|jsonl?|docx|ya?ml)", re.IGNORECASE)
_LAYOUT = (
    "Write an act on each line, as `thanks: Shows gratitude.`, or a table with the columns act, "
    "description and examples."
)


def as_codebook(acts: Any) -> Codebook:
    """From a codebook, its path, a list of acts or such lists by dimension, or `a,b,c`."""
    if isinstance(acts, Codebook):
        return acts
    if isinstance(acts, PathLike) or (isinstance(acts, str) and _names_file(acts)):
        return read_codebook(Path(acts).expanduser())
    if isinstance(acts, str):
        acts = filter(None, map(tidy, acts.split(",")))
    return Codebook.of(() if acts is None else acts)


def _names_file(typed: str) -> bool:
    return bool(_FILE_NAME.fullmatch(typed)) or ("," not in typed and Path(typed[:200]).is_file())


def read_codebook(path: Path) -> Codebook:
    """Read a table, a JSON object of names, or a text file with one act a line."""
    if not path.is_file():
        raise UserError(f"There is no file {path}. Check the path.")
    suffix = path.suffix.lower()
    if suffix in (".txt", ".md", ""):
        lines = _text(path).splitlines()
        acts = _from_markdown_table(lines) or _from_lines(lines, path)
    else:
        acts = (suffix == ".json" and _from_json(_text(path))) or _from_table(path)
    if not acts:
        raise _no_codebook(path, "it names no act")
    if sentence := next((act.name for act in acts if _SENTENCE.search(act.name)), None):
        raise _no_codebook(path, f"{sentence[:40]!r} is no act's name")
    return codebook_of(acts, path)


def _no_codebook(path: Path, reason: str) -> UserError:
    return UserError(f"{path} is no codebook: {reason}.\n{_LAYOUT}")


def _check_listed_once(acts: list[Row], path: Path) -> None:
    """A transcript repeats its speakers and its acts."""
    keys = Counter((act.name, act.dimension) for act in in_dimensions(acts))
    for (name, _), count in keys.most_common(1):
        if count > 1:
            raise _no_codebook(path, f"it lists {name[:40]!r} {count:,} times")


def _text(path: Path) -> str:
    return decode(path.read_bytes(), path)[0]


def _plain(name: str) -> str:
    return re.sub(r"^(\*\*|`)(.+?)\1?$", r"\2", name.strip())


def _from_markdown_table(lines: list[str]) -> list[Row]:
    """The acts of the tables whose header has a column of names. Text around them is no act."""
    acts = []
    for is_table, block in groupby(map(str.strip, lines), lambda line: line.startswith("|")):
        header, *rows = ([_plain(cell) for cell in re.split(r"(?<!\\)\|", line)] for line in block)
        header = [name.lower() for name in header]
        column = next(
            (name for name in header if role_of(name) == "act" or name in _NAME_COLUMNS), ""
        )
        for row in rows[1:] if is_table and column else ():
            cells = dict(zip(header, (cell.replace("\\|", "|") for cell in row), strict=False))
            acts += [_from_record(cells[column], cells)] if cells.get(column) else []
    return acts


def _from_lines(lines: list[str], path: Path) -> list[Row]:
    """A line that is indented further, or starts with `Example:`, goes on with the act above."""
    acts: list[Row] = []
    lines = [line.rstrip() for line in lines if line.strip() and not re.match(r"#+ |[-=]{3}", line)]
    for line in lines:
        name, rest = _LINE.fullmatch(line.strip()).groups("")  # type: ignore[union-attr]
        is_indented = len(line) - len(line.lstrip()) > len(lines[0]) - len(lines[0].lstrip())
        is_detail = rest and _DETAIL.fullmatch(_plain(name))
        if line.count("|") > 1 and not is_detail or (is_indented and rest and not is_detail):
            raise _no_codebook(path, f"{line.strip()[:40]!r} is neither an act nor an example")
        if not acts or not (is_indented or is_detail):
            acts.append(Row(_plain(name), rest.strip()))
        elif is_detail and (_EXAMPLE.search(name) or name == "e.g."):
            acts[-1] = replace(acts[-1], examples=(*acts[-1].examples, *_examples(rest)))
        else:
            description = f"{acts[-1].description} {rest or line.strip()}"
            acts[-1] = replace(acts[-1], description=description.strip())
    _check_listed_once(acts, path)
    return acts


def _from_json(text: str) -> list[Row]:
    """Names in a list, or as the keys of an object. Records are left to `_from_table`."""
    try:
        data = json.loads(text)
    except ValueError, RecursionError:
        return []
    if isinstance(data, list) and all(isinstance(name, str) for name in data):
        return list(map(Row, data))
    if isinstance(data, dict) and all(isinstance(value, str | dict) for value in data.values()):
        return [
            Row(name, value) if isinstance(value, str) else _from_record(name, value)
            for name, value in data.items()
        ]
    return []


def _from_table(path: Path) -> list[Row]:
    errors = []
    for column in _NAME_COLUMNS:
        try:
            table = read_table(path, [column])
            break
        except UserError as error:
            errors.append(error)
    else:
        raise errors[0]
    acts = [
        _from_record(row[column], row) for row in table.to_dict("records") if row[column].strip()
    ]
    if not any(_DESCRIPTION.search(name) or _EXAMPLE.search(name) for name in table):
        if utterances := next((name for name in table if role_of(name) == "text"), None):
            raise _no_codebook(path, f"its column {utterances!r} makes it a labelled transcript")
        _check_listed_once(acts, path)
    return acts


def _from_record(name: str, cells: dict[str, Any]) -> Row:
    description = " ".join(str(cell) for key, cell in cells.items() if _DESCRIPTION.search(key))
    examples = [one for key in cells if _EXAMPLE.search(key) for one in _examples(cells[key])]
    plain = {column_key(key).removesuffix("s"): cell for key, cell in cells.items()}
    scheme = (tidy(cell_text(plain.get(key))) for key in ("dimension", "speaker", "several"))
    return Row(name, description, tuple(examples), *scheme)


def _examples(cell: Any) -> list[str]:
    """A list, or a cell with its examples on separate lines or between bars."""
    if isinstance(cell, str) and cell.startswith("["):
        with suppress(ValueError, RecursionError):
            cell = json.loads(cell)
    return list(map(str, cell)) if isinstance(cell, list) else re.split(r"[\n|]", str(cell))
