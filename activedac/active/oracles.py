"""Who answers in a simulation."""

import numpy as np

from activedac.active.history import Batch, History


class SimulatedOracle:
    """Holds the pool's gold acts, and gives up only those that are asked for."""

    def __init__(self, acts: np.ndarray) -> None:
        self._acts = acts

    def answer(self, batch: Batch, history: History) -> None:
        history.ask(batch)
        for row in batch.rows:
            history.answer(row, self._acts[row])
