"""One look for every figure. Lines differ in dash and marker as well as in colour."""

from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import Any

import matplotlib
from matplotlib.figure import Figure

from activedac.files import atomic_path
from activedac.report.labels import FONT

_COLOURS = (
    *("#0b4f8a", "#d9730d", "#1b9e77", "#a23b8f", "#111111", "#56b4e9", "#b8a000"),
    *("#c0392b", "#7b61c9", "#8c564b", "#f17cb0", "#6b8e23", "#808080"),
)
_DASHES = ("-", (0, (5, 2)), (0, (5, 1.5, 1, 1.5)), (0, (1, 1.2)), (0, (9, 2)))
_MARKERS = "os^Dv*P"
_RC: Any = {
    "font.family": [FONT, "sans-serif"],
    "font.size": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "axes.titlelocation": "left",
    "axes.titlesize": 10,
    "grid.color": "#e6e6e6",
    "legend.frameon": False,
    "legend.handlelength": 3.2,
    "figure.constrained_layout.use": True,
    # Acts and corpus names are users' text, never formulas.
    "text.parse_math": False,
    # Text stays text: publishers refuse Type 3 fonts, and outlines can't be edited.
    "pdf.fonttype": 42,
    "svg.fonttype": "none",
    "svg.hashsalt": "activedac",
}
# Without dates, the same figure is always the same file.
_METADATA: dict[str, Any] = {".pdf": {"CreationDate": None}, ".svg": {"Date": None}}


class StyledFigure(Figure):
    """A figure that keeps our style, and real fonts, whoever saves it."""

    def savefig(self, *arguments: Any, **options: Any) -> None:
        with matplotlib.rc_context(_RC):
            super().savefig(*arguments, **options)


def styled[**P](draw: Callable[P, Figure]) -> Callable[P, Figure]:
    """Run a function that builds a `Figure` under our style, leaving the user's own alone."""

    @wraps(draw)
    def wrapper(*arguments: P.args, **options: P.kwargs) -> Figure:
        with matplotlib.rc_context(_RC):
            return draw(*arguments, **options)

    return wrapper


def line_style(index: int) -> dict[str, Any]:
    """The arguments of `Axes.plot` for the line at this position in a legend."""
    return {
        "color": _COLOURS[index % len(_COLOURS)],
        "linestyle": _DASHES[index % len(_DASHES)],
        "marker": _MARKERS[index % len(_MARKERS)],
        "markersize": 4.5,
        "linewidth": 1.5,
    }


def save_figure(figure: Figure, path: Path, dpi: int = 200) -> None:
    """Write a PNG, PDF or SVG file, as the path's suffix says."""
    with atomic_path(path) as partial, matplotlib.rc_context(_RC):
        figure.savefig(partial, dpi=dpi, metadata=_METADATA.get(path.suffix))
