"""A study of learning curves: a sweep of settings over the folds of a corpus."""

import time
from collections.abc import Hashable
from importlib.metadata import version
from platform import python_version
from typing import Any

from activedac.active.loop import Loop
from activedac.active.oracles import SimulatedOracle
from activedac.active.settings import LoopSettings
from activedac.dialogue import Corpus
from activedac.errors import UserError
from activedac.models.learner import check_act_count
from activedac.studies.curves.budgets import budgets_from_seed, common_budgets
from activedac.studies.curves.division import divide
from activedac.studies.curves.folds import FEATURE_SETTINGS, FoldBuilder, act_names
from activedac.studies.curves.settings import SWEEPABLE, CurveSettings
from activedac.studies.curves.simulation import learning_curve, whole_pool
from activedac.studies.curves.sweep import Sweep
from activedac.studies.pretrained import encode_texts, overlap_remarks, pretrained_versions
from activedac.studies.study import Trial, TrialResult
from activedac.version import __version__

_LIBRARIES = ("numpy", "scipy", "scikit-learn", "numba", "pandas", "modAL-python")
_BYTES_PER_ROW, _BYTES_PER_ACT = 4000, 2_500_000
# However small the data, a round takes about as long as this many more rows would.
_ROWS_PER_ROUND = 40


class CurveStudy:
    """A `Study` whose trials are learning curves, and fits to a fold's whole pool.

    `settings` are those of `DEFAULTS`, and the batch size is the corpus's unless it is given.
    With `test`, that corpus is scored in place of folds.
    """

    def __init__(self, corpus: Corpus, test: Corpus | None = None, **settings: Any) -> None:
        if settings.get("batch_size") is None:
            settings["batch_size"] = corpus.batch_size
        self.sweep = sweep = Sweep(settings)
        if (count := len(act_names(corpus.acts))) < 2:
            raise UserError(
                f"Learning curves need at least two acts, and {corpus.name} has {count}. Name "
                "the labels with `act_column`, or label the data with `activedac label`."
            )
        check_act_count(count)
        shared = sweep.settings(CurveSettings, sweep.trials([0])[0])
        self.division = division = divide(corpus, test, shared, sweep.fixed["seed"])
        self.builder = FoldBuilder(division.utterances, division.acts, division.fold_of)
        folds_run = list(range(division.folds))[: shared.max_folds]
        self.trials, self.own_parts = sweep.trials(folds_run), sweep.own_parts
        budgets = common_budgets(sweep.fixed["budget"], *division.sizes, corpus.batch_size)
        self.work = len(division.acts) + _ROWS_PER_ROUND * len(budgets)
        self.worker_bytes = _BYTES_PER_ROW * len(division.acts) + _BYTES_PER_ACT * count
        recorded = sweep.recorded()
        recorded["own_parts"] += pretrained_versions(sweep.models)
        self.manifest: dict[str, Any] = {
            "settings": {
                **recorded,
                "folds": division.folds,
                "folds_run": folds_run,
                "data_hash": corpus.digest(),
                "test_hash": division.test_digest(),
                "activedac": __version__,
            },
            "extensible": [*SWEEPABLE, "folds_run", "own_parts"],
            "data": {
                "name": corpus.name,
                "utterances": len(division.acts),
                "acts": act_names(division.acts),
                "remarks": division.remarks + overlap_remarks(sweep.models, division.utterances),
            },
            "budgets": budgets,
            "passive": sweep.passive,
            "target": shared.target,
            "versions": {"python": python_version()} | {name: version(name) for name in _LIBRARIES},
        }

    def prepare(self) -> None:
        """Encode the texts."""
        encode_texts(self.sweep.models, self.division.utterances.text)

    def features_key(self, trial: Trial) -> Hashable:
        """Equal for trials that use the same feature matrix."""
        return self._tested_fold(trial), *(trial[name] for name in FEATURE_SETTINGS)

    def run_trial(self, trial: Trial) -> TrialResult:
        """Run one learning curve or, if the trial has no strategy, learn the whole pool."""
        sweep, (model, transformer) = self.sweep, self.sweep.model(trial)
        fold = self.builder.fold(self._tested_fold(trial), model, transformer)
        started = time.perf_counter()
        own, seed = sweep.settings(CurveSettings, trial), [sweep.fixed["seed"], trial["fold"]]
        oracle = SimulatedOracle(fold.pool_acts, own.noise, seed, own.oracle, fold.pool.utterances)
        if trial["strategy"]:
            loop = Loop(fold.pool, sweep.settings(LoopSettings, trial), model, own.classifier)
            budgets = budgets_from_seed(self.manifest["budgets"], loop.settings.seed_size)
            result = learning_curve(fold, loop, oracle, budgets)
            result["asked"] = [self.division.source_rows[rows].tolist() for rows in result["asked"]]
        else:
            result = whole_pool(fold, oracle, model, seed, own.classifier)
        seconds = time.perf_counter() - started
        return {"trial": trial, **result, "seconds": seconds}

    def _tested_fold(self, trial: Trial) -> int:
        return 0 if self.division.fixed_test else trial["fold"]
