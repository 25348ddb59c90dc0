"""The figures of a learning-curve study."""

import numpy as np
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, NullLocator, StrMethodFormatter

from activedac.report.shares import draw_shares
from activedac.report.style import line_style, styled
from activedac.studies.curves.comparison import shared_labels
from activedac.studies.curves.results import CurveResults
from activedac.studies.curves.series import Series
from activedac.studies.statistics import half_interval

METRIC_NAMES = {"accuracy": "Accuracy", "macro_f1": "Macro-F1", "uar": "UAR"}
_LEGEND_INSIDE = 6


@styled
def curves_figure(results: CurveResults, metric: str = "accuracy") -> Figure:
    """Mean curves with 95% bands across folds, under the whole pool's score."""
    crowded = len(results.series) + len(results.whole_pool) > _LEGEND_INSIDE
    figure = Figure(figsize=(8.5 if crowded else 6.5, 4.2))
    axes = figure.subplots()
    floors = []
    for index, one in enumerate(results.series):
        scores, style = 100 * one.at(one.labels, metric), line_style(index)
        mean, half = scores.mean(axis=0), half_interval(scores)
        every = (0.03 * (index % 4), 0.12) if len(mean) > 20 else 1
        axes.plot(one.labels, mean, label=one.name, markevery=every, **style)
        axes.fill_between(
            one.labels, mean - half, mean + half, color=style["color"], alpha=0.15, lw=0
        )
        floors.append(mean[len(mean) // 50] - 1)
    for index, whole in enumerate(results.whole_pool):
        level, dashes = 100 * whole.final(metric).mean(), (0, (1 + 3 * index, 2))
        axes.axhline(level, color="#444", lw=1.2, ls=dashes, label=f"{whole.name} ({level:.1f})")
    # The first few rounds would squeeze the rest of a long curve into a corner.
    axes.set_ylim(max(min(floors), 0), None)
    axes.set_ylim(top=min(axes.get_ylim()[1], 100.2))
    axes.set_xlim(left=0)
    folds = len(results.settings["folds_run"])
    spread = f"mean of {folds} folds, with 95% intervals" if folds > 1 else "one fold"
    axes.set(xlabel="Labelled utterances", ylabel=f"{METRIC_NAMES[metric]} (%)")
    axes.set_title(f"{results.manifest['data']['name']}: {spread}", loc="left", fontsize=10)
    axes.xaxis.set_major_locator(MaxNLocator(6, integer=True, steps=[1, 2, 5, 10]))
    axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    if crowded:
        axes.legend(loc="upper left", bbox_to_anchor=(1, 1))
    else:
        axes.legend(loc="lower right")
    return figure


@styled
def batch_size_figure(results: CurveResults) -> Figure:
    """Mean accuracy along the curve against batch size."""
    figure = Figure(figsize=(6.5, 4))
    axes = figure.subplots()
    labels = shared_labels(results.series)
    lines: dict[str, list[Series]] = {}
    for one in sorted(results.series, key=lambda one: one.setting["batch_size"]):
        lines.setdefault(one.name_without("batch_size"), []).append(one)
    sizes = sorted(results.settings["batch_size"])
    for index, (name, line) in enumerate(lines.items()):
        areas = 100 * np.array([one.area(labels) for one in line]).T
        errors = np.nan_to_num(half_interval(areas))
        axes.errorbar(sizes, areas.mean(axis=0), errors, label=name, capsize=3, **line_style(index))
    axes.set(xscale="log", xlabel="Batch size", ylabel="Mean accuracy along the curve (%)")
    axes.set_xticks(sizes, [f"{size:,}" for size in sizes])
    axes.xaxis.set_minor_locator(NullLocator())
    axes.legend()
    return figure


def choosing_series(results: CurveResults) -> list[Series]:
    return [one for one in results.series if any(trial["played"] for trial in one.trials)]


@styled
def bandit_figure(results: CurveResults) -> Figure:
    """Each arm's share over time, for every setting that chooses among arms."""
    choosing = choosing_series(results)
    figure = Figure(figsize=(8, 3.2 * len(choosing)))
    for axes, one in zip(figure.subplots(len(choosing), squeeze=False).flat, choosing, strict=True):
        draw_shares(
            axes, [trial["played"] for trial in one.trials], results.settings["arms"], "Round"
        )
        axes.set_title(one.name, loc="left", fontsize=10)
    return figure
