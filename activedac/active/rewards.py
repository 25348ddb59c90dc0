"""The bandit over strategies, replayed from a history."""

import copy
from collections import deque
from collections.abc import Sequence

from activedac.active.history import Batch, History
from activedac.active.settings import MISTAKES
from activedac.bandit import DiscountedThompson

_RANKED_ROUNDS = 10


class _Tally:
    """The bandit after some batches, with what the next reward is measured against."""

    def __init__(self, arms: Sequence[str], prior: float, reward: str) -> None:
        self.arms, self.reward = list(arms), reward
        self.bandit = DiscountedThompson([prior] + [0.0] * (len(arms) - 1))
        self.recent_shares: deque[float] = deque(maxlen=_RANKED_ROUNDS)
        self.best_score = 0.0
        self.batches = 0

    def add(self, batch: Batch, history: History, score_after: float | None) -> None:
        self.batches += 1
        if batch.strategy in self.arms and batch.guesses:
            if self.reward == MISTAKES:
                reward = self._mistake_rank(batch, history)
            else:
                reward = self._validation_gain(batch.validation_score, score_after)
            if reward is not None:
                self.bandit.update(self.arms.index(batch.strategy), reward)

    def _mistake_rank(self, batch: Batch, history: History) -> float | None:
        """The share that the model had wrong, ranked among recent rounds from -0.5 to 0.5.

        Centred, so that an arm never played, whose mean is zero, counts as an average one.
        """
        wrong = [
            act != guess
            for row, guesses in zip(batch.rows, batch.guesses, strict=True)
            for dimension, guess in enumerate(guesses.split("\t"))
            if (act := history.act_of(row, dimension)) is not None
        ]
        if not wrong:
            return None
        share = sum(wrong) / len(wrong)
        beaten = [(share > other) + (share == other) / 2 for other in self.recent_shares]
        self.recent_shares.append(share)
        return sum(beaten) / len(beaten) - 0.5 if beaten else 0.0

    def _validation_gain(self, before: float | None, after: float | None) -> float | None:
        if before is None or after is None:
            return None
        self.best_score = max(self.best_score, before)
        return after - self.best_score


class BanditReplay:
    """Gives the bandit that follows from a history. What it remembers only saves time."""

    def __init__(self, arms: Sequence[str], prior: float, reward: str) -> None:
        self._settings = (arms, prior, reward)
        self._settled = _Tally(*self._settings)
        self._source: tuple[History, int] | None = None

    def bandit(self, history: History, validation_score: float | None) -> DiscountedThompson:
        if self._source != (history, history.revisions):
            self._settled, self._source = _Tally(*self._settings), (history, history.revisions)
        batches = history.batches
        for index in range(self._settled.batches, len(batches) - 1):
            self._settled.add(batches[index], history, batches[index + 1].validation_score)
        # The newest batch may still get answers, so it is counted in a copy.
        current = copy.deepcopy(self._settled)
        if batches:
            current.add(batches[-1], history, validation_score)
        return current.bandit
