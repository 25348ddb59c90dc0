"""Discounted Thompson sampling with Gaussian priors (He, Chen and Schuller, Algorithm 1)."""

from collections.abc import Sequence

import numpy as np

PRIMARY_PRIOR = 0.3


class DiscountedThompson:
    """A bandit over arms 0, 1, ..., whose rewards may drift. It holds no random state.

    The defaults are the paper's, but for `slope`, which the paper does not give.
    """

    def __init__(
        self,
        priors: Sequence[float],
        discount: float = 0.9,
        initial_deviation: float = 0.05,
        max_deviation: float = 0.5,
        slope: float = 0.005,
    ) -> None:
        self.discount = discount
        self.initial_deviation = initial_deviation
        self.max_deviation = max_deviation
        self.slope = slope
        self.rounds = 0
        self.means = np.array(priors, dtype=float)
        self.reward_sums = self.means.copy()
        self.plays = np.zeros(len(priors))
        self.deviations = np.full(len(priors), initial_deviation)

    def choose(self, rng: np.random.Generator) -> int:
        return int(np.argmax(rng.normal(self.means, self.deviations)))

    def update(self, arm: int, reward: float) -> None:
        self.rounds += 1
        self.reward_sums *= self.discount
        self.plays *= self.discount
        self.reward_sums[arm] += reward
        self.plays[arm] += 1
        # The discount cancels in the other arms' means, and an arm never played keeps its prior.
        self.means[arm] = self.reward_sums[arm] / self.plays[arm]
        ceiling = min(self.slope * self.rounds + self.initial_deviation, self.max_deviation)
        with np.errstate(divide="ignore"):
            self.deviations = np.minimum(1 / np.sqrt(self.plays), ceiling)
