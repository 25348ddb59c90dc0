"""One look for every figure: told apart by dash and marker as well as by colour."""

import warnings
from collections.abc import Callable
from functools import wraps
from pathlib import Path
from typing import IO, Any, ParamSpec

import matplotlib
from matplotlib.figure import Figure

from activedac.files import atomic_path

P = ParamSpec("P")

_COLOURS = ("#0b4f8a", "#d9730d", "#1b9e77", "#a23b8f", "#111111", "#56b4e9", "#b8a000", "#c0392b")
_DASHES = ("-", (0, (5, 2)), (0, (5, 1.5, 1, 1.5)), (0, (1, 1.2)), (0, (9, 2)))
_MARKERS = "os^Dv*P"
_RC: Any = {
    "font.size": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.grid": True,
    "axes.axisbelow": True,
    "grid.color": "#e6e6e6",
    "legend.frameon": False,
    "legend.handlelength": 3.2,
    "figure.constrained_layout.use": True,
    # Acts and corpus names are users' text, never formulas.
    "text.parse_math": False,
}


def styled(draw: Callable[P, Figure]) -> Callable[P, Figure]:
    """Run a function that builds a `Figure` under our style, leaving the user's own alone."""

    @wraps(draw)
    def wrapper(*arguments: P.args, **options: P.kwargs) -> Figure:
        with matplotlib.rc_context(_RC):
            return draw(*arguments, **options)

    return wrapper


def line_style(index: int) -> dict[str, Any]:
    return {
        "color": _COLOURS[index % len(_COLOURS)],
        "linestyle": _DASHES[index % len(_DASHES)],
        "marker": _MARKERS[index % len(_MARKERS)],
        "markersize": 4.5,
        "linewidth": 1.5,
    }


def write_png(figure: Figure, target: Path | IO[bytes], dpi: int) -> None:
    with matplotlib.rc_context(_RC), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph .* missing|.*does not support .* natively")
        figure.savefig(target, format="png", dpi=dpi, metadata={"Software": None})


def save_figure(figure: Figure, path: Path, dpi: int = 200) -> None:
    with atomic_path(path) as partial:
        write_png(figure, partial, dpi)
