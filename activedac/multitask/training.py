"""Training one task an epoch, and keeping the model that validates best."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from activedac.multitask.network import Network
from activedac.multitask.schedules import schedule_of
from activedac.multitask.tasks import Task
from activedac.svm import linear_scores, padded


@dataclass(frozen=True)
class Training:
    """The defaults were chosen on validation rows. `decay` and `memory` apply once an epoch."""

    epochs: int = 100
    batch_size: int = 64
    rate: float = 0.15
    auxiliary_rate: float = 0.05
    head_rate: float = 0.3
    decay: float = 0.03
    memory: float = 0.6
    balance: float = 0.85


@dataclass(frozen=True, eq=False)
class Trained:
    """`weights` is the best epoch's shared layer times its act head: features by acts."""

    weights: np.ndarray
    choices: list[int]
    validation_scores: list[float]

    def predict(self, matrix: sparse.csr_matrix, rows: np.ndarray) -> np.ndarray:
        scores = linear_scores(matrix, rows, padded(self.weights), self.weights.shape[1])
        return scores.argmax(axis=1)


def train(
    matrix: sparse.csr_matrix,
    tasks: Sequence[Task],
    rows: np.ndarray,
    validation_rows: np.ndarray,
    judge: Callable[[np.ndarray], float],
    method: str,
    settings: Training,
    seed: Sequence[int],
) -> Trained:
    """Learn from the targets of `rows`. `judge` scores the acts' outputs for the other rows."""
    learning, choosing = np.random.default_rng(seed).spawn(2)
    network = Network(matrix, tasks, rows, settings.balance, learning)
    schedule, act_head = schedule_of(method, len(tasks)), network.heads[0]
    # Validation sees a running mean of the shared layer, which smooths out the steps' noise.
    smoothed = padded(network.shared)
    best = smoothed.copy()
    choices: list[int] = []
    scores: list[float] = []
    for _ in range(settings.epochs):
        task = schedule.choose(choosing)
        _train_epoch(network, task, settings, learning)
        smoothed *= settings.memory
        smoothed += (1 - settings.memory) * network.shared
        hidden = linear_scores(matrix, validation_rows, smoothed, smoothed.shape[1])
        score, best_so_far = judge(hidden @ act_head.weights), max([0, *scores])
        schedule.update(task, score - best_so_far)
        if score >= best_so_far:
            best = smoothed.copy()
        choices.append(task)
        scores.append(score)
    return Trained(best @ act_head.weights, choices, scores)


def _train_epoch(network: Network, task: int, settings: Training, rng: np.random.Generator) -> None:
    # Any fixed rotation serves as the act head; the others learn where the acts' evidence lies.
    rate, head_rate = (settings.auxiliary_rate, settings.head_rate) if task else (settings.rate, 0)
    head = network.heads[task]
    if count := len(head.rows):
        network.shared *= 1 - settings.decay * rate / settings.rate
        for batch in np.array_split(rng.permutation(count), -(-count // settings.batch_size)):
            network.step(head, batch, rate, head_rate)
