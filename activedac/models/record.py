"""What a model says about itself."""

from dataclasses import dataclass, field
from datetime import date

import numpy as np

from activedac.guesses import Guesses
from activedac.models.choice import are_equal
from activedac.models.pool import unlabelled_sample
from activedac.version import __version__
lazy from activedac.models.fitting import Fit

# Labels that were drawn at random seldom seem more selective than this.
_CLEAR_SELECTIVITY = 0.3


@dataclass(frozen=True)
class TrainingRecord:
    """When and on what a model was trained, and how it did on labels that it had not seen.

    Attributes
    ----------
    date : str
        The day of training, as YYYY-MM-DD.
    release : str
        The version of activedac that trained it.
    utterances, labels : int
        The size of the training data, and how much of it was labelled.
    held_out_accuracy : float or None
        From 0 to 1, over `held_out_labels` labels. None if too few labels could be held out.
    hard_labels : bool
        Whether those labels were harder than the unlabelled rows, as a strategy's choices are.
        The accuracy on other utterances is then higher.
    sequence_gain : float or None
        The accuracy that the second stage added on those labels. None if the model has none.
    block_shares : dict of str to float
        How much each block of features counted. The shares add up to 1.
    held_out_micro_f1 : float or None
        Only with several acts, where the accuracy is that of whole sets.
    sources : dict of str to dict
        For each source of guesses: the `rows` that it guessed, how many of them people `answered`
        and `agreed` with, and the share of its guesses that the model `follows`.
    """

    date: str
    release: str
    utterances: int
    labels: int
    held_out_accuracy: float | None = None
    held_out_labels: int = 0
    hard_labels: bool = False
    sequence_gain: float | None = None
    block_shares: dict[str, float] = field(default_factory=dict)
    held_out_micro_f1: float | None = None
    sources: dict[str, dict[str, float]] = field(default_factory=dict)

    @classmethod
    def of(cls, fitted: Fit, utterances: int) -> TrainingRecord:
        """The record of a fit to some of this many utterances."""
        held_out, stage = fitted.held_out, fitted.second_stage
        gold, decided = held_out.classes, fitted.choice.decide(held_out.scores)
        micro_f1 = None
        if fitted.labels.several and gold.any():
            micro_f1 = float(2 * np.sum(gold & decided) / (gold.sum() + decided.sum()))
        guesses = fitted.ensemble.guesses if fitted.ensemble else ()
        return cls(
            date=date.today().isoformat(),
            release=__version__,
            utterances=utterances,
            labels=len(fitted.labels),
            held_out_accuracy=float(are_equal(gold, decided).mean()) if len(gold) else None,
            held_out_labels=len(gold),
            hard_labels=held_out.selectivity > _CLEAR_SELECTIVITY,
            sequence_gain=stage.gain if stage else None,
            block_shares=fitted.learner.block_shares,
            held_out_micro_f1=micro_f1,
            sources={source.source: _trust(source, fitted) for source in guesses},
        )


def _trust(source: Guesses, fitted: Fit) -> dict[str, float]:
    def guessed(rows: np.ndarray) -> np.ndarray:
        table = source.table(rows, fitted.acts)
        return table >= 0.5 if fitted.labels.several else table.argmax(axis=1)

    answered = fitted.labels.take(source.covered[fitted.labels.rows])
    sample = unlabelled_sample(len(fitted.pool), answered.rows[:0], source.covered)
    return {
        "rows": int(source.covered.sum()),
        "answered": len(answered),
        "agreed": int(are_equal(guessed(answered.rows), answered.classes).sum()),
        "follows": float(are_equal(guessed(sample), fitted.predict(sample)).mean()),
    }
