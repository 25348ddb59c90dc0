"""Printing lines that quote users' text."""

import sys
from typing import TextIO


def say(line: str, stream: TextIO | None = None) -> None:
    """Print a line. No character in it can steer the terminal, or fail to be encoded."""
    stream = stream or sys.stdout
    shown = "".join(character if character.isprintable() else " " for character in line)
    encoding = stream.encoding or "utf-8"
    print(shown.encode(encoding, "backslashreplace").decode(encoding), file=stream, flush=True)
