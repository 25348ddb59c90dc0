"""Scores from counts of gold and predicted acts. Counts of different rows can be added up."""

import numpy as np

METRICS = {"accuracy": "Accuracy", "micro_f1": "Micro-F1", "macro_f1": "Macro-F1", "uar": "UAR"}


def reported(several: bool) -> dict[str, str]:
    """The metrics for a report, with their titles. The first is the one that it leads with."""
    if several:
        return {"micro_f1": METRICS["micro_f1"]} | METRICS | {"accuracy": "Exact sets"}
    return {name: title for name, title in METRICS.items() if name != "micro_f1"}


def confusion(gold: np.ndarray, predicted: np.ndarray, class_count: int) -> np.ndarray:
    """The counts that the other functions take.

    From each row's class, a confusion matrix of gold by predicted classes. From indicator
    matrices, a 2 by 2 one for each class, and a last one in which every row is gold and those
    whose whole set is right are predicted.
    """
    shape = (class_count, class_count) if gold.ndim == 1 else (class_count + 1, 2, 2)
    cells = counted_cells(gold, predicted, class_count)
    return np.bincount(cells.ravel(), minlength=np.prod(shape)).reshape(shape)


def counted_cells(gold: np.ndarray, predicted: np.ndarray, class_count: int) -> np.ndarray:
    """For each row, the flat positions in `confusion` that it adds 1 to."""
    if gold.ndim == 1:
        return (gold * class_count + predicted)[:, None]
    cells = np.column_stack([2 * gold + predicted, 2 + (gold == predicted).all(axis=1)])
    return cells + 4 * np.arange(class_count + 1)


def _totals(counts: np.ndarray) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Each class's right, gold and predicted rows."""
    if counts.ndim == 2:
        return np.diag(counts), counts.sum(axis=1), counts.sum(axis=0)
    return counts[:-1, 1, 1], counts[:-1, 1].sum(axis=1), counts[:-1, :, 1].sum(axis=1)


def row_count(counts: np.ndarray) -> int:
    """The number of rows that were counted."""
    return int((counts if counts.ndim == 2 else counts[-1]).sum())


def per_class(counts: np.ndarray) -> dict[str, np.ndarray]:
    """Precision, recall and F1 (NaN where undefined), and the number of gold rows."""
    right, gold, predicted = _totals(counts)
    with np.errstate(invalid="ignore"):
        f1 = 2 * right / (gold + predicted)
        return {"precision": right / predicted, "recall": right / gold, "f1": f1, "support": gold}


def weakest_first(counts: np.ndarray) -> np.ndarray:
    """The classes by rising F1, the commoner first among equals, and those with no rows last."""
    classes = per_class(counts)
    return np.lexsort([-classes["support"], classes["f1"], classes["support"] == 0])


def scores(counts: np.ndarray) -> dict[str, float]:
    """Each of `METRICS`, as scikit-learn gives it. A score with nothing to cover is 0.

    Macro-F1 covers the classes that are gold or predicted, and UAR the gold ones. With several
    acts, accuracy is the share of rows whose whole set is right. With one, it equals micro-F1.
    """
    right, gold, predicted = _totals(counts)
    exact, used = right.sum() if counts.ndim == 2 else counts[-1, 1, 1], gold + predicted
    f1, recall = 2 * right[used > 0] / used[used > 0], right[gold > 0] / gold[gold > 0]
    return {
        "accuracy": float(exact / max(row_count(counts), 1)),
        "micro_f1": float(2 * right.sum() / max(used.sum(), 1)),
        "macro_f1": float(f1.sum() / max(len(f1), 1)),
        "uar": float(recall.sum() / max(len(recall), 1)),
    }


def to_cells(counts: np.ndarray) -> list[list[int]]:
    """Counts as JSON: the position of each filled cell, followed by its count."""
    return np.column_stack([np.argwhere(counts), counts[counts > 0]]).tolist()


def from_cells(cells: list[list[int]], class_count: int) -> np.ndarray:
    """The counts that `to_cells` was given."""
    *position, numbers = np.array(cells).T
    shape = (class_count, class_count) if len(position) == 2 else (class_count + 1, 2, 2)
    counts = np.zeros(shape, dtype=int)
    counts[*position] = numbers
    return counts
