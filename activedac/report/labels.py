"""Users' names in figures. Matplotlib's own font lacks most scripts, and space is short."""

import textwrap
import unicodedata
from collections.abc import Sequence

from matplotlib.font_manager import findfont, get_font

FONT = "DejaVu Sans"  # It comes with Matplotlib, so a figure looks the same on every machine.
_MOST_LINES = 3
_RIGHT_TO_LEFT = ("R", "AL")


def can_draw(text: str) -> bool:
    """Whether the figures' font has every character, and the text runs from left to right."""
    font = get_font(findfont(FONT))
    return all(
        font.get_char_index(ord(character))
        and unicodedata.bidirectional(character) not in _RIGHT_TO_LEFT
        for character in text
    )


def figure_labels(names: Sequence[str], noun: str, width: int = 24) -> dict[str, str]:
    """A label for each name: the whole name on lines of `width`, or else one like "act 3"."""
    labels = {}
    for number, name in enumerate(names, 1):
        # textwrap breaks lines at spaces, so each underscore gets a tab after it for the moment.
        wrapped = textwrap.wrap(
            name.replace("_", "_\t"), width, expand_tabs=False, replace_whitespace=False
        )
        lines = [line.replace("\t", "") for line in wrapped]
        fits = len(lines) <= _MOST_LINES and can_draw(name)
        labels[name] = "\n".join(lines) if fits else f"{noun} {number}"
    return labels


def label_key(labels: dict[str, str]) -> str:
    """Sentences for a caption, which give the name behind each numbered label."""
    return "".join(
        f" “{label}” is {name}."
        for name, label in labels.items()
        if "".join(label.split()) != "".join(name.split())
    )
