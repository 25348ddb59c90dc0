"""Who answers in a simulation: the gold acts, a noisy copy of them, or the user's own function."""

from collections.abc import Callable, Sequence

import numpy as np
import pandas as pd

from activedac.active.history import Batch, History
from activedac.active.naming import strategy_name
from activedac.active.plugins import load_plugin
from activedac.dialogue import NO_ACT, Utterances
from activedac.errors import UserError

# Takes the utterances asked, their gold acts and a generator. Gives an act or None for each.
Oracle = Callable[[Utterances, np.ndarray, np.random.Generator], Sequence[str | None]]

# Keeps these draws apart from the loop's, which start from the same seed.
_STREAM = (1,)


def check_noise(noise: float) -> None:
    """Refuse a share of wrong answers that is not from 0 to 1."""
    if not 0 <= noise <= 1:
        raise UserError(f"`noise` is a share from 0 to 1, such as 0.1, not {noise}.")


class SimulatedOracle:
    """Holds the pool's gold acts, and answers only for the rows that are asked.

    Parameters
    ----------
    gold : array of str
        The act of each row of the pool.
    noise : float
        The chance that a row is given another act, drawn uniformly. Which rows are wrong is
        settled at the start, so every strategy meets the same mistakes.
    seed : int or sequence of int
        Decides the mistakes, and the generator that `oracle` is given.
    oracle : callable or "module:name", optional
        ``oracle(utterances, gold, rng)`` answers in place of the gold acts. It returns an act for
        each row asked, or None to skip it. With `noise`, the `gold` that it gets is the noisy copy.
    utterances : Utterances, optional
        The pool's, which `oracle` needs.
    """

    def __init__(
        self,
        gold: np.ndarray,
        noise: float = 0.0,
        seed: int | Sequence[int] = 0,
        oracle: Oracle | str | None = None,
        utterances: Utterances | None = None,
    ) -> None:
        check_noise(noise)
        self._rng = np.random.default_rng(np.random.SeedSequence(seed, spawn_key=_STREAM))
        self._gold = _with_mistakes(gold, noise, self._rng) if noise else gold
        self._oracle, self._utterances = load_plugin(oracle), utterances
        if oracle is not None and not callable(self._oracle):
            raise UserError("`oracle` must be a function that takes utterances, gold and rng.")

    def acts(self, rows: np.ndarray) -> np.ndarray:
        """The answer for each of `rows`: an act, or None for a skip."""
        if self._oracle is None:
            return self._gold[rows]
        assert self._utterances is not None
        returned = self._oracle(self._utterances.take(rows), self._gold[rows], self._rng)
        answers = np.array(list(returned) if np.iterable(returned) else [], dtype=object)
        if answers.shape != (len(rows),) or not all(isinstance(a, str | None) for a in answers):
            raise UserError(
                f"The oracle {strategy_name(self._oracle)!r} must return {len(rows)} answers, one "
                "for each utterance: the name of an act, or None to skip it."
            )
        answers[answers == NO_ACT] = None
        return answers

    def answer(self, batch: Batch, history: History) -> None:
        """Record the batch and its answers in `history`."""
        history.ask(batch)
        for row, act in zip(batch.rows, self.acts(np.array(batch.rows, np.intp)), strict=True):
            history.answer(row, act)


def _with_mistakes(gold: np.ndarray, noise: float, rng: np.random.Generator) -> np.ndarray:
    classes, names = pd.factorize(gold, sort=True)
    if len(names) < 2:
        return gold
    shifts = rng.integers(1, len(names), len(gold)) * (rng.random(len(gold)) < noise)
    return names[(classes + shifts) % len(names)]
