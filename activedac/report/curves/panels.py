"""Laying out a sweep: a panel for each combination of settings, and one look for each value."""

from collections.abc import Iterator, Sequence
from typing import Any

from matplotlib.axes import Axes
from matplotlib.figure import Figure

from activedac.report.labels import figure_labels
from activedac.report.style import StyledFigure, line_style
from activedac.studies.curves.results import CurveResults
from activedac.studies.curves.series import NONE, Series, value_name
from activedac.studies.curves.sweep import sweep_of

_MOST_COLUMNS = 3


def value_labels(results: CurveResults, setting: str) -> dict[str, str]:
    """The name of each value of a setting, with its label in figures. Arms are strategies too."""
    values = [NONE if value is None else value for value in sweep_of(results.manifest)[setting]]
    values += results.settings["arms"] if setting == "strategy" else []
    names = dict.fromkeys(value_name(setting, value) for value in values)
    return figure_labels(list(names), f"{setting.replace('_', ' ')} no.")


def value_style(results: CurveResults, setting: str, name: str) -> dict[str, Any]:
    """The label and look of the line for one value, which are the same in every figure."""
    labels = value_labels(results, setting)
    return line_style(list(labels).index(name)) | {"label": labels[name]}


def panels(
    figure: Figure, results: CurveResults, series: Sequence[Series], settings: Sequence[str]
) -> Iterator[tuple[Axes, list[Series]]]:
    """Size the figure, and yield a titled panel for each combination of `settings`' values."""
    labels = {setting: value_labels(results, setting) for setting in settings}
    groups: dict[str, list[Series]] = {}
    for one in series:
        title = ", ".join(labels[setting][one.describe([setting])] for setting in settings)
        groups.setdefault(title, []).append(one)
    columns = 2 if len(groups) == 4 else min(len(groups), _MOST_COLUMNS)
    rows = -(-len(groups) // columns)
    figure.set_size_inches((6.5, 4.4) if len(groups) == 1 else (9, 1.3 + 2.8 * rows))
    grid = figure.subplots(rows, columns, sharey=True, squeeze=False).ravel()
    for axes in grid[len(groups) :]:
        axes.remove()
    for axes, (title, group) in zip(grid, groups.items(), strict=False):
        axes.set_title(title.replace(", ", ",\n") if len(title) > 30 else title)
        yield axes, group


def new_figure(title: str, x_title: str, y_title: str) -> Figure:
    """An empty figure, whose titles serve all its panels."""
    figure = StyledFigure()
    figure.suptitle(title, x=0.01, ha="left", size=10)
    figure.supxlabel(x_title, size=10)
    figure.supylabel(y_title, size=10)
    return figure


def add_legend(figure: Figure, corner: Any = None) -> None:
    """One legend for all panels: in a free `corner` of a single panel, else to the right."""
    lines: dict[str, Any] = {}
    for axes in figure.axes:
        handles, labels = axes.get_legend_handles_labels()
        lines |= dict(zip(labels, handles, strict=True))
    if corner and len(figure.axes) == 1 and len(lines) <= 4:
        figure.axes[0].legend(lines.values(), lines.keys(), loc=corner)
    else:
        figure.set_figwidth(figure.get_figwidth() + 1.5)
        figure.legend(lines.values(), lines.keys(), loc="outside right upper")
