"""Which task each epoch trains. Task 0 is the act."""

from typing import Protocol

import numpy as np

from activedac.bandit import PRIMARY_PRIOR, DiscountedThompson

# The paper's deviations suit rewards near 1, and an epoch gains or loses about this much.
_REWARD_UNIT = 0.005
# The ceiling on a deviation goes from a tenth of the paper's start to a tenth of its bound.
_FIRST_CEILING, _LAST_CEILING, _SLOPE = 0.005, 0.05, 0.0005


class Schedule(Protocol):
    """Chooses each epoch's task, and is told its reward."""

    def choose(self, rng: np.random.Generator) -> int: ...

    def update(self, arm: int, reward: float) -> None: ...


class Uniform:
    """Any task, with equal chances."""

    def __init__(self, task_count: int) -> None:
        self.task_count = task_count

    def choose(self, rng: np.random.Generator) -> int:
        return int(rng.integers(self.task_count))

    def update(self, arm: int, reward: float) -> None:
        """Rewards change nothing."""


def schedule_of(method: str, task_count: int) -> Schedule:
    """The schedule named single, uniform or bandit."""
    if method == "bandit":
        priors = [PRIMARY_PRIOR] + [0.0] * (task_count - 1)
        return DiscountedThompson(
            priors,
            initial_deviation=_FIRST_CEILING,
            max_deviation=_LAST_CEILING,
            slope=_SLOPE,
            reward_unit=_REWARD_UNIT,
        )
    return Uniform({"single": 1, "uniform": task_count}[method])
