"""Assessing a model: its accuracy on the random sample, and whether it has settled."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
lazy from scipy.stats import binomtest

from activedac.active.stopping import SPACING, Monitor, Reading
from activedac.models.fitting import Fit, fit
from activedac.project.quality.sample import SMALLEST_SAMPLE


@dataclass(frozen=True)
class Estimate:
    """A 95% interval. `unknown` rows of the sample were skipped or left blank."""

    accuracy: float
    low: float
    high: float
    judged: int
    unknown: int


def from_counts(right: int, judged: int, unknown: int) -> Estimate:
    """People skip hard rows, so the interval allows for all unknown ones being wrong, or right."""
    worst, best = (
        binomtest(hits, judged + unknown).proportion_ci(method="wilson")
        for hits in (right, right + unknown)
    )
    return Estimate(right / judged, float(worst.low), float(best.high), judged, unknown)


def estimate(model: Fit, sample: np.ndarray, reached: np.ndarray) -> Estimate | None:
    """Fit the model again without the `sample`, and score it on the rows of it `reached` so far.

    With several acts, a prediction is right if the whole set is.
    """
    judged = model.labels.take(np.isin(model.labels.rows, reached))
    if len(judged) < SMALLEST_SAMPLE or not (other := _without(model, sample)).can_discriminate:
        return None
    given = other.choice.answers(judged.classes, judged.acts)
    right = int(np.sum(other.answers(judged.rows) == given))
    return from_counts(right, len(judged), len(reached) - len(judged))


def updated_readings(
    stored: Sequence[Reading], model: Fit, in_order: np.ndarray, seed: int
) -> list[Reading]:
    """The readings that still hold, and a new one if enough labels have come since the last.

    `in_order` has the labelled rows in the order asked.
    """
    readings = [reading for reading in stored if reading.labels <= len(model.labels)]
    last = readings[-1].labels if readings else 0
    if len(model.labels) < last + SPACING:
        return readings
    monitor = Monitor(len(model.pool), seed)
    if last:  # The earlier model is fitted again, so that none needs to be stored.
        monitor.read(_without(model, in_order[np.isin(in_order, model.labels.rows)][last:]))
    reading = monitor.read(model)
    return [*readings, reading] if reading else readings


def _without(model: Fit, rows: np.ndarray) -> Fit:
    guesses = model.ensemble.guesses if model.ensemble else ()
    labels, settings = model.labels.without(rows), model.learner.settings
    return fit(model.pool, labels, settings, guesses=guesses, applies=model.applies)
