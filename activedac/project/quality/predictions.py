"""What a model that is fitted to a project's labels says about each utterance."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
import pandas as pd

from activedac.dialogue import NO_ACT
from activedac.models.calibration import Calibration
from activedac.models.groups import holdout_groups
from activedac.models.held_out import cross_validate, known_scores
from activedac.models.learner import Learner, chunks
from activedac.project.quality.snapshot import Snapshot

# An act's probabilities are rescaled as if this many more labels had matched them exactly.
_PRIOR_LABELS = 10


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

    learner: Learner
    calibration: Calibration
    classes: np.ndarray
    held_out_rows: np.ndarray
    held_out: np.ndarray

    @classmethod
    def fit(cls, snapshot: Snapshot, limit: int | None = None) -> "Predictions | None":
        """Fit, and cross-validate on about `limit` labels. None until two acts have a label."""
        used = set(snapshot.labels) - {NO_ACT}
        if len(used) < 2:
            return None
        acts = [act for act in snapshot.acts if act in used]
        rows, classes = snapshot.labelled, pd.Index(acts).get_indexer(snapshot.labels)
        features, matrix = snapshot.features()
        rng = np.random.default_rng(0)
        learner = Learner(matrix, snapshot.settings, features.block_columns)
        learner.fit(rows, classes[rows], acts, rng)
        groups = holdout_groups(snapshot.utterances)[rows]
        found = cross_validate(learner, rows, classes[rows], groups, rng, snapshot.audit, limit)
        probabilities = found.calibration.probabilities(found.scores)
        return cls(learner, found.calibration, classes, found.rows, probabilities)

    @property
    def acts(self) -> list[str]:
        return self.learner.acts

    @property
    def held_out_classes(self) -> np.ndarray:
        return self.classes[self.held_out_rows]

    def in_chunks(self, rows: np.ndarray) -> Iterator[tuple[np.ndarray, np.ndarray]]:
        """Yield the model's best guesses and each act's probability, a few thousand rows at a time.

        A labelled row has its own act for certain. Calibration treats all acts alike, so each
        act's probability is also rescaled by how often it was given against how often expected.
        """
        given = np.bincount(self.held_out_classes, minlength=len(self.acts))
        scale = (given + _PRIOR_LABELS) / (self.held_out.sum(axis=0) + _PRIOR_LABELS)
        for chunk in chunks(rows):
            scores = known_scores(self.learner, chunk)
            probabilities = self.calibration.probabilities(scores) * scale
            probabilities /= probabilities.sum(axis=1, keepdims=True)
            classes = self.classes[chunk]
            probabilities[classes >= 0] = classes[classes >= 0, None] == np.arange(len(self.acts))
            yield scores.argmax(axis=1), probabilities
