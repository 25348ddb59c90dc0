"""What a model that is fitted to a project's labels says about each utterance."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from activedac.dialogue import NO_ACT
from activedac.models.calibration import Calibration
from activedac.models.fitting import Fit
from activedac.models.learner import chunks
from activedac.project.quality.snapshot import Snapshot


@dataclass(frozen=True, eq=False)
class Predictions:
    """Probabilities of the acts that have a label, which are the columns of every table here.

    Attributes
    ----------
    classes : ndarray of int
        Each utterance's position in `acts`, or -1 if it has no label.
    held_out_rows, held_out : ndarray
        Labelled rows, and their probabilities from models that did not learn from them.
    """

    model: Fit
    calibration: Calibration
    classes: np.ndarray
    held_out_rows: np.ndarray
    held_out: np.ndarray

    @classmethod
    def fit(cls, snapshot: Snapshot, limit: int | None = None) -> Predictions | None:
        """Fit, and cross-validate on about `limit` labels. None until two acts have a label."""
        if len(set(snapshot.labels) - {NO_ACT}) < 2:
            return None
        model = snapshot.model()
        classes = pd.Index(model.labels.acts).get_indexer(snapshot.labels)
        found = model.cross_validate(limit)
        probabilities = found.calibration.probabilities(found.scores)
        return cls(model, found.calibration, classes, found.rows, probabilities)

    @property
    def acts(self) -> list[str]:
        return list(self.model.labels.acts)

    @property
    def held_out_classes(self) -> np.ndarray:
        return self.classes[self.held_out_rows]

    def in_chunks(self, rows: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Yield the best guesses and the probabilities, a few thousand rows at a time.

        A labelled row has its own act for certain.
        """
        for chunk in chunks(rows):
            scores, classes = self.model.scores(chunk), self.classes[chunk]
            probabilities = self.calibration.probabilities(scores)
            probabilities[classes >= 0] = classes[classes >= 0, None] == np.arange(len(self.acts))
            yield scores.argmax(axis=1), probabilities
