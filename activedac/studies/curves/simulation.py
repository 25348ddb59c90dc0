"""Simulated active learning on one fold. Gold acts reach only the oracle and the scorer."""

from collections.abc import Collection
from typing import Any

import numpy as np

from activedac.active.history import History
from activedac.active.loop import Loop
from activedac.active.oracles import SimulatedOracle
from activedac.active.stopping import Monitor, stopping_points
from activedac.active.strategies.query import word_counts
from activedac.models.fitting import fit
from activedac.models.labels import Labels
from activedac.models.settings import ModelSettings
from activedac.studies import metrics
from activedac.studies.curves.budgets import most_points
from activedac.studies.curves.folds import Fold


def whole_pool(
    fold: Fold, oracle: SimulatedOracle, settings: ModelSettings, seed: list[int], estimator: Any
) -> dict[str, Any]:
    """Learn the oracle's answers for the whole pool, and score the result."""
    labels = Labels.of(oracle.acts(np.arange(len(fold.pool))))
    fitted = fit(fold.whole, labels, settings, seed, estimator=estimator)
    predicted = fitted.predict(np.arange(len(fold.pool), len(fold.whole)))
    counts = fold.confusion_of(labels.acts, predicted)
    return {
        "points": [{"labels": len(fold.pool), **metrics.scores(counts)}],
        "confusion": metrics.to_cells(counts),
        "block_shares": fitted.learner.block_shares,
    }


def learning_curve(
    fold: Fold, loop: Loop, oracle: SimulatedOracle | None = None, budgets: Collection[int] = ()
) -> dict[str, Any]:
    """Run the loop to its end. Score it after its batches, and at each of `budgets`.

    At a budget that falls within a batch, the model has learned that batch's first rows.
    """
    settings, pool_size = loop.settings, len(fold.pool_acts)
    history, oracle = History(pool_size), oracle or SimulatedOracle(fold.pool_acts)
    monitor, mid_batch_loop = Monitor(pool_size, settings.seed), None
    total = min(settings.budget or pool_size, pool_size)
    rounds = -(-(total - settings.seed_size) // settings.batch_size)
    stride = max(1, -(-rounds // most_points(len(fold.test_classes))))
    points, readings, words = [], [], 0
    while batch := loop.propose(history):
        rows, start = np.array(batch.rows), history.asked_count
        history.ask(batch)
        end, answers = start + len(rows), oracle.acts(rows)
        stops = {count for count in budgets if start < count <= end}
        if (len(history.batches) - 1) % stride == 0 or end == total:
            stops.add(end)
        answered = zip(
            batch.rows, answers, word_counts(fold.pool_texts[rows]).tolist(), strict=True
        )
        for labels, (row, act, length) in enumerate(answered, start + 1):
            history.answer(row, act)
            words += length
            if labels not in stops:
                continue
            if labels == end:
                (model,) = loop.models(history)
                if reading := monitor.read(model):
                    readings.append(reading)
            else:
                # It has its own warm start, so that scoring never changes which rows are asked.
                mid_batch_loop = mid_batch_loop or loop.restarted()
                (model,) = mid_batch_loop.models(history)
            counts = fold.confusion(model.learner)
            points.append({"labels": labels, **metrics.scores(counts), "words": words})
    played = [batch.strategy for batch in history.batches if batch.guesses]
    return {
        "points": points,
        "confusion": metrics.to_cells(counts),
        "stops": {
            rule: count and count + history.validation_count
            for rule, count in stopping_points(readings).items()
        },
        "block_shares": model.learner.block_shares,
        "played": played if len(settings.playable) > 1 else [],
        "asked": [fold.pool_rows[list(batch.rows)] for batch in history.batches],
    }
