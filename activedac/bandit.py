"""Discounted Thompson sampling with Gaussian priors (He, Chen and Schuller, Algorithm 1)."""

from collections.abc import Sequence

lazy import numpy as np

PRIMARY_PRIOR = 0.3


class DiscountedThompson:
    """A bandit over arms 0, 1, ..., whose rewards may drift. It holds no random state.

    An arm's deviation is `reward_unit` over the root of its discounted plays, so it grows while
    the arm rests. A ceiling on it rises by `slope` a round, from `initial_deviation` to
    `max_deviation`. The defaults are the paper's, except `slope`, which the paper does not give.
    """

    def __init__(
        self,
        priors: Sequence[float],
        discount: float = 0.9,
        initial_deviation: float = 0.05,
        max_deviation: float = 0.5,
        slope: float = 0.005,
        reward_unit: float = 1.0,
    ) -> None:
        self.discount = discount
        self.initial_deviation = initial_deviation
        self.max_deviation = max_deviation
        self.slope = slope
        self.reward_unit = reward_unit
        self.rounds = 0
        self.means = np.array(priors, dtype=float)
        self.reward_sums = self.means.copy()
        self.plays = np.zeros(len(priors))
        self.deviations = np.full(len(priors), initial_deviation)

    def choose(self, rng: np.random.Generator) -> int:
        """The arm with the highest draw around its mean reward."""
        return int(np.argmax(rng.normal(self.means, self.deviations)))

    def update(self, arm: int, reward: float) -> None:
        """Learn what playing an arm gave."""
        self.rounds += 1
        self.reward_sums *= self.discount
        self.plays *= self.discount
        self.reward_sums[arm] += reward
        self.plays[arm] += 1
        # The discount cancels in the other arms' means, and an arm never played keeps its prior.
        self.means[arm] = self.reward_sums[arm] / self.plays[arm]
        ceiling = min(self.slope * self.rounds + self.initial_deviation, self.max_deviation)
        with np.errstate(divide="ignore"):
            self.deviations = np.minimum(self.reward_unit / np.sqrt(self.plays), ceiling)
