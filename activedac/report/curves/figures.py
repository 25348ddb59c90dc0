"""The figures of a learning-curve study."""

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import MaxNLocator, StrMethodFormatter

from activedac.report.curves.panels import add_legend, new_figure, panels, value_labels, value_style
from activedac.report.labels import can_draw, figure_labels
from activedac.report.shares import SHARE_TITLE, draw_shares
from activedac.report.style import line_style, styled
from activedac.studies.curves.results import CurveResults
from activedac.studies.curves.series import Series, in_words
from activedac.studies.metrics import METRICS
from activedac.studies.statistics import half_interval

X_TITLES = {"labels": "Labelled utterances", "words": "Words read"}
_MOST_BANDS = 2
_LONGEST_TITLE = 40
_ROOM_FOR_SOURCES = 10
_BARS_NOTE = (
    "\nWhere bars don't overlap, changing one setting makes a significant difference"
    "\nPaired t-tests with Holm's correction, p < 0.05"
)


@styled
def curves_figure(results: CurveResults, metric: str | None = None, x: str = "labels") -> Figure:
    """Mean curves under the whole pool's score, with 95% bands where few share a panel."""
    metric = metric or results.metric
    by_line, *by_panel = results.swept or ["strategy"]
    has_bands = len({one.setting[by_line] for one in results.series}) <= _MOST_BANDS
    figure = new_figure(
        _title(results, ", with 95% intervals" if has_bands else ""),
        X_TITLES[x],
        f"{(METRICS | results.metrics)[metric]} (%)",
    )
    for axes, group in panels(figure, results, results.series, by_panel):
        for index, one in enumerate(group):
            style = value_style(results, by_line, one.describe([by_line]))
            labels = one.labels[one.labels <= one.budgets[-1]]
            places = labels if x == "labels" else one.at(labels, x).mean(axis=0)
            scores = 100 * one.at(labels, metric)
            mean, half = scores.mean(axis=0), half_interval(scores)
            every = (0.03 * (index % 4), 0.15) if len(mean) > 20 else 1
            axes.plot(places, mean, markevery=every, **style)
            if has_bands:
                colour = style["color"]
                axes.fill_between(places, mean - half, mean + half, color=colour, alpha=0.13, lw=0)
        _draw_whole_pool(axes, results, group, by_line, metric)
        axes.set_xlim(left=0)
        axes.xaxis.set_major_locator(
            MaxNLocator(4 if by_panel else 6, steps=[1, 2, 5, 10], integer=True)
        )
        axes.xaxis.set_major_formatter(StrMethodFormatter("{x:,.0f}"))
    # A weak source would squeeze the curves, so it may be left below the axis, with its legend.
    lowest = max(axes.get_ylim()[0] - _ROOM_FOR_SOURCES, 0)
    for axes in figure.axes:
        _draw_sources(axes, results, metric)
    low, high = axes.get_ylim()
    axes.set_ylim(max(low, lowest), min(high, 100.2))
    add_legend(figure, corner=None if len(results.sources) else "lower right")
    return figure


def _draw_whole_pool(
    axes: Axes, results: CurveResults, group: list[Series], by_line: str, metric: str
) -> None:
    for whole in results.whole_pool:
        if any(whole.setting.items() <= one.setting.items() for one in group):
            colour, label = "#444", "whole pool"
            if by_line in whole.setting:
                style = value_style(results, by_line, whole.describe([by_line]))
                colour, label = style["color"], f"whole pool, {style['label']}"
            axes.axhline(100 * whole.final(metric).mean(), c=colour, lw=1.2, ls=":", label=label)


def source_labels(results: CurveResults) -> dict[str, str]:
    """Each source of guesses, with its label in figures."""
    return figure_labels(list(results.sources.index), "source", width=18)


def _draw_sources(axes: Axes, results: CurveResults, metric: str) -> None:
    for index, (source, label) in enumerate(source_labels(results).items()):
        score, dashes = 100 * results.sources[metric][source], line_style(index + 1)["linestyle"]
        axes.axhline(score, c="#888", lw=1.2, ls=dashes, label=f"{label} alone: {score:.1f}")


@styled
def setting_figure(results: CurveResults, setting: str) -> Figure:
    """The mean score along the curve against the values of one setting."""
    others = [name for name in results.swept if name != setting]
    by_line, *by_panel = others or ["strategy"]
    pairs, span = results.pairs.dropna(), f"{results.budgets[0]:,} to {results.budgets[-1]:,}"
    figure = new_figure(
        _title(results) + (_BARS_NOTE if len(pairs) else ""),
        in_words(setting).capitalize(),
        f"Mean {results.metric_name}, {span} labels (%)",
    )
    names = {one.setting[setting]: one.describe([setting]) for one in results.series}
    are_numbers = all(type(value) in (int, float) for value in names)
    values, labels = sorted(names) if are_numbers else list(names), value_labels(results, setting)
    means = dict(zip(results.series, 100 * results.statistics["shared_area"], strict=True))
    # Each bar takes half of its widest paired interval, so two bars span at least their pair's.
    bars = (
        50
        * pairs.melt("lead_interval", ["ahead", "behind"]).groupby("value")["lead_interval"].max()
    )
    for axes, group in panels(figure, results, results.series, by_panel):
        lines: dict[str, list[Series]] = {}
        for one in sorted(group, key=lambda one: values.index(one.setting[setting])):
            lines.setdefault(one.describe([by_line]), []).append(one)
        for index, (name, line) in enumerate(lines.items()):
            places = np.arange(len(values)) + 0.15 * ((index + 0.5) / len(lines) - 0.5)
            heights, errors = [means[one] for one in line], [bars.get(one.name, 0) for one in line]
            style = value_style(results, by_line, name)
            axes.errorbar(places, heights, errors, capsize=3, elinewidth=0.8, **style)
        ticks = [f"{value:,}" if are_numbers else labels[names[value]] for value in values]
        axes.set_xticks(range(len(values)), ticks)
        axes.set_xlim(-0.4, len(values) - 0.6)
    add_legend(figure)
    return figure


def choosing_series(results: CurveResults) -> list[Series]:
    """The series that chose among arms."""
    return [one for one in results.series if any(trial["played"] for trial in one.trials)]


@styled
def bandit_figure(results: CurveResults) -> Figure:
    """Each arm's share over time, for every setting that chooses among arms."""
    figure = new_figure(_title(results), "Round", SHARE_TITLE)
    styles = {arm: value_style(results, "strategy", arm) for arm in results.settings["arms"]}
    settings = list(dict.fromkeys(["strategy", *results.swept]))
    for axes, (one,) in panels(figure, results, choosing_series(results), settings):
        draw_shares(axes, [trial["played"] for trial in one.trials], styles)
    add_legend(figure)
    return figure


def _title(results: CurveResults, intervals: str = "") -> str:
    name, folds = results.manifest["data"]["name"], results.describe_folds()
    if len(results.settings["folds_run"]) > 1:
        folds = f"mean of {folds}{intervals}"
    fits = len(name) <= _LONGEST_TITLE and can_draw(name)
    return f"{name}: {folds}" if fits else folds.capitalize()
