"""Training one task an epoch, and keeping the model that validates best."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace

import numpy as np
from scipy import sparse

from activedac.models.multitask.network import Network
from activedac.models.multitask.schedules import schedule_of
from activedac.models.multitask.tasks import Task
from activedac.svm import linear_scores, padded


@dataclass(frozen=True)
class Training:
    """The defaults were chosen on validation rows. `decay` and `memory` apply once an epoch."""

    epochs: int
    batch_size: int = 64
    rate: float = 0.15
    auxiliary_rate: float = 0.05
    head_rate: float = 1.0
    decay: float = 0.03
    memory: float = 0.6
    balance: float = 0.85


@dataclass(frozen=True, eq=False)
class Trained:
    """`weights` is the best epoch's shared layer times its act head: features by acts."""

    weights: np.ndarray
    choices: list[int]
    validation_scores: list[float]

    def predict(self, matrix: sparse.csr_array, rows: np.ndarray) -> np.ndarray:
        """Each row's likeliest act, by its position."""
        scores = linear_scores(matrix, rows, padded(self.weights), self.weights.shape[1])
        return scores.argmax(axis=1)


def train(
    matrix: sparse.csr_array,
    tasks: Sequence[Task],
    rows: np.ndarray,
    validation_rows: np.ndarray,
    judge: Callable[[np.ndarray], float],
    method: str,
    settings: Training,
    seed: Sequence[int],
) -> Trained:
    """Learn from the targets of `rows`. `judge` scores the acts' outputs for the other rows."""
    trainer = _Trainer(matrix, tasks, rows, settings, seed)
    schedule, choosing = schedule_of(method, len(tasks)), np.random.default_rng([*seed, 2])
    best = trainer.act_weights()
    choices: list[int] = []
    scores: list[float] = []
    for _ in range(settings.epochs):
        task = schedule.choose(choosing)
        trainer.epoch(task)
        score, best_so_far = judge(trainer.act_outputs(validation_rows)), max([0, *scores])
        schedule.update(task, score - best_so_far)
        if score > best_so_far:
            best = trainer.act_weights()
        choices.append(task)
        scores.append(score)
    return Trained(best, choices, scores)


def retrain(
    matrix: sparse.csr_array,
    tasks: Sequence[Task],
    rows: np.ndarray,
    trained: Trained,
    settings: Training,
    seed: Sequence[int],
) -> Trained:
    """Repeat the tasks up to the best epoch on `rows`, which may include the validation rows."""
    trainer = _Trainer(matrix, tasks, rows, settings, seed)
    for task in trained.choices[: np.argmax(trained.validation_scores) + 1]:
        trainer.epoch(task)
    return replace(trained, weights=trainer.act_weights())


class _Trainer:
    """Predicts with a running mean of the shared layer, which smooths out the steps' noise."""

    def __init__(
        self,
        matrix: sparse.csr_array,
        tasks: Sequence[Task],
        rows: np.ndarray,
        settings: Training,
        seed: Sequence[int],
    ) -> None:
        self.matrix, self.settings, self.rng = matrix, settings, np.random.default_rng([*seed, 1])
        self.network = Network(matrix, tasks, rows, settings.balance, self.rng)
        self.smoothed = padded(self.network.shared)

    def epoch(self, task: int) -> None:
        settings, network, head = self.settings, self.network, self.network.heads[task]
        # Any fixed rotation serves as the act head; only the other heads are trained.
        rates = (settings.auxiliary_rate, settings.head_rate) if task else (settings.rate, 0)
        if count := len(head.rows):
            network.shared *= 1 - settings.decay * rates[0] / settings.rate
            batch_count = -(-count // settings.batch_size)
            for batch in np.array_split(self.rng.permutation(count), batch_count):
                network.step(head, batch, *rates)
        self.smoothed *= settings.memory
        self.smoothed += (1 - settings.memory) * network.shared

    def act_outputs(self, rows: np.ndarray) -> np.ndarray:
        hidden = linear_scores(self.matrix, rows, self.smoothed, self.smoothed.shape[1])
        return hidden @ self.network.heads[0].weights

    def act_weights(self) -> np.ndarray:
        return self.smoothed @ self.network.heads[0].weights
