"""The model's accuracy, from the random sample."""

from dataclasses import dataclass

import numpy as np
lazy from scipy.stats import binomtest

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
    """Fit the model again without the `sample`, and score it on the rows of it `reached` so far."""
    judged = model.labels.take(np.isin(model.labels.rows, reached))
    if len(judged) < SMALLEST_SAMPLE:
        return None
    other = fit(model.pool, model.labels.without(sample), model.learner.settings)
    if not other.learner.can_discriminate:
        return None
    right = int(np.sum(other.predict(judged.rows) == judged.classes))
    return from_counts(right, len(judged), len(reached) - len(judged))
