"""Bytes to text."""

import math
from contextlib import suppress
from pathlib import Path

from activedac.errors import UserError
from activedac.readers.limits import check_bytes, check_shape

_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]


def decode(content: bytes, source: object) -> str:
    from charset_normalizer import from_bytes

    # With a sample of one byte, the first encoding that fits the whole content wins. Judged by
    # their wording, short UTF-8 files are sometimes taken for Windows-1252.
    match = from_bytes(
        content,
        steps=1,
        chunk_size=1,
        threshold=math.inf,
        cp_isolation=_ENCODINGS,
        preemptive_behaviour=False,
    ).best()
    if match is not None:
        with suppress(UnicodeError):
            return str(match)
    raise UserError(f"{source} is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8.")


def read_text(path: Path) -> str:
    check_bytes(path, path.stat().st_size)
    content = path.read_bytes()
    check_shape(path, max(content.count(b"\n"), content.count(b"\r")) - 1)
    text = decode(content, path)
    if "\0" in text[:4]:
        raise UserError(f"{path} is binary, or UTF-16 with no byte order mark. Save it as UTF-8.")
    return text
