"""JSON and JSON Lines."""

import json
import re
from collections.abc import Iterator
from typing import Any

from activedac.errors import UserError
from activedac.readers.formats import aws
from activedac.readers.formats.records import read_records
from activedac.readers.formats.source import Source, Table

_START = re.compile(r'[\[\s]*\{\s*"')
_NEXT_VALUE = re.compile(r"[^\s,]")


def recognises(source: Source) -> bool:
    suffix = source.path.suffix.lower()
    return suffix in (".json", ".jsonl", ".ndjson") or bool(_START.match(source.opening))


def read(source: Source) -> Table:
    values = list(_values(source))
    if len(values) == 1 and aws.recognises(values[0]):
        return aws.read(values[0], source)
    # An array is the file's list of records, unless the file has an array on each line.
    is_one_array = len(values) == 1 and isinstance(values[0], list)
    return read_records(values[0] if is_one_array else values, source)


def _values(source: Source) -> Iterator[Any]:
    text, decoder, at = source.text, json.JSONDecoder(strict=False), 0
    while start := _NEXT_VALUE.search(text, at):
        try:
            value, at = decoder.raw_decode(text, start.start())
        except (ValueError, RecursionError) as error:
            line = text.count("\n", 0, start.start()) + 1
            raise UserError(
                f"{source.path} is not valid JSON from line {line} on: {error}. Mend or delete it."
            ) from error
        yield value
