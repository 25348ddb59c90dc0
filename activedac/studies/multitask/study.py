"""A study of task schedules over repeated splits, beside a linear SVM and text alone."""

from collections.abc import Hashable
from dataclasses import asdict
from datetime import date
from typing import Any

import numpy as np
from scipy import sparse
from scipy.special import softmax

from activedac.dialogue import Corpus
from activedac.errors import UserError
from activedac.features.analysis import analyse
from activedac.models.head import Head
from activedac.models.known_words import KnownWords
from activedac.models.model import Model
from activedac.models.multitask import (
    Inputs,
    Trained,
    Training,
    auxiliary_tasks,
    dimension_tasks,
    retrain,
    train,
)
from activedac.models.overlap import fingerprints
from activedac.models.record import TrainingRecord
from activedac.models.settings import ModelSettings
from activedac.runtime import one_thread
from activedac.studies import metrics
from activedac.studies.folder import short_hash
from activedac.studies.multitask.baseline import best_svm
from activedac.studies.multitask.results import SVM
from activedac.studies.multitask.settings import MultitaskSettings
from activedac.studies.multitask.splits import Parts, Splitter
from activedac.studies.pretrained import encode_texts, overlap_remarks, pretrained_versions
from activedac.studies.study import Trial, TrialResult
from activedac.version import __version__

_SHARPNESS = 3
_BYTES_PER_ROW, _BYTES_PER_ACT = 6000, 5_000_000


