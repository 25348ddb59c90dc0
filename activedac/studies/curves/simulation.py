"""Simulated active learning on one fold. Gold acts reach only the oracles and the scorers."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from activedac.active.history import History
from activedac.active.loop import Loop
from activedac.active.oracles import SimulatedOracle
from activedac.active.stopping import Monitor, Reading, stopping_points
from activedac.active.strategies.query import word_counts
from activedac.dialogue import NO_ACT
from activedac.models.fitting import Fit, fit
from activedac.models.labels import Labels
from activedac.models.settings import ModelSettings
from activedac.studies import metrics
from activedac.studies.curves.budgets import most_points
from activedac.studies.curves.folds import Fold
from activedac.studies.curves.scoring import Scorer


@dataclass
class _Curve:
    """One dimension's scores so far."""

    scorer: Scorer
    points: list[dict[str, float]] = field(default_factory=list)
    readings: list[Reading] = field(default_factory=list)

    def score(self, model: Fit, labels: int, **more: int) -> None:
        self._counts, self._shares = self.scorer.counts(model), model.learner.block_shares
        self.points.append({"labels": labels, **metrics.scores(self._counts), **more})

    def result(self, **more: Any) -> dict[str, Any]:
        """As JSON, with the counts and the block shares of the last point."""
        return {
            "points": self.points,
            "tested": len(self.scorer.gold),
            "confusion": metrics.to_cells(self._counts),
            "block_shares": self._shares,
            **more,
        }


def whole_pool(
    fold: Fold,
    oracles: Sequence[SimulatedOracle],
    settings: ModelSettings,
    seed: list[int],
    estimator: Any,
) -> dict[str, Any]:
    """Learn the oracles' answers for the whole pool. Score that, and each source of guesses."""
    results = []
    for asked, oracle, scorer in zip(fold.dimensions, oracles, fold.scorers, strict=True):
        labels = Labels.of(oracle.acts(np.arange(len(fold.pool))), several=asked.dimension.several)
        if settings.sequence:  # It takes no guesses, so a starting model only adds features.
            model = fit(fold.whole, labels, settings, seed, estimator=estimator)
        else:
            known: dict[str, Any] = {"guesses": asked.guesses, "applies": asked.applies}
            model = fit(fold.pool, labels, settings, seed, estimator=estimator, **known)
        curve = _Curve(scorer)
        curve.score(model, len(fold.pool))
        results.append(curve.result(guesses=scorer.sources_alone()))
    return {"dimensions": results}


def learning_curve(
    fold: Fold, loop: Loop, oracles: Sequence[SimulatedOracle], budgets: Collection[int] = ()
) -> dict[str, Any]:
    """Run the loop to its end. Score it after its batches, and at each of `budgets`.

    A label is a row that was asked, in all the dimensions that apply to it. At a budget that
    falls within a batch, the models have learned that batch's first rows.
    """
    settings, pool_size = loop.settings, len(fold.pool)
    history, curves = History(pool_size, len(oracles)), [_Curve(one) for one in fold.scorers]
    monitors, mid_batch_loop = [Monitor(pool_size, settings.seed) for _ in curves], None
    total = min(settings.budget or pool_size, pool_size)
    rounds = -(-(total - settings.seed_size) // settings.batch_size)
    stride, words = max(1, -(-rounds // most_points(len(fold.test_rows)))), 0

    def score(models: list[Fit], labels: int) -> None:
        for curve, model in zip(curves, models, strict=True):
            curve.score(model, labels, words=words)

    if 0 in budgets:
        score(loop.models(history), 0)
    while batch := loop.propose(history):
        rows, start = np.array(batch.rows), history.asked_count
        history.ask(batch)
        end, lengths = start + len(rows), word_counts(fold.pool_texts[rows]).tolist()
        stops = {count for count in budgets if start < count <= end}
        if (len(history.batches) - 1) % stride == 0 or end == total:
            stops.add(end)
        answered = zip(batch.rows, lengths, *(one.acts(rows) for one in oracles), strict=True)
        for labels, (row, length, *answers) in enumerate(answered, start + 1):
            for dimension, answer in enumerate(answers):
                if answer != NO_ACT:
                    history.answer(row, answer, dimension)
            words += length
            if labels in stops and labels < end:
                # It has its own warm start, so that scoring never changes which rows are asked.
                mid_batch_loop = mid_batch_loop or loop.restarted()
                score(mid_batch_loop.models(history), labels)
        if end in stops:
            score(models := loop.models(history), end)
            for curve, monitor, model in zip(curves, monitors, models, strict=True):
                if reading := monitor.read(model):
                    curve.readings.append(replace(reading, labels=end))
    played = [batch.strategy for batch in history.batches if batch.guesses]
    return {
        "dimensions": [curve.result(stops=stopping_points(curve.readings)) for curve in curves],
        "played": played if len(settings.playable) > 1 else [],
        "asked": [fold.pool_rows[list(batch.rows)] for batch in history.batches],
    }
