"""Counts and lists as messages word them."""

from collections.abc import Iterable

_NAMES_SHOWN = 12
_CHARACTERS_SHOWN = 30


def counted(number: int, noun: str) -> str:
    """A number with its noun: "1 row", "1,200 rows"."""
    return f"{number:,} {noun}{'' if number == 1 else 's'}"


def listed(names: Iterable[str]) -> str:
    """The first few names in quotes, each cut to a readable length."""
    shown = [repr(name[:_CHARACTERS_SHOWN]) for name in names]
    return ", ".join(shown[:_NAMES_SHOWN]) + (", …" if len(shown) > _NAMES_SHOWN else "")
