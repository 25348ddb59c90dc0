"""A narrow linear layer that every task shares, and a head for each task."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from scipy import sparse

from activedac.models.multitask.losses import concordance_loss, cross_entropy
from activedac.models.multitask.tasks import Task
from activedac.svm.kernels import add_rows, score_rows
from activedac.svm.lanes import padded_zeros
from activedac.svm.weights import raw

# Added to every class's share, so that the very rarest are not predicted far too often.
_RARE_SHARE = 0.15


class Head:
    """A task's weights, with the rows and targets that it learns from.

    `balance` is how much of the classes' priors goes into the loss instead of the weights.
    """

    def __init__(
        self, task: Task, rows: np.ndarray, width: int, balance: float, rng: np.random.Generator
    ) -> None:
        self.rows = task.known(rows)
        given, outputs = task.targets[self.rows], len(task.classes) or 1
        if task.classes:
            self.loss, self.targets = cross_entropy, given.astype(np.intp)
            shares = np.bincount(self.targets, minlength=outputs) / max(len(given), 1)
            self.offsets = (balance * np.log(shares + _RARE_SHARE / outputs)).astype(np.float32)
        else:
            given = (given - given.mean()) / (given.std() or 1) if len(given) else given
            self.loss, self.targets = concordance_loss, given.astype(np.float32)  # type: ignore[assignment]
            self.offsets = np.zeros(1, dtype=np.float32)
        left, _, right = np.linalg.svd(rng.normal(size=(width, outputs)), full_matrices=False)
        self.weights = (left @ right).astype(np.float32)
        self.size_limit = float(np.linalg.norm(self.weights))


class Gradients(NamedTuple):
    """`hidden` is the gradient for each row's representation, `head` for the head's weights."""

    loss: float
    hidden: np.ndarray
    head: np.ndarray


class Network:
    """`shared` maps a row of `matrix` to its representation. The first task is the act."""

    def __init__(
        self,
        matrix: sparse.csr_array,
        tasks: Sequence[Task],
        rows: np.ndarray,
        balance: float,
        rng: np.random.Generator,
    ) -> None:
        self._matrix = raw(matrix)
        # Barely wider than the acts need, so that the tasks have to share it.
        self.shared = padded_zeros(matrix.shape[1] + 1, len(tasks[0].classes))
        width = self.shared.shape[1]
        self.heads = [Head(task, rows, width, balance, rng) for task in tasks]

    def represent(self, rows: np.ndarray) -> np.ndarray:
        """The shared layer's output for `rows`."""
        return score_rows(self._matrix, rows, self.shared)

    def gradients(self, head: Head, batch: np.ndarray) -> Gradients:
        """For the head's examples at the positions `batch`."""
        hidden = self.represent(head.rows[batch])
        loss, slopes = head.loss(hidden @ head.weights + head.offsets, head.targets[batch])
        return Gradients(loss, slopes @ head.weights.T, hidden.T @ slopes)

    def step(self, head: Head, batch: np.ndarray, shared_rate: float, head_rate: float) -> None:
        """One step of gradient descent, for the shared layer and for this head."""
        gradients = self.gradients(head, batch)
        add_rows(self._matrix, head.rows[batch], self.shared, -shared_rate * gradients.hidden)
        head.weights -= head_rate / len(batch) * gradients.head
        # A head that grew would multiply the shared layer's steps, until they diverged.
        head.weights /= max(float(np.linalg.norm(head.weights)) / head.size_limit, 1)
