"""Running one trial. Gold acts reach only the oracle and the scorer."""

import threading
import time
from dataclasses import asdict, dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from activedac.active.history import History
from activedac.active.loop import Loop
from activedac.active.oracles import SimulatedOracle
from activedac.active.settings import LoopSettings
from activedac.active.stopping import Monitor, stopping_points
from activedac.dialogue import NO_ACT, Utterances
from activedac.features.analysis import Analysis, analyse
from activedac.features.transformer import DialogueFeatures
from activedac.models.learner import Learner
from activedac.models.settings import ModelSettings
from activedac.studies import metrics
from activedac.studies.study import Trial

# A curve with many rounds is scored at evenly spaced ones: fewer, the larger the test fold.
FEWEST_POINTS, MOST_POINTS, _ROWS_SCORED = 50, 400, 10_000_000
# A Dask worker runs trials in several threads, which share one bench.
_BUILDING = threading.Lock()


@dataclass(frozen=True)
class Fold:
    """One fold's matrices. Features were learned without its test rows."""

    pool: sparse.csr_matrix
    pool_acts: np.ndarray
    test: sparse.csr_matrix
    test_classes: np.ndarray
    acts: pd.Index
    blocks: dict[str, slice]

    def confusion(self, learner: Learner) -> np.ndarray:
        predicted = learner.predict(np.arange(self.test.shape[0]), self.test)
        classes = self.acts.get_indexer(learner.acts)[predicted]
        return metrics.confusion(self.test_classes, classes, len(self.acts))


def act_names(acts: np.ndarray) -> list[str]:
    return sorted(set(acts) - {NO_ACT})


def _first_rows(matrix: sparse.csr_matrix, count: int) -> sparse.csr_matrix:
    """`matrix[:count]` without the copy."""
    end = matrix.indptr[count]
    arrays = (matrix.data[:end], matrix.indices[:end], matrix.indptr[: count + 1])
    return sparse.csr_matrix(arrays, shape=(count, matrix.shape[1]))


@dataclass
class Bench:
    """A corpus with its folds, as a worker holds it. It remembers the last fold's matrices."""

    utterances: Utterances
    acts: np.ndarray
    fold_of: np.ndarray
    features: str = "default"
    after: int = 0
    _last: dict[tuple[int, int], Fold] = field(default_factory=dict)

    @cached_property
    def _analysis(self) -> Analysis:
        return analyse(self.utterances)

    def fold(self, number: int, before: int) -> Fold:
        with _BUILDING:
            if (number, before) not in self._last:
                self._last.clear()  # frees the old matrices before the new ones are built
                self._last[number, before] = self._build(number, before)
            return self._last[number, before]

    def _build(self, number: int, before: int) -> Fold:
        held_out, labelled = self.fold_of == number, self.acts != NO_ACT
        pool, test = np.flatnonzero(labelled & ~held_out), np.flatnonzero(labelled & held_out)
        features = DialogueFeatures(self.features, before, self.after)
        features.fit(self.utterances, rows=np.flatnonzero(~held_out), analysis=self._analysis)
        matrix = features.transform(self.utterances, np.r_[pool, test], self._analysis)
        pool_matrix, test_matrix = _first_rows(matrix, len(pool)), matrix[len(pool) :]
        names = pd.Index(act_names(self.acts), dtype=object)
        test_classes = names.get_indexer(self.acts[test])
        return Fold(
            pool_matrix, self.acts[pool], test_matrix, test_classes, names, features.block_columns
        )


@dataclass(frozen=True)
class Job:
    """A trial with all that it needs besides the corpus. `settings` is None for the whole pool."""

    trial: Trial
    settings: LoopSettings | None
    model: ModelSettings
    estimator: Any
    seed: int

    def run(self, bench: Bench) -> dict[str, Any]:
        fold = bench.fold(self.trial.fold, self.trial.before)
        started = time.perf_counter()
        learner = Learner(fold.pool, self.model, fold.blocks, self.estimator)
        if self.settings is None:
            result = whole_pool(fold, learner, np.random.default_rng([self.seed, self.trial.fold]))
        else:
            result = learning_curve(fold, Loop(learner, self.settings))
        counts = fold.confusion(learner)
        cells = np.column_stack([np.argwhere(counts), counts[counts > 0]]).tolist()
        seconds = time.perf_counter() - started
        return {"trial": asdict(self.trial), **result, "confusion": cells, "seconds": seconds}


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
