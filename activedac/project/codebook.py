"""Reading a codebook: acts with their descriptions and examples."""

import json
import re
from contextlib import suppress
from pathlib import Path
from typing import Any

from activedac.errors import UserError
from activedac.project.records import Act
from activedac.readers import read_table
from activedac.readers.decoding import decode

_NAME_COLUMNS = ("act", "name", "code")
_DESCRIPTION = re.compile("descri|defini|meaning|gloss|explanation", re.IGNORECASE)
_EXAMPLE = re.compile("example|ejemplo|exemple|beispiel", re.IGNORECASE)
# `name: description`, perhaps as an item of a Markdown list. A tab or a spaced dash does too.
_LINE = re.compile(r"(?:[-*•]\s+)?(.+?)(?:(?::\s|:$|\t|\s[-–—=]\s)(.*))?")


def read_codebook(path: Path) -> list[Act]:
    """Read a table, a JSON object of names, or a text file with one act a line."""
    if not path.is_file():
        raise UserError(f"There is no file {path}. Check the path.")
    suffix = path.suffix.lower()
    if suffix in (".txt", ".md", ""):
        acts = _from_lines(_text(path))
    else:
        acts = (suffix == ".json" and _from_json(_text(path))) or _from_table(path)
    if not acts:
        raise UserError(f"{path} names no act. Give it the columns act, description and examples.")
    return acts


def _text(path: Path) -> str:
    return decode(path.read_bytes(), path)[0]


def _from_lines(text: str) -> list[Act]:
    lines = (line.strip() for line in text.splitlines() if not line.startswith("# "))
    found = filter(None, map(_LINE.fullmatch, lines))
    return [Act(re.sub(r"^(\*\*|`)(.+)\1$", r"\2", line[1]), line[2] or "") for line in found]


def _from_json(text: str) -> list[Act]:
    """Names in a list, or as the keys of an object. Records are left to `_from_table`."""
    try:
        data = json.loads(text)
    except ValueError:
        return []
    if isinstance(data, list) and all(isinstance(name, str) for name in data):
        return list(map(Act, data))
    if isinstance(data, dict) and all(isinstance(value, str | dict) for value in data.values()):
        return [
            Act(name, value) if isinstance(value, str) else _from_record(name, value)
            for name, value in data.items()
        ]
    return []


def _from_table(path: Path) -> list[Act]:
    errors = []
    for column in _NAME_COLUMNS:
        try:
            records = read_table(path, [column]).to_dict("records")
            return [
                _from_record(cells[column], cells) for cells in records if cells[column].strip()
            ]
        except UserError as error:
            errors.append(error)
    raise errors[0]


def _from_record(name: str, cells: dict[str, Any]) -> Act:
    description = " ".join(str(cell) for key, cell in cells.items() if _DESCRIPTION.search(key))
    examples = [one for key in cells if _EXAMPLE.search(key) for one in _examples(cells[key])]
    return Act(name, description, tuple(examples))


def _examples(cell: Any) -> list[str]:
    """A list, or a cell with its examples on separate lines or between bars."""
    if isinstance(cell, str) and cell.startswith("["):
        with suppress(ValueError):
            cell = json.loads(cell)
    return list(map(str, cell)) if isinstance(cell, list) else re.split(r"[\n|]", str(cell))
