"""JSON and JSON Lines: an object for each utterance, or for each dialogue with its messages."""

import json
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import Any

import pandas as pd

from activedac.errors import UserError
from activedac.readers.cells import cell_text, frame_of
from activedac.readers.columns import role_of

_TURN_KEYS = {
    "messages",
    "conversation",
    "conversations",
    "turns",
    "utterances",
    "dialogue",
    "dialog",
}
_NEXT_VALUE = re.compile(r"[^\s,]")
_HALF_PAIR = re.compile("[\ud800-\udfff]")
_role = lru_cache(maxsize=4096)(role_of)


def read_json(text: str, source: object) -> pd.DataFrame:
    places: dict[str, int] = {}
    broken_pairs = "\\ud" in text or "\\uD" in text

    def rows() -> Iterator[list[str]]:
        for record in _records(text, source):
            for key in record:
                places.setdefault(key, len(places))
            row = [""] * len(places)
            for key, value in record.items():
                row[places[key]] = value if type(value) is str else _text(key, value)
            yield [_HALF_PAIR.sub("\ufffd", cell) for cell in row] if broken_pairs else row

    # Keys come to light as rows are read, so the columns are named afterwards.
    frame = frame_of([], rows(), source)
    if not places:
        raise UserError(f"{source} is empty. It needs a JSON object on each line.")
    frame = frame.reindex(columns=[f"column_{n + 1}" for n in places.values()], fill_value="")
    return frame.set_axis([_HALF_PAIR.sub("\ufffd", key) for key in places], axis=1).astype(object)


def _values(text: str, source: object) -> Iterator[Any]:
    decoder, at = json.JSONDecoder(strict=False), 0
    while start := _NEXT_VALUE.search(text, at):
        try:
            value, at = decoder.raw_decode(text, start.start())
        except (ValueError, RecursionError) as error:
            line = text.count("\n", 0, start.start()) + 1
            raise UserError(
                f"{source} is not valid JSON from line {line} on: {error}. Mend or delete it."
            ) from error
        yield value


def _records(text: str, source: object) -> Iterator[dict[str, Any]]:
    for number, item in enumerate(_items(text, source), 1):
        if isinstance(item, list):
            item = {"messages": item}
        if not isinstance(item, dict):
            raise UserError(
                f'{source}: item {number} is no JSON object. Write it as {{"text": "…"}}.'
            )
        key = next((k for k, v in item.items() if type(v) is list and k.lower() in _TURN_KEYS), "")
        # Beside a text of its own, a list of strings is only that utterance's history.
        if key and (
            any(isinstance(turn, dict) for turn in item[key])
            or not any(_role(k) == "text" and type(v) is str for k, v in item.items())
        ):
            yield from _messages(item, key, number)
        else:
            yield item


def _items(text: str, source: object) -> Iterator[Any]:
    """An array is the file's list of items, unless the file has an array on each line."""
    values = _values(text, source)
    first: Any = next(values, [])
    second = next(values, None)
    if second is not None:
        yield from (first, second)
        yield from values
    elif isinstance(first, dict) and isinstance(first.get("data"), list):
        yield from first["data"]
    else:
        yield from first if isinstance(first, list) else [first]


def _messages(chat: dict[str, Any], key: str, number: int) -> Iterator[dict[str, Any]]:
    """A dialogue's messages, each with the dialogue's own fields."""
    turns = chat[key]
    # Beside a list of plain strings, lists of the same length hold their speakers and acts.
    parallel = {
        name: values
        for name, values in chat.items()
        if name != key and isinstance(values, list) and len(values) == len(turns)
        if all(isinstance(turn, str) for turn in turns)
    }
    shared = {name: _text(name, v) for name, v in chat.items() if name not in (key, *parallel)}
    ids = [name for name in shared if _role(name) == "dialogue"]
    if not ids:
        ids, shared = ["dialogue"], {"dialogue": shared.pop("id", ""), **shared}
    for name in ids:
        shared[name] = shared[name] or f"chat {number}"
    for place, turn in enumerate(turns):
        message = dict(turn) if isinstance(turn, dict) else {"text": turn}
        message.update({name: values[place] for name, values in parallel.items()})
        if "from" in message and "value" in message:
            message.setdefault("text", message.pop("value"))
        # A label on the whole dialogue is not the act of each message.
        inherited = {
            name if name in ids or not (name in message or _role(name)) else f"chat_{name}": value
            for name, value in shared.items()
        }
        yield inherited | message


def _text(key: str, value: Any) -> str:
    """A chat's `content` may be a list of parts, of which only the texts are speech."""
    if isinstance(value, list | dict) and _role(key) == "text":
        parts = value if isinstance(value, list) else value.get("parts") or [value]
        texts = (part.get("text") if isinstance(part, dict) else part for part in parts)
        return " ".join(text for text in texts if isinstance(text, str))
    if isinstance(value, list) and len(value) < 2 and _role(key) == "act":
        return cell_text(value[0]) if value else ""
    return cell_text(value)
