"""A study of learning curves: a sweep of settings over the folds of a corpus."""

import time
from collections.abc import Hashable
from importlib.metadata import version
from platform import python_version
from typing import Any

import numpy as np

from activedac import __version__
from activedac.active.loop import Loop
from activedac.active.oracles import SimulatedOracle
from activedac.active.settings import LoopSettings
from activedac.dialogue import NO_ACT, Corpus
from activedac.errors import UserError
from activedac.models.learner import Learner, check_act_count
from activedac.models.settings import ModelSettings
from activedac.studies.curves.budgets import budgets_from_seed, common_budgets
from activedac.studies.curves.folds import FEATURE_SETTINGS, FoldBuilder, act_names
from activedac.studies.curves.settings import SWEEPABLE
from activedac.studies.curves.simulation import learning_curve, whole_pool
from activedac.studies.curves.sweep import Sweep
from activedac.studies.splits import assign_folds
from activedac.studies.study import Trial, TrialResult

_LIBRARIES = ("numpy", "scipy", "scikit-learn", "numba", "pandas", "modAL-python")
_BYTES_PER_ROW = 2500


class CurveStudy:
    """A `Study` whose trials are learning curves, and fits to a fold's whole pool.

    `settings` are those of `DEFAULTS`, and the batch size is the corpus's unless it is given.
    """

    def __init__(self, corpus: Corpus, **settings: Any) -> None:
        if settings.get("batch_size") is None:
            settings["batch_size"] = corpus.batch_size
        self.sweep = Sweep(settings)
        fixed, acts = self.sweep.fixed, act_names(corpus.acts)
        if len(acts) < 2:
            raise UserError(
                f"Learning curves need at least two acts, and {corpus.name} has {len(acts)}. Name "
                "the labels with `act_column`, or label the data with `activedac label`."
            )
        check_act_count(len(acts))
        fold_of = assign_folds(
            corpus.utterances, corpus.acts != NO_ACT, fixed["split"], fixed["folds"], fixed["seed"]
        )
        folds = range(fold_of.max() + 1)
        tested = np.bincount(fold_of[corpus.acts != NO_ACT])
        sizes = int(tested.sum() - tested.max()), int(tested.max())
        self.builder = FoldBuilder(corpus.utterances, corpus.acts, fold_of)
        self.trials = self.sweep.trials(folds[: fixed["max_folds"]])
        self.own_parts = self.sweep.own_parts
        self.work, self.worker_bytes = len(corpus), _BYTES_PER_ROW * len(corpus)
        self.manifest: dict[str, Any] = {
            "settings": {
                **self.sweep.recorded(),
                "folds": len(folds),
                "folds_run": list(folds[: fixed["max_folds"]]),
                "data_hash": corpus.digest(),
                "activedac": __version__,
            },
            "extensible": [*SWEEPABLE, "folds_run", "own_parts"],
            "data": {"name": corpus.name, "utterances": len(corpus), "acts": acts},
            "budgets": common_budgets(fixed["budget"], *sizes, corpus.batch_size),
            "passive": self.sweep.passive,
            "target": fixed["target"],
            "versions": {"python": python_version()} | {name: version(name) for name in _LIBRARIES},
        }

    def features_key(self, trial: Trial) -> Hashable:
        """Equal for trials that use the same feature matrix."""
        return tuple(trial[name] for name in ("fold", *FEATURE_SETTINGS))

    def run_trial(self, trial: Trial) -> TrialResult:
        """Run one learning curve or, if the trial has no strategy, learn the whole pool."""
        sweep, model = self.sweep, self.sweep.settings(ModelSettings, trial)
        fold = self.builder.fold(trial["fold"], model)
        started = time.perf_counter()
        learner = Learner(fold.pool, model, fold.blocks, sweep.value("classifier", trial))
        seed = [sweep.fixed["seed"], trial["fold"]]
        oracle = SimulatedOracle(fold.pool_acts)
        if trial["strategy"]:
            loop = Loop(learner, sweep.settings(LoopSettings, trial), fold.pool_utterances)
            budgets = budgets_from_seed(self.manifest["budgets"], loop.settings.seed_size)
            result = learning_curve(fold, loop, oracle, budgets)
        else:
            result = whole_pool(fold, learner, oracle, np.random.default_rng(seed))
        return {"trial": trial, **result, "seconds": time.perf_counter() - started}
