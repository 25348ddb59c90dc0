"""Comparing task schedules over repeated splits, beside a linear SVM and text alone."""

from collections.abc import Callable
from dataclasses import asdict, dataclass
from typing import Any

import numpy as np
from joblib import Parallel, cpu_count, delayed
from scipy import sparse
from scipy.special import softmax
from threadpoolctl import threadpool_limits

from activedac import __version__
from activedac.dialogue import Corpus
from activedac.errors import UserError
from activedac.features.settings import FeatureSettings
from activedac.models.model import Model
from activedac.models.multitask import (
    METHODS,
    Inputs,
    Trained,
    Training,
    act_task,
    auxiliary_tasks,
    retrain,
    train,
)
from activedac.studies import metrics
from activedac.studies.directory import short_hash
from activedac.studies.multitask_baseline import best_svm
from activedac.studies.multitask_results import SVM, MultitaskResults
from activedac.studies.multitask_splits import Parts, Splitter

_SHARPNESS = 3
_MOST_WORKERS = 8
_WORTH_PROCESSES = 20_000  # rows times trials


@dataclass(frozen=True)
class MultitaskSettings:
    """What is None follows the paper on emotyda. Other data is split 70/20/10 by dialogue."""

    methods: tuple[str, ...] = METHODS
    auxiliary: tuple[str, ...] = ()
    trials: int = 10
    epochs: int = Training.epochs
    split: str | None = None
    validation_share: float | None = None
    test_share: float | None = None
    refit: bool = False
    also_text_only: bool = True
    before: int = FeatureSettings.before
    after: int = FeatureSettings.after
    seed: int = 0

    def __post_init__(self) -> None:
        FeatureSettings(before=self.before, after=self.after)
        if not self.methods or not set(self.methods) <= set(METHODS):
            raise UserError(f"`method` takes some of {', '.join(METHODS)}, with commas between.")
        for name, least in (("trials", 1), ("epochs", 1), ("seed", 0)):
            if getattr(self, name) < least:
                raise UserError(f"`{name}` must be at least {least}.")


class MultitaskStudy:
    """Every method meets the same split in a trial, and starts from the same weights."""

    def __init__(self, corpus: Corpus, settings: MultitaskSettings) -> None:
        self.corpus, self.settings = corpus, settings
        self.tasks = [act_task(corpus), *auxiliary_tasks(corpus, settings.auxiliary)]
        if len(self.tasks) == 1 and settings.methods != ("single",):
            raise UserError(
                f"{corpus.name} has no auxiliary task. Name columns to learn beside the acts, "
                "with `aux`, or use `method=single`."
            )
        self.acts = self.tasks[0].classes
        self.gold = np.nan_to_num(self.tasks[0].targets).astype(np.intp)
        as_paper = corpus.name == "emotyda" and "session" in corpus.table
        validation, test = (0.1, 0.2) if as_paper and len(self.acts) == 12 else (0.2, 0.1)
        validation = validation if settings.validation_share is None else settings.validation_share
        test = test if settings.test_share is None else settings.test_share
        unit = settings.split or ("utterance" if as_paper else "dialogue")
        split = {"split": unit, "validation_share": validation, "test_share": test}
        self.splitter = Splitter(corpus, unit, validation, test, settings.seed)
        self.training = Training(epochs=settings.epochs)
        held_against = [self.splitter.groups, *(task.targets for task in self.tasks)]
        self.recorded = asdict(settings) | split | asdict(self.training)
        self.recorded |= {
            "auxiliary": [str(task) for task in self.tasks[1:]],
            "data_hash": short_hash([corpus.digest(), *(a.tolist() for a in held_against)]),
            "activedac": __version__,
        }
        self.description = {
            "name": corpus.name,
            "as_paper": as_paper,
            "labels": int(self.splitter.labelled.sum()),
            "acts": self.acts,
            "tasks": [task.name for task in self.tasks],
            "has_text_only": bool(corpus.dense_names) and settings.also_text_only,
        }

    def run(
        self, jobs: int | None = None, progress: Callable[[int, int], None] = lambda *_: None
    ) -> MultitaskResults:
        trials, runs = self.settings.trials, []
        if jobs is None:
            worth_it = len(self.corpus) * trials >= _WORTH_PROCESSES
            jobs = min(cpu_count(), _MOST_WORKERS) if worth_it else 1
        progress(0, trials)
        parallel = Parallel(min(jobs, trials), return_as="generator", max_nbytes=None)
        for done, outcome in enumerate(parallel(delayed(self.trial)(n) for n in range(trials)), 1):
            runs += outcome
            progress(done, trials)
        return MultitaskResults(self.recorded, self.description, runs)

    # BLAS rounds differently with more threads, and the number of workers must change nothing.
    @threadpool_limits.wrap(limits=1)
    def trial(self, number: int) -> list[dict[str, Any]]:
        parts = self.splitter.parts(number)
        inputs = self._inputs(parts)
        matrices = {True: inputs.matrix}
        if self.description["has_text_only"]:
            matrices[False] = inputs.text_only()
        runs = []
        for all_inputs, matrix in matrices.items():
            for method in (*self.settings.methods, SVM):
                if method == SVM:
                    trained = best_svm(matrix, self.tasks[0], parts, self.settings.refit)
                else:
                    trained = self._train(matrix, parts, method, number)
                    if self.settings.refit:
                        trained = self._retrain(matrix, parts, trained, number)
                predicted = trained.predict(matrix, parts.test)
                counts = metrics.confusion(self.gold[parts.test], predicted, len(self.acts))
                runs.append(
                    {
                        "method": method,
                        "all_inputs": all_inputs,
                        "trial": number,
                        "confusion": counts,
                        "choices": [self.tasks[task].name for task in trained.choices],
                        "validation_scores": trained.validation_scores,
                    }
                )
        return runs

    @threadpool_limits.wrap(limits=1)
    def final_model(self, method: str) -> Model:
        """Validation rows decide the schedule and the calibration; then every row is learned."""
        parts = self.splitter.parts(None)
        inputs = self._inputs(parts)
        trained, held_out = self._train(inputs.matrix, parts, method, 0), parts.validation
        calibration = inputs.calibration(trained.weights, held_out, self.gold[held_out])
        weights = self._retrain(inputs.matrix, parts, trained, 0).weights
        return inputs.model(weights, self.acts, calibration)

    def _inputs(self, parts: Parts) -> Inputs:
        return Inputs.learn(self.corpus, parts.untested, self.settings.before, self.settings.after)

    def _train(self, matrix: sparse.csr_matrix, parts: Parts, method: str, trial: int) -> Trained:
        gold = np.eye(len(self.acts), dtype=np.float32)[self.gold[parts.validation]]

        def judge(outputs: np.ndarray) -> float:
            """Macro-F1 with near ties shared out, which a few flipped rows can't jolt."""
            counts = gold.T @ softmax(_SHARPNESS * outputs, axis=1)
            return float(metrics.per_class(counts)["f1"][gold.any(axis=0)].mean())

        seed = [self.settings.seed, trial]
        return train(matrix, self.tasks, *parts[:2], judge, method, self.training, seed)

    def _retrain(
        self, matrix: sparse.csr_matrix, parts: Parts, trained: Trained, trial: int
    ) -> Trained:
        seed = [self.settings.seed, trial]
        return retrain(matrix, self.tasks, parts.untested, trained, self.training, seed)
