"""Bytes to text."""

from pathlib import Path

from activedac.errors import UserError
from activedac.readers.limits import check_bytes, check_shape

_ENCODINGS = ["utf_8", "utf_16", "utf_32", "cp1252"]


def decode(content: bytes, source: object) -> str:
    from charset_normalizer import from_bytes

    match = from_bytes(content, cp_isolation=_ENCODINGS, preemptive_behaviour=False).best()
    if match is None:
        raise UserError(f"{source} is not text in UTF-8, UTF-16 or Windows-1252. Save it as UTF-8.")
    return str(match)


def read_text(path: Path) -> str:
    check_bytes(path, path.stat().st_size)
    content = path.read_bytes()
    check_shape(path, max(content.count(b"\n"), content.count(b"\r")) - 1)
    return decode(content, path)
