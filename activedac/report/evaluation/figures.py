"""What a model's confidence is worth."""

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
def confidence_figure(evaluation: Evaluation) -> Figure:
    """Accuracy against confidence, and against the share of rows that are kept, surest first."""
    figure = StyledFigure(figsize=(8.5, 3.8))
    left, right = figure.subplots(1, 2)
    _draw_reliability(left, evaluation.confidence, evaluation.correct)
    _draw_coverage(right, evaluation.confidence, evaluation.correct)
    return figure


def _draw_reliability(axes: Axes, confidence: np.ndarray, correct: np.ndarray) -> None:
    rows = 100 * pd.DataFrame({"confidence": confidence, "accuracy": correct})
    bins = rows.groupby(np.minimum((confidence * _BINS).astype(int), _BINS - 1))
    sizes, width = bins.size(), 100 / _BINS
    shown = bins.mean()[sizes >= min(_FEWEST_ROWS, sizes.max())]
    middles, shares = (sizes.index + 0.5) * width, 100 * sizes / len(rows)
    axes.plot([0, 100], [0, 100], color="grey", linewidth=1, linestyle=":", label="Perfect")
    axes.plot(shown["confidence"], shown["accuracy"], label="Accuracy", **line_style(0))
    axes.bar(middles, shares, 0.9 * width, color="#d5dde6", label="Share of rows")
    axes.set(title="Calibration", xlabel="Confidence (%)", ylabel="%", ylim=(0, 102))
    axes.legend(loc="upper left")


def _draw_coverage(axes: Axes, confidence: np.ndarray, correct: np.ndarray) -> None:
    right = np.cumsum(correct[np.argsort(-confidence, kind="stable")])
    fewest = min(max(_FEWEST_ROWS, len(right) // 100), len(right))
    kept = np.unique(np.linspace(fewest, len(right), _CURVE_POINTS).astype(int))
    axes.plot(
        100 * kept / len(right), 100 * right[kept - 1] / kept, markevery=[-1], **line_style(0)
    )
    axes.set(title="Keeping only the surest rows", ylabel="Accuracy (%)", xlim=(0, 102))
    axes.set_xlabel("Share of rows kept (%)")
