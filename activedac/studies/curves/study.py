"""A study of learning curves: a sweep of settings over the folds of a corpus."""

import time
from collections.abc import Hashable
from importlib.metadata import version
from platform import python_version
from typing import Any

from activedac.active.loop import Loop
from activedac.active.oracles import SimulatedOracle
from activedac.active.settings import LoopSettings
from activedac.active.strategies import check_scheme
from activedac.dialogue import NO_ACT, Corpus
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
        _check(corpus, sweep)
        shared = sweep.settings(CurveSettings, sweep.trials([0])[0])
        self.division = division = divide(corpus, test, shared, sweep.fixed["seed"])
        data, self.builder = division.corpus, FoldBuilder(division.corpus, division.fold_of)
        dimensions = [
            {
                "name": one.name,
                "acts": act_names(one, data.answers[one.name]),
                "several": one.several,
            }
            for one in data.dimensions
        ]
        acts = [act for one in data.dimensions for act in act_names(one, data.answers[one.name])]
        folds_run = list(range(division.folds))[: shared.max_folds]
        self.trials, self.own_parts = sweep.trials(folds_run), sweep.own_parts
        budgets = common_budgets(sweep.fixed["budget"], *division.sizes, corpus.batch_size)
        self.work = len(data) + _ROWS_PER_ROUND * len(budgets)
        self.worker_bytes = _BYTES_PER_ROW * len(data) + _BYTES_PER_ACT * len(acts)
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
                "utterances": len(data),
                "acts": acts,
                "dimensions": dimensions,
                "remarks": division.remarks + overlap_remarks(sweep.models, data.utterances),
            },
            "budgets": budgets,
            "passive": sweep.passive,
            "target": shared.target,
            "versions": {"python": python_version()} | {name: version(name) for name in _LIBRARIES},
        }

    def prepare(self) -> None:
        """Encode the texts."""
        encode_texts(self.sweep.models, self.division.corpus.utterances.text)

    def features_key(self, trial: Trial) -> Hashable:
        """Equal for trials that use the same feature matrix."""
        return self._tested_fold(trial), *(trial[name] for name in FEATURE_SETTINGS)

    def run_trial(self, trial: Trial) -> TrialResult:
        """Run one learning curve or, if the trial has no strategy, learn the whole pool."""
        sweep, (model, transformer) = self.sweep, self.sweep.model(trial)
        fold = self.builder.fold(self._tested_fold(trial), model, transformer)
        started = time.perf_counter()
        own, seed = sweep.settings(CurveSettings, trial), [sweep.fixed["seed"], trial["fold"]]
        spoken, oracles = fold.pool.utterances, []
        for number, (asked, gold) in enumerate(zip(fold.dimensions, fold.pool_acts, strict=True)):
            given = own.noise, [*seed, number], own.oracle, spoken, asked.dimension.several
            oracles.append(SimulatedOracle(gold, *given))
        if trial["strategy"]:
            settings = sweep.settings(LoopSettings, trial)
            loop = Loop(fold.pool, settings, model, own.classifier, fold.dimensions)
            start = 0 if any(asked.guesses for asked in fold.dimensions) else settings.seed_size
            budgets = budgets_from_seed(self.manifest["budgets"], start)
            result = learning_curve(fold, loop, oracles, budgets)
            source_rows = self.division.corpus.table.index.to_numpy()
            result["asked"] = [source_rows[rows].tolist() for rows in result["asked"]]
        else:
            result = whole_pool(fold, oracles, model, seed, own.classifier)
        seconds = time.perf_counter() - started
        return {"trial": trial, **result, "seconds": seconds}

    def _tested_fold(self, trial: Trial) -> int:
        return 0 if self.division.fixed_test else trial["fold"]


def _check(corpus: Corpus, sweep: Sweep) -> None:
    """Refuse, before any trial runs, data that can't be learned or settings that can't serve it."""
    for dimension, answers in zip(corpus.dimensions, corpus.answers.values(), strict=True):
        if (count := len(set(answers) - {NO_ACT})) < 2:
            where = f" in {dimension.name!r}" * (len(corpus.dimensions) > 1)
            raise UserError(
                f"Learning curves need at least two acts, and {corpus.name} has {count}{where}. "
                "Name the labels with `act_column`, or label the data with `activedac label`."
            )
        check_act_count(len(act_names(dimension, answers)))
    for trial in sweep.trials([0]):
        if trial["strategy"]:
            check_scheme(sweep.settings(LoopSettings, trial).playable, corpus.dimensions)
    if any(sweep.labels["sequence"]) and (
        corpus.guesses or any(dimension.several for dimension in corpus.dimensions)
    ):
        raise UserError("`sequence` needs one act an utterance, and no guesses. Leave it out.")
