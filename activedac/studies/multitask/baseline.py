"""The linear SVM that a multi-task model has to beat, on the same inputs."""

from collections.abc import Iterator, Sequence

import numpy as np
from scipy import sparse
from sklearn.utils.class_weight import compute_sample_weight

from activedac.models.fitting import fit
from activedac.models.labels import Labels
from activedac.models.learner import ABSENT
from activedac.models.multitask import Task, Trained
from activedac.models.pool import Pool
from activedac.models.settings import ModelSettings
from activedac.studies import metrics
from activedac.studies.multitask.splits import Parts

_COSTS = (0.05, 0.1, 0.2, 0.4)


def best_svm(
    matrix: sparse.csr_array, task: Task, parts: Parts, refit: bool, rng: np.random.Generator
) -> Trained:
    """An SVM in which all acts weigh the same, with the C that has the best validation macro-F1."""
    class_count, gold = len(task.classes), np.nan_to_num(task.targets).astype(np.intp)
    seed = int(rng.integers(2**31))

    def fits(rows: np.ndarray, costs: Sequence[float]) -> Iterator[tuple[float, Trained]]:
        rows, fitted = task.known(rows), None
        balanced = compute_sample_weight("balanced", gold[rows])
        labels = Labels(rows, gold[rows], task.classes, weights=balanced)
        for cost in costs:
            fitted = fit(Pool(matrix), labels, ModelSettings(cost=cost), seed, start=fitted)
            weights = fitted.learner.weights[:, :class_count].copy()
            weights[-1, fitted.learner.counts == 0] = ABSENT
            yield cost, Trained(weights, [], [])

    def validation_score(found: tuple[float, Trained]) -> float:
        predicted = found[1].predict(matrix, parts.validation)
        counts = metrics.confusion(gold[parts.validation], predicted, class_count)
        return metrics.scores(counts)["macro_f1"]

    cost, trained = max(fits(parts.training, _COSTS), key=validation_score)
    return next(fits(parts.untested, [cost]))[1] if refit else trained
