"""What a model that is fitted to a project's labels says about each utterance."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd

from activedac.features.speakers import role_names
from activedac.models.calibration import Calibration
from activedac.models.fitting import fit
from activedac.models.held_out import known_scores
from activedac.models.labels import Labels
from activedac.models.learner import Learner, chunks
from activedac.models.settings import ModelSettings
from activedac.project.quality.snapshot import Snapshot

# An act's probabilities are rescaled as if this many more labels had matched them exactly.
_PRIOR_LABELS = 2.0


@dataclass(frozen=True, eq=False)
class Predictions:
    """Probabilities of the acts that have a label, which are the columns of every table here.

    Attributes
    ----------
    classes : ndarray of int
        Each utterance's position in `acts`, or -1 if it has no label.
    roles : Categorical
        Each utterance's speaker role, or the empty string.
    held_out_rows, held_out : ndarray
        Labelled rows, and their probabilities from models that did not learn from them.
    """

    learner: Learner
    calibration: Calibration
    classes: np.ndarray
    roles: pd.Categorical
    held_out_rows: np.ndarray
    held_out: np.ndarray

    @classmethod
    def fit(cls, snapshot: Snapshot, limit: int | None = None) -> Predictions | None:
        """Fit, and cross-validate on about `limit` labels. None until two acts have a label."""
        labels = Labels.of(snapshot.labels, snapshot.audit)
        if len(labels.acts) < 2:
            return None
        classes = pd.Index(labels.acts).get_indexer(snapshot.labels)
        fitted = fit(snapshot.pool(), labels, ModelSettings.of(snapshot.settings))
        learner, found = fitted.learner, fitted.cross_validate(limit)
        probabilities = found.calibration.probabilities(found.scores)
        roles = pd.Categorical(role_names(snapshot.utterances))
        return cls(learner, found.calibration, classes, roles, found.rows, probabilities)

    @property
    def acts(self) -> list[str]:
        return self.learner.acts

    @property
    def held_out_classes(self) -> np.ndarray:
        return self.classes[self.held_out_rows]

    def in_chunks(self, rows: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Yield the best guesses and the `rescaled` probabilities, a few thousand rows at a time.

        A labelled row has its own act for certain.
        """
        for chunk in chunks(rows):
            scores, classes = known_scores(self.learner, chunk), self.classes[chunk]
            probabilities = self.rescaled(chunk, self.calibration.probabilities(scores))
            probabilities[classes >= 0] = classes[classes >= 0, None] == np.arange(len(self.acts))
            yield scores.argmax(axis=1), probabilities

    def rescaled(self, rows: np.ndarray, probabilities: np.ndarray) -> np.ndarray:
        """Correct each act for how often a row's role was given it, against how often expected.

        Calibration treats all acts and roles alike. Its small errors add up over a corpus.
        """
        scaled = probabilities * self._scales[self.roles.codes[rows]]
        return scaled / scaled.sum(axis=1, keepdims=True)

    @cached_property
    def _scales(self) -> np.ndarray:
        given, expected = np.full((2, len(self.roles.categories), len(self.acts)), _PRIOR_LABELS)
        roles = self.roles.codes[self.held_out_rows]
        np.add.at(given, (roles, self.held_out_classes), 1)
        np.add.at(expected, roles, self.held_out)
        return given / expected
