"""The linear SVM that a multi-task model has to beat, on the same inputs."""

import warnings

import numpy as np
from scipy import sparse
from sklearn.exceptions import ConvergenceWarning
from sklearn.svm import LinearSVC

from activedac.models.learner import ABSENT
from activedac.models.multitask import Task, Trained
from activedac.studies import metrics
from activedac.studies.multitask.splits import Parts

_COSTS = (0.05, 0.1, 0.2, 0.4)


def best_svm(matrix: sparse.csr_matrix, task: Task, parts: Parts, refit: bool) -> Trained:
    """Class-weighted, with the cost that has the best validation macro-F1."""
    class_count, gold = len(task.classes), np.nan_to_num(task.targets).astype(np.intp)

    def fitted(rows: np.ndarray, cost: float) -> Trained:
        rows = task.known(rows)
        return Trained(_weights(matrix[rows], gold[rows], class_count, cost), [], [])

    def validation_score(cost: float) -> float:
        predicted = fitted(parts.training, cost).predict(matrix, parts.validation)
        counts = metrics.confusion(gold[parts.validation], predicted, class_count)
        return metrics.scores(counts)["macro_f1"]

    return fitted(parts.untested if refit else parts.training, max(_COSTS, key=validation_score))


def _weights(
    matrix: sparse.csr_matrix, classes: np.ndarray, class_count: int, cost: float
) -> np.ndarray:
    seen = np.unique(classes)
    weights = np.zeros((matrix.shape[1] + 1, class_count), dtype=np.float32)
    weights[-1, np.setdiff1d(np.arange(class_count), seen)] = ABSENT
    if len(seen) > 1:
        svm = LinearSVC(C=cost, class_weight="balanced", dual=True, tol=0.1, random_state=0)
        with warnings.catch_warnings():
            warnings.simplefilter("ignore", ConvergenceWarning)
            warnings.filterwarnings("ignore", "The number of unique classes")
            svm.fit(matrix, classes)
        # Of two classes, scikit-learn scores only the second.
        weights[:, seen[-len(svm.coef_) :]] = np.vstack([svm.coef_.T, svm.intercept_])
    return weights
