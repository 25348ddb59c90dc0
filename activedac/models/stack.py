"""Weighing several linear models and sources of guesses by how often people agreed with them.

This is stacking (Wolpert 1992): a small logistic regression on held-out scores. Its prior takes a
guess at its word, so it works before the first label.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
lazy from scipy.optimize import minimize

from activedac.models.calibration import LOGITS_PER_SCORE
from activedac.models.choice import Choice

# The prior's means, in log-odds. A linear model counts for less beside a guess than alone. Before
# any label it counts so little that it can doubt a guess, but not overrule it.
_MODEL_ALONE, _MODEL_BESIDE_GUESS, _MODEL_BEFORE_LABELS = 3.0, 1.5, 0.5
_GUESS = {False: 4.0, True: 6.0}  # by whether a row can have several acts
_BIAS = -3.5
# Its standard deviations: for those weights, for each act's own bias,
_SPREAD, _ACT_SPREAD = 1.5, 0.15
# and for each cell of a source's table of confusions, as a share of that source's weight.
_CELL_SPREAD = 0.2


@dataclass(frozen=True, eq=False)
class Stack:
    """Final scores, as a weighted sum of the linear models' scores and the guesses.

    Attributes
    ----------
    weights : ndarray
        One for each linear model.
    tables : ndarray
        Sources by acts by acts: what a guess of one act adds to the score of each act.
    bias : ndarray
        One for each act.
    """

    weights: np.ndarray
    tables: np.ndarray
    bias: np.ndarray

    @classmethod
    def learn(
        cls, models: np.ndarray, guesses: np.ndarray, targets: np.ndarray, choice: type[Choice]
    ) -> Stack:
        """Fit to labelled rows that none of the models learned from. There may be none.

        Parameters
        ----------
        models, guesses : ndarray
            Linear models, or sources, by rows by acts: their scores, and their probabilities.
        targets : ndarray of bool
            Rows by acts.
        choice : OneAct or SeveralActs
        """
        acts = targets.shape[1]
        # An SVM gives about -1 to an act that nothing speaks for.
        inputs = np.concatenate([models + 1, guesses, np.ones((1, *targets.shape), np.float32)])
        beside_guess = _MODEL_BESIDE_GUESS if len(targets) else _MODEL_BEFORE_LABELS
        usual = beside_guess if len(guesses) else _MODEL_ALONE
        prior = np.r_[[usual] * len(models), [_GUESS[choice.several]] * len(guesses), _BIAS]
        weights = _regress(inputs, prior, np.zeros((len(targets), 0)), targets, choice)[0]
        trust = weights[len(models) : -1]
        # Then each act's bias, and a row of the table for each act that was guessed for these rows.
        sources, guessed = np.nonzero(guesses.any(axis=1))
        spreads = np.r_[_CELL_SPREAD * trust[sources], _ACT_SPREAD]
        columns = np.vstack([guesses[sources, :, guessed], np.ones(len(targets))]).T * spreads
        weights, cells = _regress(inputs, prior, columns, targets, choice)
        cells *= spreads[:, None]
        tables = weights[len(models) : -1, None, None] * np.eye(acts, dtype=np.float32)
        tables[sources, guessed] += cells[:-1]
        parts = (
            weights[: len(models)],
            tables,
            weights[-1] + weights[: len(models)].sum() + cells[-1],
        )
        return cls(*((part / LOGITS_PER_SCORE).astype(np.float32) for part in parts))

    def scores(
        self, models: Sequence[np.ndarray], guesses: Sequence[np.ndarray] = ()
    ) -> np.ndarray:
        """Rows by acts, from such a table for each linear model and each source."""
        total = self.bias + self.weights[0] * models[0]
        for weight, scores in zip(self.weights[1:], models[1:], strict=True):
            total += weight * scores
        for table, probabilities in zip(self.tables, guesses, strict=False):
            total += probabilities @ table
        return total

    def merged(self, models: Sequence[np.ndarray]) -> np.ndarray:
        """One table of linear weights from the models' own. The last row is the intercept."""
        total = np.tensordot(self.weights, models, 1)
        total[-1] += self.bias
        return total


def _regress(
    inputs: np.ndarray,
    prior: np.ndarray,
    columns: np.ndarray,
    targets: np.ndarray,
    choice: type[Choice],
) -> tuple[np.ndarray, np.ndarray]:
    """The best weights: for `inputs` one that all acts share, for `columns` one an act."""
    count, shape = len(inputs), (columns.shape[1], targets.shape[1])
    flat, columns = inputs.reshape(count, -1), columns.astype(np.float32)

    def loss(shifts: np.ndarray) -> tuple[float, np.ndarray]:
        weights, own = prior + _SPREAD * shifts[:count], shifts[count:].reshape(shape)
        logits = (weights @ flat).reshape(targets.shape) + columns @ own
        errors = choice.link(logits) - targets
        slopes = np.r_[_SPREAD * (flat @ errors.ravel()), (columns.T @ errors).ravel()]
        return choice.loss(logits, targets) + shifts @ shifts / 2, slopes + shifts

    shifts = np.zeros(count + shape[0] * shape[1])
    if targets.size:
        shifts = minimize(loss, shifts, jac=True, method="L-BFGS-B", tol=1e-5).x
    weights = prior + _SPREAD * shifts[:count]
    # A source that is worse than chance is ignored. Only the bias may be negative.
    weights[:-1] = weights[:-1].clip(min=0)
    return weights, shifts[count:].reshape(shape)
