"""The figures of the measures report. Each is one narrow panel, which a phone can show."""

from typing import Any

import numpy as np
import pandas as pd
from matplotlib.artist import Artist
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from activedac.project.measures.results import STAGES, Measures
from activedac.project.quality.shares import MODEL
from activedac.report.labels import figure_labels, label_key
from activedac.report.measures.tables import GENERAL, HERE, act_names, clearest, commonest
from activedac.report.style import StyledFigure, line_style, styled

_INCHES, _MOST_ACTS, _MOST_DIFFERENCES, _MOST_COURSES = 5.6, 15, 20, 8
_NAMED_GROUPS = 6


def _panel(labels: list[str], line_inches: float, title: str) -> tuple[Figure, Axes]:
    lines = max(label.count("\n") + 1 for label in labels)
    figure = StyledFigure(figsize=(_INCHES, 1.4 + len(labels) * max(line_inches, 0.18 * lines)))
    axes = figure.subplots()
    axes.set_yticks(range(len(labels)), labels)
    axes.set(ylim=(len(labels) - 0.5, -0.5), xlabel=title)
    axes.grid(False, axis="y")
    for place in range(0, len(labels), 2):
        axes.axhspan(place - 0.5, place + 0.5, color="#f3f5f8", zorder=0, linewidth=0)
    return figure, axes


def _legend(axes: Axes, handles: list[Any], labels: list[str]) -> None:
    axes.legend(handles, labels, loc="lower right", bbox_to_anchor=(1, 1), ncols=2)


@styled
def shares_figure(measures: Measures) -> tuple[Figure, str]:
    """The commonest acts' shares in each group, and a caption."""
    acts, names = figure_labels(commonest(measures, _MOST_ACTS), "act", 18), measures.grouping.names
    lines = act_names(measures.shares, measures).map({act: at for at, act in enumerate(acts)})
    table = measures.shares.assign(_line=lines)[lines.notna()]
    inches = 0.12 + 0.12 * min(len(names), 5)
    figure, axes = _panel(list(acts.values()), inches, "Share of the group's utterances (%)")
    caption = "The commonest acts, with 95% intervals for these transcripts."

    def draw(part: pd.DataFrame, offset: Any, look: dict[str, Any], width: float) -> Artist:
        place, is_sure = part["_line"] + offset, part["basis"] != MODEL
        low, high = (100 * part[end][is_sure] for end in ("low", "high"))
        axes.hlines(place[is_sure], low, high, look["color"], linewidth=width)
        look = look | {"linestyle": "none", "rasterized": len(part) > 2000}
        axes.plot(100 * part["share"][~is_sure], place[~is_sure], markerfacecolor="none", **look)
        return axes.plot(100 * part["share"][is_sure], place[is_sure], **look)[0]

    if 1 < len(names) <= _NAMED_GROUPS:
        groups = figure_labels([", ".join(cells) for cells in names.to_numpy()], "group", 18)
        parts = ((table[list(names)] == cells).all(axis=1) for cells in names.to_numpy())
        handles = [
            draw(table[part], 0.8 * ((at + 0.5) / len(names) - 0.5), line_style(at), 1.5)
            for at, part in enumerate(parts)
        ]
        _legend(axes, handles, list(groups.values()))
        caption += label_key(groups)
    elif len(names) > 1:
        shares = table.groupby("_line")["share"]
        rank = (shares.rank(method="first") - 0.5) / shares.transform("size")
        draw(table, 0.8 * (rank - 0.5), line_style(0) | {"markersize": 2}, 0.3)
        caption += " Each mark is a group, in the order of its share; the table names them."
    else:
        draw(table, 0, line_style(0), 1.5)
    axes.set_xlim(left=0)
    caption += (
        " A hollow mark is mostly the model's figure." * (table["basis"] == MODEL).any().item()
    )
    return figure, caption + label_key(acts)


@styled
def contrasts_figure(measures: Measures) -> tuple[Figure, str]:
    """The clearest differences with both intervals, and a caption."""
    table = clearest(measures, _MOST_DIFFERENCES)
    names, pairs = act_names(table, measures), table["first"] + " − " + table["second"]
    for column in measures.grouping.names.columns[:-1]:
        names = names + ", " + table[column]
    is_one_pair = pairs.nunique() == 1
    names = list(names if is_one_pair else names + ", " + pairs)
    labels, pair = figure_labels(names, "line"), figure_labels([pairs.iloc[0]], "pair", 40)
    title = pair[pairs.iloc[0]] if is_one_pair else "Difference"
    figure, axes = _panel([labels[name] for name in names], 0.28, f"{title} (points)")
    places, colour = np.arange(len(table)), line_style(0)["color"]
    general = axes.hlines(
        places, 100 * table["general_low"], 100 * table["general_high"], colour, lw=1
    )
    here = axes.hlines(places, 100 * table["low"], 100 * table["high"], "#7fb0da", linewidth=5)
    axes.plot(100 * table["difference"], places, "o", color=colour, markersize=4.5)
    axes.axvline(0, color="#111111", linewidth=0.8)
    _legend(axes, [here, general], [HERE, GENERAL])
    caption = "The clearest differences, with 95% intervals."
    return figure, caption + label_key(labels) + label_key(pair) * is_one_pair


@styled
def course_figure(measures: Measures) -> tuple[Figure, str]:
    """The commonest acts' shares from the start of a dialogue to its end, and a caption."""
    acts, table = figure_labels(commonest(measures, _MOST_COURSES), "act"), measures.course
    figure, handles = StyledFigure(figsize=(_INCHES, 4.6)), []
    axes = figure.subplots()
    for at, act in enumerate(acts):
        own, look = table[act_names(table, measures) == act], line_style(at)
        stages = own["fifth"].to_numpy(float) + 0.03 * (at - len(acts) / 2)
        handles += axes.plot(stages, 100 * own["share"], **look)
        ends = 100 * own[["low", "high"]].where(own["basis"] != MODEL).to_numpy().T
        axes.vlines(stages, ends[0], ends[1], look["color"], linewidth=0.6, alpha=0.6)
    axes.set(xlabel="Fifth of the dialogue", ylabel="Share (%)", xticks=range(1, STAGES + 1))
    axes.set_ylim(bottom=0)
    _legend(axes, handles, list(acts.values()))
    caption = "The commonest acts over a dialogue, with 95% intervals where enough was drawn."
    return figure, caption + label_key(acts)
