"""When to stop labelling, judged without any test labels."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from activedac.models.learner import Learner
from activedac.svm import best_classes, margins

STABLE_PREDICTIONS, FALLING_UNCERTAINTY = "stable predictions", "falling uncertainty"
WATCHED_ROWS = 2000
# Readings are this many labels apart, so that small batches don't pass for stability.
SPACING = 100
WINDOW = 3
KAPPA = 0.98
CLOSE_CALL = 0.2
FALL = 0.2


@dataclass(frozen=True)
class Reading:
    """`kappa` is the agreement with the reading before; `uncertainty` the share of close calls."""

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

    def read(self, learner: Learner) -> Reading | None:
        """A new reading, if there have been `SPACING` labels since the last."""
        labels = int(learner.counts.sum())
        if labels < self._labels + SPACING or not learner.can_discriminate:
            return None
        scores = learner.scores(self._rows)
        predictions = best_classes(scores)
        kappa = None if self._predictions is None else _kappa(self._predictions, predictions)
        self._predictions, self._labels = predictions, labels
        return Reading(labels, kappa, float(np.mean(margins(scores) < CLOSE_CALL)))


def _kappa(first: np.ndarray, second: np.ndarray) -> float:
    """Cohen's kappa. Two models that give everything one act have shown nothing: zero."""
    size = max(first.max(), second.max()) + 1
    pairs = np.bincount(first, minlength=size) @ np.bincount(second, minlength=size)
    chance = pairs / len(first) ** 2
    return float((np.mean(first == second) - chance) / (1 - chance)) if chance < 1 else 0.0


def stopping_points(readings: Sequence[Reading]) -> dict[str, int | None]:
    """For each rule, the number of labels at which it first said to stop, or None."""
    points: dict[str, int | None] = {STABLE_PREDICTIONS: None, FALLING_UNCERTAINTY: None}
    peak = max((reading.uncertainty for reading in readings[:WINDOW]), default=0.0)
    for end in range(WINDOW, len(readings) + 1):
        window = readings[end - WINDOW : end]
        peak = max(peak, window[-1].uncertainty)
        kappas = [reading.kappa for reading in window if reading.kappa is not None]
        met = {
            STABLE_PREDICTIONS: len(kappas) == WINDOW and np.mean(kappas) >= KAPPA,
            FALLING_UNCERTAINTY: np.mean([r.uncertainty for r in window]) <= FALL * peak,
        }
        for rule in points:
            if met[rule] and points[rule] is None:
                points[rule] = window[-1].labels
    return points
