"""One look for every figure. Lines differ in dash and marker as well as in colour."""

import io
import textwrap
from collections.abc import Callable, Iterable
from functools import wraps
from typing import Any

import matplotlib
from matplotlib.figure import Figure

from activedac.report.labels import FONT

_COLOURS = (
    *("#0b4f8a", "#d9730d", "#1b9e77", "#a23b8f", "#111111", "#56b4e9", "#b8a000"),
    *("#c0392b", "#7b61c9", "#8c564b", "#f17cb0", "#6b8e23", "#808080"),
)
_DASHES = ("-", (0, (5, 2)), (0, (5, 1.5, 1, 1.5)), (0, (1, 1.2)), (0, (9, 2)))
_MARKERS = "os^Dv*P"
_RC: Any = {
    "font.family": FONT,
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
    # Acts and corpus names are users' text, never formulas.
    "text.parse_math": False,
    # Text stays text: publishers refuse Type 3 fonts, and outlines can't be edited.
    "pdf.fonttype": 42,
    "svg.fonttype": "none",
    "svg.hashsalt": "activedac",
}
# Without dates, the same figure is always the same file.
_SAVING: dict[str, Any] = {
    "png": {"dpi": 200, "pil_kwargs": {"compress_level": 3}},
    "pdf": {"metadata": {"CreationDate": None}},
    "svg": {"metadata": {"Date": None}},
}
_PHONE_INCHES, _PANEL_INCHES = 4.4, 2.8


class StyledFigure(Figure):
    """A figure that keeps our style, and real fonts, whoever saves it."""

    def __init__(self, **options: Any) -> None:
        super().__init__(layout="constrained", **options)

    def savefig(self, *arguments: Any, **options: Any) -> None:
        with matplotlib.rc_context(_RC):
            super().savefig(*arguments, **options)


def styled[**P, Drawn](draw: Callable[P, Drawn]) -> Callable[P, Drawn]:
    """Run a function that builds a `Figure` under our style, leaving the user's own alone."""

    @wraps(draw)
    def wrapper(*arguments: P.args, **options: P.kwargs) -> Drawn:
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


def figure_files(figure: Figure, formats: Iterable[str]) -> dict[str, bytes]:
    """The figure as a file of each format: "png", "pdf" or "svg"."""
    files = {}
    for suffix in formats:
        figure.savefig(file := io.BytesIO(), format=suffix, **_SAVING[suffix])
        figure.set_layout_engine(None)  # Laying out again would double the time.
        files[suffix] = file.getvalue()
    return files


def stacked_png(figure: Figure) -> bytes | None:
    """Rearrange the figure in one column, for a phone. None if nothing in it is side by side."""
    panels = figure.axes
    if len(panels) + len(figure.legends) < 2:
        return None
    height = 1.2 + _PANEL_INCHES * len(panels)
    column = figure.add_gridspec(len(panels))
    for row, axes in enumerate(panels):
        axes.set_subplotspec(column[row])
        axes.tick_params(labelleft=True)
    if title := figure.get_suptitle():
        figure.suptitle(textwrap.fill(title.replace("\n", ". "), 54), x=0.01, ha="left", size=10)
    if figure.legends:
        legend = figure.legends.pop()
        handles = filter(None, legend.legend_handles)
        names = [text.get_text() for text in legend.get_texts()]
        with matplotlib.rc_context(_RC):
            panels[0].legend(handles, names, loc="lower left", bbox_to_anchor=(0, 1.1))
        height += 0.2 * len(names)
    figure.set_size_inches(_PHONE_INCHES, height)
    figure.set_layout_engine("constrained")
    return figure_files(figure, ["png"])["png"]
