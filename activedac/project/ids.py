"""The names that tie sheets and answers to utterances, projects and people."""

import getpass
import hashlib
import json
import re
import secrets
import unicodedata
from collections.abc import Sequence
from pathlib import Path

from activedac.errors import UserError

ID, OWN_ID, PROJECT = "id", "activedac_id", "project"
MAX_NAME = 200
_ID = re.compile(r"([a-z]{5})-(\d{1,9})(?:-s(\d{1,9}))?")
# Without vowels or digits, a spreadsheet takes no id for a date, a number or a word.
_LETTERS = "bcdfghjklmnpqrstvwxz"


def _spelled(raw: bytes) -> str:
    return "".join(_LETTERS[byte % len(_LETTERS)] for byte in raw)


def new_identity() -> str:
    """A name that tells two projects on the same data apart."""
    return _spelled(secrets.token_bytes(8))


def fingerprint_of(texts: Sequence[str]) -> str:
    """What every id starts with. It follows from the texts, so it differs for other data."""
    return _spelled(hashlib.sha256(json.dumps(texts).encode()).digest()[:5])


def make_id(fingerprint: str, number: int) -> str:
    return f"{fingerprint}-{number}"


def marked(id_: str, sheet: int) -> str:
    """An id that also names the sheet that it is on."""
    return f"{id_}-s{sheet}"


def parse_id(typed: str) -> tuple[str, int, int] | None:
    """The fingerprint of the data, the utterance's number, and the sheet's or 0."""
    found = _ID.fullmatch(typed) or _ID.fullmatch(
        re.sub("[\u2010-\u2015]", "-", "".join(typed.split()).lower())
    )
    return (found[1], int(found[2]), int(found[3] or 0)) if found else None


def annotator_name(typed: str | None) -> str:
    """A name without stray spaces, or "" if none is given."""
    name = " ".join(unicodedata.normalize("NFC", typed or "").split())
    if len(name) > MAX_NAME:
        raise UserError(f"`annotator` can be at most {MAX_NAME} characters.")
    return name


def login_name() -> str:
    try:
        return getpass.getuser()
    except KeyError, OSError:  # A container's user may have no name.
        return "annotator"


def file_stamp(name: str | Path) -> list[object]:
    """Enough to know a file or folder again without reading it, and no path of the user's."""
    path = Path(name).expanduser()
    if not path.exists():
        return [str(name)]
    files = path.rglob("*") if path.is_dir() else [path]
    found = [file.stat() for file in files if file.is_file()]
    newest = max((stat.st_mtime_ns for stat in found), default=0)
    return [path.resolve().name, sum(stat.st_size for stat in found), newest]
