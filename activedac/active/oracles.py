"""Who answers in a simulation: the gold acts, a noisy copy of them, or the user's own function."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np
import pandas as pd

from activedac.active.history import Batch, History
from activedac.active.naming import strategy_name
from activedac.active.plugins import load_plugin
from activedac.dialogue import NO_ACT, Utterances
from activedac.errors import UserError
from activedac.scheme import join_acts, split_acts

# Takes the utterances asked, their gold acts and a generator. Gives an answer or None for each.
Oracle = Callable[[Utterances, np.ndarray, np.random.Generator], Sequence[Any]]

# Keeps these draws apart from the loop's, which start from the same seed.
_STREAM = (1,)


def check_noise(noise: float) -> None:
    """Refuse a share of wrong answers that is not from 0 to 1."""
    if not 0 <= noise <= 1:
        raise UserError(f"`noise` is a share from 0 to 1, such as 0.1, not {noise}.")


class SimulatedOracle:
    """Holds the pool's gold answers in one dimension, and gives them only for rows asked.

    Parameters
    ----------
    gold : array of str
        The answer for each row of the pool, or `NO_ACT` where the dimension doesn't apply.
    noise : float
        The chance that a row is given another of the pool's answers, drawn uniformly. Which rows
        are wrong is settled at the start, so every strategy meets the same mistakes.
    seed : int or sequence of int
        Decides the mistakes, and the generator that `oracle` is given.
    oracle : callable or "module:name", optional
        ``oracle(utterances, gold, rng)`` answers in place of the gold acts. It returns an act for
        each row asked, or None to skip it. With `noise`, the `gold` that it gets is the noisy copy.
    utterances : Utterances, optional
        The pool's, which `oracle` needs.
    several : bool
        Whether an answer is a set of acts. `oracle` may then give it as a list or set.
    """

    def __init__(
        self,
        gold: np.ndarray,
        noise: float = 0.0,
        seed: int | Sequence[int] = 0,
        oracle: Oracle | str | None = None,
        utterances: Utterances | None = None,
        several: bool = False,
    ) -> None:
        check_noise(noise)
        self._rng = np.random.default_rng(np.random.SeedSequence(seed, spawn_key=_STREAM))
        self._gold = _with_mistakes(gold, noise, self._rng) if noise else gold
        self._oracle, self._utterances = load_plugin(oracle), utterances
        self._several = several
        if oracle is not None and not callable(self._oracle):
            raise UserError("`oracle` must be a function that takes utterances, gold and rng.")

    def acts(self, rows: np.ndarray) -> np.ndarray:
        """For each of `rows`: an answer, None for a skip, or `NO_ACT` if nothing is asked."""
        answers = self._gold[rows]
        if self._oracle is None or not (applies := answers != NO_ACT).any():
            return answers
        assert self._utterances is not None
        returned = self._oracle(self._utterances.take(rows[applies]), answers[applies], self._rng)
        given = [self._spelled(answer) for answer in returned] if np.iterable(returned) else []
        if len(given) != applies.sum() or not all(isinstance(a, str | None) for a in given):
            raise UserError(
                f"The oracle {strategy_name(self._oracle)!r} must return {applies.sum()} answers, "
                "one for each utterance: the name of an act, or None to skip it."
            )
        answers = answers.astype(object)
        answers[applies] = [answer or None for answer in given]
        return answers

    def _spelled(self, answer: Any) -> Any:
        if not self._several or answer is None:
            return answer
        if isinstance(answer, str):
            return answer and join_acts(split_acts(answer))
        return join_acts(map(str, answer)) if np.iterable(answer) else answer

    def answer(self, batch: Batch, history: History) -> None:
        """Record the batch and its answers in `history`."""
        history.ask(batch)
        for row, act in zip(batch.rows, self.acts(np.array(batch.rows, np.intp)), strict=True):
            history.answer(row, act)


def _with_mistakes(gold: np.ndarray, noise: float, rng: np.random.Generator) -> np.ndarray:
    applies, noisy = gold != NO_ACT, gold.copy()
    classes, names = pd.factorize(gold[applies], sort=True)
    if len(names) > 1:
        shifts = rng.integers(1, len(names), len(classes)) * (rng.random(len(classes)) < noise)
        noisy[applies] = names[(classes + shifts) % len(names)]
    return noisy
