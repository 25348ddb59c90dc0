"""Scores from a confusion matrix, whose rows are gold classes and columns predicted ones."""

import numpy as np

METRICS = {"accuracy": "Accuracy", "macro_f1": "Macro-F1", "uar": "UAR"}


def confusion(gold: np.ndarray, predicted: np.ndarray, class_count: int) -> np.ndarray:
    cells = np.bincount(gold * class_count + predicted, minlength=class_count**2)
    return cells.reshape(class_count, class_count)


def per_class(counts: np.ndarray) -> dict[str, np.ndarray]:
    """Precision, recall and F1 (NaN where undefined), and the number of gold rows."""
    right, gold, predicted = np.diag(counts), counts.sum(axis=1), counts.sum(axis=0)
    with np.errstate(invalid="ignore"):
        f1 = 2 * right / (gold + predicted)
        return {"precision": right / predicted, "recall": right / gold, "f1": f1, "support": gold}


def weakest_first(counts: np.ndarray) -> np.ndarray:
    """The classes by rising F1, the commoner first among equals, and those with no rows last."""
    classes = per_class(counts)
    return np.lexsort([-classes["support"], classes["f1"], classes["support"] == 0])


def scores(counts: np.ndarray) -> dict[str, float]:
    """As in scikit-learn, macro-F1 covers classes that are gold or predicted; UAR, gold ones."""
    classes = per_class(counts)
    f1, recall = classes["f1"], classes["recall"]
    return {
        "accuracy": float(np.trace(counts) / counts.sum()),
        "macro_f1": float(f1[f1 >= 0].mean()),
        "uar": float(recall[recall >= 0].mean()),
    }


def to_cells(counts: np.ndarray) -> list[list[int]]:
    """A confusion matrix as JSON: the gold class, predicted class and count of each filled cell."""
    return np.column_stack([np.argwhere(counts), counts[counts > 0]]).tolist()


def from_cells(cells: list[list[int]], class_count: int) -> np.ndarray:
    """The confusion matrix that `to_cells` was given."""
    counts = np.zeros((class_count, class_count), dtype=int)
    gold, predicted, numbers = np.array(cells).T
    counts[gold, predicted] = numbers
    return counts
