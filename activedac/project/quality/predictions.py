"""What a model that is fitted to a project's labels and guesses says about each utterance."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np

from activedac.dialogue import NO_ACT
from activedac.models.calibration import Calibration
from activedac.models.fitting import Fit
from activedac.models.learner import chunks
from activedac.project.quality.snapshot import Snapshot


@dataclass(frozen=True, eq=False)
class Predictions:
    """Probabilities of the acts that the model knows, which are the columns of every table here.

    Attributes
    ----------
    held_out_rows, held_out, held_out_answers : ndarray
        Labelled rows, with the probabilities and answers of models that did not learn from them.
    """

    snapshot: Snapshot
    model: Fit
    calibration: Calibration
    held_out_rows: np.ndarray
    held_out: np.ndarray
    held_out_answers: np.ndarray

    @classmethod
    def fit(cls, snapshot: Snapshot, limit: int | None = None) -> Predictions | None:
        """Fit, and cross-validate on about `limit` labels. None while there is no model."""
        if not snapshot.guesses and len(set(snapshot.labels) - {NO_ACT}) < 2:
            return None
        if not (model := snapshot.model()).can_discriminate:
            return None
        found = model.cross_validate(limit)
        probabilities = found.calibration.probabilities(found.scores)
        answers = model.choice.answers(model.choice.decide(found.scores), model.acts)
        return cls(snapshot, model, found.calibration, found.rows, probabilities, answers)

    @property
    def acts(self) -> list[str]:
        return self.model.acts

    def marks(self, answers: np.ndarray) -> np.ndarray:
        """Whether each answer has each act."""
        return self.snapshot.marks(answers, self.acts)

    def in_chunks(self, rows: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Yield the model's answers and the probabilities, a few thousand rows at a time.

        A labelled row has its own acts for certain.
        """
        choice = self.model.choice
        for chunk in chunks(rows) if len(rows) else ():
            scores, labels = self.model.scores(chunk), self.snapshot.labels[chunk]
            probabilities = self.calibration.probabilities(scores)
            probabilities[labels != NO_ACT] = self.marks(labels[labels != NO_ACT])
            yield choice.answers(choice.decide(scores), self.acts), probabilities
