"""Everything that prediction needs, however it was trained."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field, fields, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from activedac.dialogue import Utterances
from activedac.features.analysis import analyse
from activedac.features.transformer import DialogueFeatures
from activedac.models.calibration import Calibration
from activedac.models.known_words import KnownWords
from activedac.models.neighbours import NEIGHBOUR_REACH, Neighbours
from activedac.models.network import Network
from activedac.models.record import TrainingRecord
from activedac.models.sequence import corrected
from activedac.models.settings import ModelSettings
from activedac.readers.options import ReadOptions
from activedac.svm import best_classes, linear_scores, padded

_CHUNK_ROWS = 8192


class Scored(NamedTuple):
    """Some utterances' `scores`, rows by acts, and the `familiarity` of each one's words."""

    scores: np.ndarray
    familiarity: np.ndarray | float = 1.0


@dataclass(eq=False)
class Model:
    """A trained model. Files, the classifier and the live tagger all score through it.

    Attributes
    ----------
    features : DialogueFeatures
        Fitted, from `settings`.
    weights : ndarray
        A row for each feature, then the intercept, and a column for each of `acts`.
    recipe : dict
        How its training data was read (see `readers.recipe`), so that new data is read alike.
    second_stage : Network, optional
        Corrects the scores by those of the neighbours.
    known_words, record, fingerprints : optional
        The words of the training data, an account of the training, and the `overlap.fingerprints`
        of the labelled rows. Files of format 1 have none of these.
    had_speakers : bool
        Whether its training data said who speaks.
    """

    features: DialogueFeatures
    weights: np.ndarray
    acts: np.ndarray
    calibration: Calibration
    settings: ModelSettings
    recipe: dict[str, Any]
    second_stage: Network | None = None
    known_words: KnownWords | None = None
    record: TrainingRecord | None = None
    fingerprints: np.ndarray | None = field(default=None, repr=False)
    had_speakers: bool = False

    def __post_init__(self) -> None:
        # Compiled code checks no bounds.
        if self.weights.shape != (self.features.width + 1, len(self.acts)) or len(self.acts) < 2:
            raise ValueError("the weights don't match the features and acts")
        if self.dense_names and len(self.dense_names) != self.features.numeric_width:
            raise ValueError("the names don't match the dense columns")
        self._table = padded(self.weights)
        self.weights = self._table[:, : len(self.acts)]
        self.unused_blocks = self.features.unused_blocks(self.weights)

    def __reduce__(self) -> tuple[type, tuple]:
        """A copy lays its weights out for the kernels anew."""
        return Model, tuple(getattr(self, part.name) for part in fields(self))

    @property
    def dense_names(self) -> tuple[str, ...]:
        """The names of the numeric columns that it was trained with."""
        return tuple(self.recipe.get("dense_columns", ()))

    def reading(self, options: ReadOptions) -> ReadOptions:
        """Options that read new data as the model's own was read, except as `options` say."""
        acts = options.acts or tuple(map(str, self.acts))
        return replace(options, recipe=self.recipe, acts=acts)

    @property
    def history_needed(self) -> int:
        """How many utterances on either side can affect a row's scores."""
        return self.features.history_needed + (NEIGHBOUR_REACH if self.second_stage else 0)

    def score(self, utterances: Utterances, rows: np.ndarray) -> Scored:
        """Score `rows`. The other utterances are their context."""
        analysis = analyse(utterances)

        def first_scores(wanted: np.ndarray) -> np.ndarray:
            matrix = self.features.transform(utterances, wanted, analysis, self.unused_blocks)
            return linear_scores(matrix, np.arange(len(wanted)), self._table, len(self.acts))

        if self.second_stage is None:
            scores = first_scores(rows)
        else:
            neighbours = Neighbours.of(analysis, rows, self.settings.after > 0)
            needed = neighbours.distinct()
            scores = corrected(self.second_stage, first_scores(needed), neighbours.among(needed))
        if self.known_words is None:
            return Scored(scores)
        return Scored(scores, self.known_words.familiarity(analysis, rows))

    def in_chunks(
        self, utterances: Utterances
    ) -> Iterator[tuple[np.ndarray, Utterances, np.ndarray]]:
        """Cut `utterances` into pieces of a few thousand, so that memory stays bounded.

        Yields a piece's rows, the piece together with its context, and the rows' places in that.
        A dialogue that fits in one piece is not cut, since all of it decides its speakers' roles.
        """
        dialogues = pd.factorize(utterances.dialogue)[0]
        order, ends = np.argsort(dialogues, kind="stable"), np.bincount(dialogues).cumsum()
        reach, stop = self.history_needed, 0
        while (start := stop) < len(order):
            fitting = ends[(ends > start) & (ends <= start + _CHUNK_ROWS)]
            stop = fitting[-1] if len(fitting) else start + _CHUNK_ROWS
            rows, lead = order[start:stop], min(start, reach)
            with_context = utterances.take(order[start - lead : stop + reach])
            yield rows, with_context, lead + np.arange(len(rows))

    def scores_in_chunks(self, utterances: Utterances) -> Iterator[tuple[np.ndarray, Scored]]:
        """Rows and their scores."""
        for rows, with_context, places in self.in_chunks(utterances):
            yield rows, self.score(with_context, places)

    def by_row(self, utterances: Utterances, convert: Callable[[Scored], np.ndarray]) -> np.ndarray:
        """What `convert` makes of each utterance's scores."""
        no_rows = convert(Scored(np.empty((0, len(self.acts)), np.float32)))
        result = np.empty((len(utterances), *no_rows.shape[1:]), no_rows.dtype)
        for rows, scored in self.scores_in_chunks(utterances):
            result[rows] = convert(scored)
        return result

    def probabilities(self, utterances: Utterances) -> np.ndarray:
        """Calibrated probabilities, utterances by acts."""
        return self.by_row(utterances, self.calibrated)

    def calibrated(self, scored: Scored) -> np.ndarray:
        """The probabilities that follow from scores."""
        return self.calibration.probabilities(scored.scores, scored.familiarity)

    def best(self, scored: Scored) -> tuple[np.ndarray, np.ndarray]:
        """Each row's likeliest act, and its probability."""
        return self.acts[best_classes(scored.scores)], self.calibrated(scored).max(axis=1)

    def predict(self, utterances: Utterances) -> tuple[np.ndarray, np.ndarray]:
        """Every utterance's act and confidence."""
        acts, confidence = np.empty(len(utterances), self.acts.dtype), np.empty(len(utterances))
        for rows, scored in self.scores_in_chunks(utterances):
            acts[rows], confidence[rows] = self.best(scored)
        return acts, confidence