class MultitaskStudy:
    """A `Study` whose trials are splits. In each, every method starts from the same weights."""

    def __init__(
        self, corpus: Corpus, settings: MultitaskSettings, model: ModelSettings | None = None
    ) -> None:
        self.corpus, self.settings, self.model_settings = corpus, settings, model or ModelSettings()
        self.tasks = [*dimension_tasks(corpus), *auxiliary_tasks(corpus, settings.aux)]
        if len(self.tasks) == 1 and settings.methods != ["single"]:
            raise UserError(
                f"{corpus.name} has no auxiliary task. Name columns to learn beside the acts, "
                "with `aux`, or use `method=single`."
            )
        self.acts = self.tasks[0].classes
        self.gold = np.nan_to_num(self.tasks[0].targets).astype(np.intp)
        self.splitter = Splitter(corpus, settings)
        self.training = Training(epochs=settings.epochs)
        self.has_text_only = bool(corpus.dense_names) and settings.also_text_only
        self.trials: list[Trial] = [{"fold": number} for number in range(settings.trials)]
        self.own_parts: list[Any] = []
        self.work = len(corpus) * len(settings.methods)
        self.worker_bytes = _BYTES_PER_ROW * len(corpus) + _BYTES_PER_ACT * len(self.acts)
        self.manifest = self._manifest()

    def _manifest(self) -> dict[str, Any]:
        corpus, split = self.corpus, self.splitter.split
        columns = [self.splitter.groups, *(task.targets for task in self.tasks)]
        sizes = np.bincount(self.gold[self.splitter.labelled], minlength=len(self.acts))
        settings = asdict(self.settings) | asdict(self.model_settings) | asdict(self.training)
        del settings["method"], settings["aux"]
        return {
            "settings": {
                "methods": self.settings.methods,
                "auxiliary": [str(task) for task in self.tasks[1:]],
                **settings,
                "split": split.unit,
                "validation_share": split.validation_share,
                "test_share": split.test_share,
                "data_hash": short_hash([corpus.digest(), *(c.tolist() for c in columns)]),
                "pretrained": pretrained_versions([self.model_settings]),
                "activedac": __version__,
            },
            "extensible": [],
            "data": {
                "name": corpus.name,
                "as_paper": corpus.published_split is not None,
                "labels": int(self.splitter.labelled.sum()),
                "acts": self.acts,
                "act_counts": dict(zip(self.acts, sizes.tolist(), strict=True)),
                "tasks": [task.name for task in self.tasks],
                "has_text_only": self.has_text_only,
                "remarks": overlap_remarks([self.model_settings], corpus.utterances),
            },
        }

    def prepare(self) -> None:
        """Encode the texts."""
        encode_texts([self.model_settings], self.corpus.utterances.text)

    def features_key(self, trial: Trial) -> Hashable:
        """Each split learns its own features."""
        return trial["fold"]

    @one_thread()
    def run_trial(self, trial: Trial) -> TrialResult:
        """Train and test every method on one split."""
        parts = self.splitter.parts(trial["fold"])
        inputs = self._inputs(parts)
        matrices = {"all": inputs.matrix}
        if self.has_text_only:
            matrices["text"] = inputs.text_only()
        models = [
            {"method": method, "inputs": name, **self._test(matrix, parts, method, trial["fold"])}
            for name, matrix in matrices.items()
            for method in (*self.settings.methods, SVM)
        ]
        return {"trial": trial, "models": models}

    def _test(
        self, matrix: sparse.csr_array, parts: Parts, method: str, trial: int
    ) -> dict[str, Any]:
        if method == SVM:
            rng = np.random.default_rng([self.settings.seed, trial])
            trained = best_svm(matrix, self.tasks[0], parts, self.settings.refit, rng)
        else:
            trained = self._train(matrix, parts, method, trial)
            if self.settings.refit:
                trained = self._retrain(matrix, parts, trained, trial)
        predicted = trained.predict(matrix, parts.test)
        counts = metrics.confusion(self.gold[parts.test], predicted, len(self.acts))
        return {
            "confusion": metrics.to_cells(counts),
            "choices": [self.tasks[task].name for task in trained.choices],
            "validation_scores": trained.validation_scores,
        }

    @one_thread()
    def final_model(self, method: str) -> Model:
        """Validation rows decide the schedule and the calibration; then every row is learned."""
        parts = self.splitter.parts(None)
        inputs = self._inputs(parts)
        trained, held_out = self._train(inputs.matrix, parts, method, 0), parts.validation
        calibration = inputs.calibration(trained.weights, held_out, self.gold[held_out])
        weights = self._retrain(inputs.matrix, parts, trained, 0).weights
        utterances, labelled = self.corpus.utterances, self.splitter.labelled
        accuracy = float(np.mean(trained.predict(inputs.matrix, held_out) == self.gold[held_out]))
        sizes = len(utterances), int(labelled.sum())
        record = TrainingRecord(
            date.today().isoformat(), __version__, *sizes, accuracy, len(held_out)
        )
        acts, dimension = np.array(self.acts, dtype=object), self.corpus.dimensions[0]
        return Model(
            inputs.features,
            (Head(dimension, acts, inputs.model_weights(weights), calibration, record=record),),
            self.model_settings,
            self.corpus.recipe,
            had_speakers=any(utterances.speaker),
            known_words=KnownWords.learn(analyse(utterances)),
            fingerprints=fingerprints(utterances, np.flatnonzero(labelled)),
        )

    def _inputs(self, parts: Parts) -> Inputs:
        return Inputs.learn(self.corpus.utterances, parts.untested, self.model_settings)

    def _train(self, matrix: sparse.csr_array, parts: Parts, method: str, trial: int) -> Trained:
        gold = np.eye(len(self.acts), dtype=np.float32)[self.gold[parts.validation]]

        def judge(outputs: np.ndarray) -> float:
            """Macro-F1 of soft predictions, which varies less between epochs than the usual one."""
            counts = gold.T @ softmax(_SHARPNESS * outputs, axis=1)
            return float(metrics.per_class(counts)["f1"][gold.any(axis=0)].mean())

        seed = [self.settings.seed, trial]
        return train(matrix, self.tasks, *parts[:2], judge, method, self.training, seed)

    def _retrain(
        self, matrix: sparse.csr_array, parts: Parts, trained: Trained, trial: int
    ) -> Trained:
        seed = [self.settings.seed, trial]
        return retrain(matrix, self.tasks, parts.untested, trained, self.training, seed)
