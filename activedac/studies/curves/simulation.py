"""Simulated active learning on one fold. Gold acts reach only the oracle and the scorer."""

from typing import Any

import numpy as np
import pandas as pd

from activedac.active.history import History
from activedac.active.loop import Loop
from activedac.active.oracles import SimulatedOracle
from activedac.active.stopping import Monitor, stopping_points
from activedac.models.learner import Learner
from activedac.studies import metrics
from activedac.studies.curves.folds import Fold

# A curve with many rounds is scored at evenly spaced ones: fewer, the larger the test fold.
FEWEST_POINTS, MOST_POINTS, _ROWS_SCORED = 50, 400, 10_000_000


def whole_pool(fold: Fold, learner: Learner, rng: np.random.Generator) -> dict[str, Any]:
    classes, acts = pd.factorize(fold.pool_acts)
    learner.fit(np.arange(len(classes)), classes, acts, rng)
    return {"points": [{"labels": len(classes), **metrics.scores(fold.confusion(learner))}]}


def learning_curve(fold: Fold, loop: Loop) -> dict[str, Any]:
    settings, pool_size = loop.settings, len(fold.pool_acts)
    history, oracle = History(pool_size), SimulatedOracle(fold.pool_acts)
    monitor = Monitor(pool_size, settings.seed)
    total = min(settings.budget or pool_size, pool_size)
    most_points = np.clip(_ROWS_SCORED // len(fold.test_classes), FEWEST_POINTS, MOST_POINTS)
    stride = max(1, -(-(total - settings.seed_size) // (settings.batch_size * most_points)))
    points, readings = [], []
    while batch := loop.propose(history):
        oracle.answer(batch, history)
        if (len(history.batches) - 1) % stride == 0 or history.asked_count == total:
            learner = loop.model(history)
            scores = metrics.scores(fold.confusion(learner))
            points.append({"labels": history.asked_count, **scores})
            if reading := monitor.read(learner):
                readings.append(reading)
    stops = {
        rule: labels and labels + history.validation_count
        for rule, labels in stopping_points(readings).items()
    }
    played = [batch.strategy for batch in history.batches if batch.guesses]
    return {
        "points": points,
        "stops": stops,
        "played": played if len(settings.playable) > 1 else [],
    }
