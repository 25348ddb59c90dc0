"""All that a strategy may know when it chooses a batch."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from activedac.active.history import History
from activedac.active.strategies.shortlist import Measure, Shortlist, lowest
from activedac.models.learner import Learner, chunks


@dataclass
class Query:
    """A strategy takes this and returns `size` distinct rows of `candidates`.

    `rng` is the only source of chance that keeps a run reproducible. `warm_start` lasts between
    rounds, but may be emptied at any time.
    """

    size: int
    learner: Learner
    history: History
    rng: np.random.Generator
    warm_start: dict[str, Any] = field(default_factory=dict)

    @property
    def features(self) -> sparse.csr_matrix:
        """The whole pool's feature matrix."""
        return self.learner.matrix

    @cached_property
    def candidates(self) -> np.ndarray:
        """The rows never asked."""
        return np.flatnonzero(~self.history.is_asked)

    def scores(self, rows: np.ndarray) -> np.ndarray:
        """Decision values, `rows` by acts."""
        return self.learner.scores(rows)

    def probabilities(self, rows: np.ndarray) -> np.ndarray:
        return self.learner.to_probabilities(self.scores(rows))

    def sample(self, count: int) -> np.ndarray:
        """Up to `count` candidates, drawn uniformly."""
        is_asked = self.history.is_asked
        enough = min(count + self.history.asked_count, len(is_asked))
        drawn = self.rng.choice(len(is_asked), enough, replace=False)
        return drawn[~is_asked[drawn]][:count]

    def lowest(self, measure: Measure, count: int | None = None) -> np.ndarray:
        """The `count` (default: `size`) candidates for which `measure(scores)` is lowest.

        With the warm solver, rows that were far from the lowest are rescored only now and then.
        """
        count = count or self.size

        def measure_rows(rows: np.ndarray) -> np.ndarray:
            values = np.concatenate([measure(self.scores(chunk)) for chunk in chunks(rows)])
            return np.nan_to_num(values, copy=False, nan=np.inf)

        if self.learner.is_warm:
            shortlist = self.warm_start.setdefault(f"shortlist {measure.__qualname__}", Shortlist())
            labels = int(self.learner.counts.sum())
            rows = shortlist.candidates(
                self.history.is_asked, labels, self.size, count, measure_rows
            )
        else:
            rows = self.candidates
        return lowest(rows, measure_rows(rows), count)


Strategy = Callable[[Query], np.ndarray]
