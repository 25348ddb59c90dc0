"""From a corpus and a study to results, resuming from whatever has been saved."""

from collections.abc import Callable
from dataclasses import replace
from importlib.metadata import version
from pathlib import Path
from platform import python_version
from typing import Any

from activedac import __version__
from activedac.active.plugins import load_classifier
from activedac.dialogue import NO_ACT, Corpus
from activedac.errors import UserError
from activedac.models.learner import check_act_count
from activedac.studies.directory import claim_directory
from activedac.studies.results import OUTPUTS, Results
from activedac.studies.splits import assign_folds
from activedac.studies.store import GROWING, TrialStore
from activedac.studies.study import Study, Trial
from activedac.studies.trials import Bench, Job, act_names
from activedac.studies.workers import run_jobs

_LIBRARIES = ("numpy", "scipy", "scikit-learn", "numba", "pandas", "modAL-python")


class Run:
    """A study on a corpus, checked and ready to execute."""

    def __init__(self, corpus: Corpus, study: Study, target: float | None = None) -> None:
        acts = act_names(corpus.acts)
        if len(acts) < 2:
            raise UserError(
                f"Learning curves need at least two acts, and {corpus.name} has {len(acts)}. Name "
                "the labels with `act_column`, or label the data with `activedac label`."
            )
        check_act_count(len(acts))
        fold_of = assign_folds(
            corpus.utterances, corpus.acts != NO_ACT, study.split, study.folds, study.seed
        )
        fold_count = int(fold_of.max()) + 1
        self.study = study
        self.trials = study.trials(fold_count)
        self.bench = Bench(corpus.utterances, corpus.acts, fold_of, study.features, study.after)
        self.settings = replace(study, folds=fold_count).recorded() | {
            "folds_run": sorted({trial.fold for trial in self.trials}),
            "data_hash": corpus.digest(),
            "activedac": __version__,
        }
        del self.settings["max_folds"]
        self.notes: dict[str, Any] = {
            "data": {"name": corpus.name, "utterances": len(corpus), "acts": acts},
            "target": target,
            "versions": {"python": python_version()} | {name: version(name) for name in _LIBRARIES},
        }

    def execute(
        self,
        out: Path | None,
        command: str,
        overwrite: bool = False,
        jobs: int | None = None,
        scheduler: str | None = None,
        progress: Callable[[int, int], None] = lambda done, total: None,
    ) -> Results:
        notes = self.notes | {"command": command}
        if out:
            claim_directory(out, self.settings, OUTPUTS, overwrite, GROWING, notes)
        # Workers are reused between calls, and keep the folder that they started in.
        store = TrialStore(out.absolute() if out else None, self.settings)
        done = {trial: result for trial in self.trials if (result := store.load(trial))}
        progress(len(done), len(self.trials))
        if waiting := [self._job(trial) for trial in self.trials if trial not in done]:
            parts = [*self.study.strategy, *self.study.arms, self.study.classifier]
            for result in run_jobs(self.bench, waiting, parts, store.save, jobs, scheduler):
                done[Trial(**result["trial"])] = result
                progress(len(done), len(self.trials))
        return Results({"settings": self.settings, **notes}, [done[t] for t in self.trials])

    def _job(self, trial: Trial) -> Job:
        study = self.study
        settings = study.loop_settings(trial).with_plugins_loaded() if trial.strategy else None
        estimator = None if study.classifier is None else load_classifier(study.classifier)
        return Job(trial, settings, study.model_settings(trial), estimator, study.seed)
