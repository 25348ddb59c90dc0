"""When to stop labelling, judged without any test labels."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np
lazy import pandas as pd

lazy from activedac.models.fitting import Fit

STABLE_PREDICTIONS, FALLING_UNCERTAINTY = "stable predictions", "falling uncertainty"
WATCHED_ROWS = 2000
# Readings are this many labels apart, so that small batches don't pass for stability.
SPACING = 100
WINDOW = 3
STABLE_KAPPA = 0.98
CLOSE_MARGIN = 0.2
SHARE_OF_PEAK = 0.2
# A model that gives everything one act has no close calls either, but its kappa is zero.
LOWEST_KAPPA = 0.8


@dataclass(frozen=True)
class Reading:
    """One check of the model's predictions.

    Attributes
    ----------
    labels : int
        How many labels the model had learned from.
    kappa : float or None
        Cohen's kappa between these predictions and those of the reading before.
    uncertainty : float
        The share of close calls: rows whose two best acts score almost the same.
    """

    labels: int
    kappa: float | None
    uncertainty: float


class Monitor:
    """Watches the model's predictions on a fixed sample of the pool."""

    def __init__(self, pool_size: int, seed: int = 0) -> None:
        drawn = np.random.default_rng(seed).choice(pool_size, min(WATCHED_ROWS, pool_size), False)
        self._rows = np.sort(drawn)
        self._predictions: np.ndarray | None = None
        self._labels = 0

    def read(self, model: Fit) -> Reading | None:
        """A new reading, if there have been `SPACING` labels since the last."""
        labels, choice = len(model.labels), model.choice
        if labels < self._labels + SPACING or not model.can_discriminate:
            return None
        scores = model.scores(
            self._rows if model.applies is None else self._rows[model.applies[self._rows]]
        )
        if not len(scores):
            return None
        predictions = choice.answers(choice.decide(scores), model.acts)
        kappa = None if self._predictions is None else _kappa(self._predictions, predictions)
        self._predictions, self._labels = predictions, labels
        return Reading(labels, kappa, float(np.mean(choice.margins(scores) < CLOSE_MARGIN)))


def _kappa(first: np.ndarray, second: np.ndarray) -> float:
    """Cohen's kappa, or 0 if both give everything one act.

    scikit-learn's takes 2 ms, which would add a tenth to the time of a learning curve.
    """
    codes, answers = pd.factorize(np.r_[first, second])
    (first, second), size = np.split(codes, 2), len(answers)
    pairs = np.bincount(first, minlength=size) @ np.bincount(second, minlength=size)
    chance = pairs / len(first) ** 2
    return float((np.mean(first == second) - chance) / (1 - chance)) if chance < 1 else 0.0


def rules_met(readings: Sequence[Reading]) -> list[str]:
    """The stopping rules that hold over the last `WINDOW` readings."""
    if len(readings) < WINDOW:
        return []
    window = readings[-WINDOW:]
    kappas = [reading.kappa for reading in window if reading.kappa is not None]
    if not kappas or min(kappas) < LOWEST_KAPPA:
        return []
    uncertainty = fmean(reading.uncertainty for reading in window)
    peak = max(reading.uncertainty for reading in readings)
    met = {
        STABLE_PREDICTIONS: len(kappas) == WINDOW and fmean(kappas) >= STABLE_KAPPA,
        FALLING_UNCERTAINTY: peak > 0 and uncertainty <= SHARE_OF_PEAK * peak,
    }
    return [rule for rule, holds in met.items() if holds]


def stopping_points(readings: Sequence[Reading]) -> dict[str, int | None]:
    """For each rule, the number of labels at which it first held, or None."""
    points: dict[str, int | None] = {STABLE_PREDICTIONS: None, FALLING_UNCERTAINTY: None}
    for count, reading in enumerate(readings, 1):
        for rule in rules_met(readings[:count]):
            points[rule] = points[rule] or reading.labels
    return points
