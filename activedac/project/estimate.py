"""The model's accuracy, from the audit sample."""

import math
from dataclasses import dataclass

import numpy as np

from activedac.active.history import History
from activedac.models.fitting import fit
from activedac.models.labels import Labels
from activedac.models.pool import Pool
from activedac.models.settings import ModelSettings

SMALLEST_SAMPLE = 10
_Z = 1.96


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
    size = judged + unknown
    low, high = _wilson(right, size, -_Z), _wilson(right + unknown, size, _Z)
    return Estimate(right / judged, max(low, 0), min(high, 1), judged, unknown)


def _wilson(right: int, size: int, z: float) -> float:
    spread = math.sqrt(right * (size - right) / size + z * z / 4)
    return (right + z * z / 2 + z * spread) / (size + z * z)


def estimate(
    history: History, pool: Pool, settings: ModelSettings, sample: np.ndarray, reached: np.ndarray
) -> Estimate | None:
    """Fit a model to every answer outside the `sample`, and score it on the part `reached`."""
    judged = {row: act for row in reached.tolist() if (act := history.act_of(row))}
    if len(judged) < SMALLEST_SAMPLE:
        return None
    learner = fit(pool, Labels(*history.labelled(), history.acts).without(sample), settings).learner
    if not learner.can_discriminate:
        return None
    guesses = learner.predict(np.array(list(judged), dtype=np.intp))
    right = sum(learner.acts[k] == act for k, act in zip(guesses, judged.values(), strict=True))
    return from_counts(right, len(judged), len(reached) - len(judged))
