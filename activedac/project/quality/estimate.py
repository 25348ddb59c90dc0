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


def from_sample(is_right: np.ndarray, is_known: np.ndarray, weights: np.ndarray) -> Estimate:
    """Wilson's interval for rows that each stand for `weights` others.

    People skip hard rows, so it allows for all unknown ones being wrong, or right. Unequal weights
    make the sample count as a smaller one (Kish 1965).
    """
    size = round(weights.sum() ** 2 / (weights @ weights))
    worst, best = (
        binomtest(round(size * np.average(hits, weights=weights)), size).proportion_ci(
            method="wilson"
        )
        for hits in (is_right, is_right | ~is_known)
    )
    accuracy, judged = float(weights @ is_right / (weights @ is_known)), int(is_known.sum())
    return Estimate(accuracy, float(worst.low), float(best.high), judged, len(weights) - judged)


def estimate(
    model: Fit, sample: np.ndarray, reached: np.ndarray, weights: np.ndarray
) -> Estimate | None:
    """Fit the model again without the `sample`, and score it on the rows of it `reached` so far.

    Those have `weights`. With several acts, a prediction is right if the whole set is. If most
    labels are in the sample, too few would be left, so its rows are cross-validated instead.
    """
    is_known = np.isin(reached, model.labels.rows)
    if is_known.sum() < SMALLEST_SAMPLE:
        return None
    judged = model.labels.take(np.isin(model.labels.rows, reached))
    if 2 * len(judged) > len(model.labels) and model.can_discriminate:
        found = model.cross_validate()
        predicted = model.choice.answers(model.choice.decide(found.scores), model.acts)
        predicted = predicted[np.isin(found.rows, reached)]
        judged = judged.take(np.isin(judged.rows, found.rows))
    elif (other := _without(model, sample)).can_discriminate:
        predicted = other.answers(judged.rows)
    else:
        return None
    is_right = predicted == model.choice.answers(judged.classes, judged.acts)
    return from_sample(np.isin(reached, judged.rows[is_right]), is_known, weights)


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
