"""What a model's confidence is worth."""

from collections.abc import Mapping

import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from activedac.report.style import StyledFigure, line_style, styled
from activedac.studies.evaluation import Evaluation

_BINS = 10
# Fewer rows than this give too noisy an accuracy to draw.
_FEWEST_ROWS = 10
_CURVE_POINTS = 200


@styled
def confidence_figure(dimensions: Mapping[str, Evaluation]) -> Figure:
    """Accuracy against confidence, and against the share of rows that are kept, surest first."""
    figure = StyledFigure(figsize=(8.5, 3.8))
    left, right = figure.subplots(1, 2)
    left.plot([0, 100], [0, 100], color="grey", linewidth=1, linestyle=":", label="Perfect")
    for number, (name, evaluation) in enumerate(dimensions.items()):
        confidence, correct = evaluation.outcomes.confidence, evaluation.outcomes.correct
        style = line_style(number) | {"label": name if len(dimensions) > 1 else "Accuracy"}
        _draw_reliability(left, confidence, correct, style)
        _draw_coverage(right, confidence, correct, style)
    confidence = np.concatenate([one.outcomes.confidence for one in dimensions.values()])
    counts, edges = np.histogram(100 * confidence, _BINS, (0, 100))
    middles, shares = (edges[:-1] + edges[1:]) / 2, 100 * counts / len(confidence)
    left.bar(middles, shares, 90 / _BINS, color="#d5dde6", label="Share of rows")
    left.set(title="Calibration", xlabel="Confidence (%)", ylabel="%", ylim=(0, 102))
    left.legend(loc="best")
    return figure


def _draw_reliability(axes: Axes, confidence: np.ndarray, correct: np.ndarray, style: dict) -> None:
    rows = 100 * pd.DataFrame({"confidence": confidence, "accuracy": correct})
    bins = rows.groupby(np.minimum((confidence * _BINS).astype(int), _BINS - 1))
    shown = bins.mean()[bins.size() >= min(_FEWEST_ROWS, bins.size().max())]
    axes.plot(shown["confidence"], shown["accuracy"], **style)


def _draw_coverage(axes: Axes, confidence: np.ndarray, correct: np.ndarray, style: dict) -> None:
    right = np.cumsum(correct[np.argsort(-confidence, kind="stable")])
    fewest = min(max(_FEWEST_ROWS, len(right) // 100), len(right))
    kept = np.unique(np.linspace(fewest, len(right), _CURVE_POINTS).astype(int))
    axes.plot(100 * kept / len(right), 100 * right[kept - 1] / kept, markevery=[-1], **style)
    axes.set(title="Keeping only the surest rows", ylabel="Accuracy (%)", xlim=(0, 102))
    axes.set_xlabel("Share of rows kept (%)")
