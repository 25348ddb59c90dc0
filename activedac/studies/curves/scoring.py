"""The test rows of one dimension, on which a model or a source of guesses is scored."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy import sparse

from activedac.dialogue import NO_ACT
from activedac.guesses import Guesses
from activedac.models.fitting import Fit
from activedac.models.labels import Labels
from activedac.models.learner import chunks
from activedac.studies import metrics


@dataclass(frozen=True, eq=False)
class Scorer:
    """Counts predictions as `metrics` takes them. A last class stands for acts the data lacks.

    Attributes
    ----------
    gold : Labels
        Of the test rows in `matrix`, with all of the data's acts.
    matrix : CSR array
    guesses : sequence of Guesses
        With a row for each row of `matrix`.
    """

    gold: Labels
    matrix: sparse.csr_array
    guesses: Sequence[Guesses]

    def counts(self, model: Fit) -> np.ndarray:
        """The counts of a model's predictions. Each row is scored with its own guesses."""
        rows = self.gold.rows
        if not (model.acts and len(rows)):
            return self._counts_of([], self._decided(np.zeros((len(rows), 0))))
        if model.second_stage:  # It reads the neighbours, so the test rows are in its pool.
            return self._counts_of(model.acts, model.predict(rows))
        scores = (model.scores_elsewhere(self.matrix, c, self.guesses) for c in chunks(rows))
        return self._counts_of(model.acts, np.concatenate([model.choice.decide(s) for s in scores]))

    def sources_alone(self) -> list[dict[str, object]]:
        """Each source's `coverage` and scores. A row without a guess is given no act."""
        rows, found = self.gold.rows, []
        for source in self.guesses if len(rows) else ():
            counts = self._counts_of(source.acts, self._decided(source.table(rows, source.acts)))
            coverage = float(source.covered[rows].mean())
            found.append({"source": source.source, "coverage": coverage, **metrics.scores(counts)})
        return found

    def _decided(self, probabilities: np.ndarray) -> np.ndarray:
        if self.gold.several:
            return probabilities >= 0.5
        return np.column_stack([np.zeros(len(probabilities)), probabilities]).argmax(axis=1) - 1

    def _counts_of(self, acts: Sequence[str], decided: np.ndarray) -> np.ndarray:
        """`decided` marks each row's `acts`, or is a position in them with -1 for none."""
        gold, other = self.gold.classes, len(self.gold.acts)
        class_of = {act: number for number, act in enumerate(self.gold.acts)}
        classes = np.array([class_of.get(act, other) for act in (*acts, NO_ACT)])
        if not self.gold.several:
            return metrics.confusion(gold, classes[decided], other + 1)
        gold = np.pad(gold, [(0, 0), (0, 1)])
        predicted, (rows, columns) = np.zeros_like(gold), np.nonzero(decided)
        predicted[rows, classes[columns]] = True
        return metrics.confusion(gold, predicted, other + 1)
