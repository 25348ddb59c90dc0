"""The ids that tie a sheet's rows to a project's utterances."""

import re
from collections.abc import Iterable

ID, OWN_ID, PROJECT = "id", "activedac_id", "project"
_ID = re.compile(r"([a-z]{5})-(\d{1,9})")


def make_ids(fingerprint: str, numbers: Iterable[int]) -> list[str]:
    return [f"{fingerprint}-{number}" for number in numbers]


def parse_id(typed: str) -> tuple[str, int] | None:
    """The fingerprint of the data, and the utterance's place in it."""
    found = _ID.fullmatch(re.sub("[\u2010-\u2015]", "-", "".join(typed.split()).lower()))
    return (found[1], int(found[2])) if found else None
