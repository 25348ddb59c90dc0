"""The linear SVM that a multi-task model has to beat, on the same inputs."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy import sparse

from activedac.models.learner import ABSENT
from activedac.models.multitask import Task, Trained
from activedac.studies import metrics
from activedac.studies.multitask.splits import Parts
from activedac.svm import WarmSVM

_COSTS = (0.05, 0.1, 0.2, 0.4)
_TOLERANCE = 0.02


def best_svm(
    matrix: sparse.csr_array, task: Task, parts: Parts, refit: bool, rng: np.random.Generator
) -> Trained:
    """An SVM in which all acts weigh the same, with the C that has the best validation macro-F1."""
    class_count, gold = len(task.classes), np.nan_to_num(task.targets).astype(np.intp)

    def fits(rows: np.ndarray, costs: Sequence[float]) -> Iterator[tuple[float, Trained]]:
        """Each fit starts from the one before."""
        svm, rows = WarmSVM(matrix), task.known(rows)
        counts = np.bincount(gold[rows], minlength=class_count)
        balanced = len(rows) / np.count_nonzero(counts) / counts[gold[rows]]
        for cost in costs:
            svm.fit(rows, gold[rows], class_count, cost, rng, _TOLERANCE, balanced)
            weights = svm.weights[:, :class_count].copy()
            weights[-1, counts == 0] = ABSENT
            yield cost, Trained(weights, [], [])

    def validation_score(fit: tuple[float, Trained]) -> float:
        predicted = fit[1].predict(matrix, parts.validation)
        counts = metrics.confusion(gold[parts.validation], predicted, class_count)
        return metrics.scores(counts)["macro_f1"]

    cost, trained = max(fits(parts.training, _COSTS), key=validation_score)
    return next(fits(parts.untested, [cost]))[1] if refit else trained
