"""Which task each epoch trains. Task 0 is the act."""

from typing import Protocol

import numpy as np

from activedac.bandit import PRIMARY_PRIOR, DiscountedThompson

# The paper's 0.05 is ten times what an epoch gains or loses here, and would drown the rewards.
_DEVIATION = 0.005
_SLOPE = 0.00005


class Schedule(Protocol):
    def choose(self, rng: np.random.Generator) -> int: ...

    def update(self, arm: int, reward: float) -> None: ...


class Uniform:
    def __init__(self, task_count: int) -> None:
        self.task_count = task_count

    def choose(self, rng: np.random.Generator) -> int:
        return int(rng.integers(self.task_count))

    def update(self, arm: int, reward: float) -> None:
        """Rewards change nothing."""


def schedule_of(method: str, task_count: int) -> Schedule:
    if method == "bandit":
        priors = [PRIMARY_PRIOR] + [0.0] * (task_count - 1)
        return DiscountedThompson(priors, initial_deviation=_DEVIATION, slope=_SLOPE)
    return Uniform({"single": 1, "uniform": task_count}[method])
