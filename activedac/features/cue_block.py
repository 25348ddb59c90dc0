"""The block of sparse cues: an utterance's wording and shape, and those of its context."""

from functools import partial

import numpy as np

from activedac.dialogue import Utterances
from activedac.features.analysis import Analysis, sample_stretches
from activedac.features.block import Arrays, Block, Transform
from activedac.features.cues import Recipe
from activedac.features.phrases import describe_cues
from activedac.features.vocabulary import Vocabulary


class Cues(Block):
    """A column for each common cue of a recipe.

    Parameters
    ----------
    recipe : Recipe
        The kinds of cue.
    limit : int or None
        The most columns. None keeps every cue.
    sample_size : int or None
        About how many rows the cues are counted in. None counts in all.
    """

    name = "cues"

    def __init__(
        self, recipe: Recipe, limit: int | None = 120_000, sample_size: int | None = 60_000
    ) -> None:
        self.recipe, self.limit, self.sample_size = recipe, limit, sample_size

    def fit(self, utterances: Utterances, analysis: Analysis, rows: np.ndarray) -> None:
        sample = sample_stretches(rows, self.sample_size or len(rows))
        self.vocabulary = Vocabulary.learn(self.recipe, analysis, sample, self.limit)

    @property
    def width(self) -> int:
        return len(self.vocabulary)

    def prepare(self, utterances: Utterances, analysis: Analysis, rows: np.ndarray) -> Transform:
        return partial(self.vocabulary.sparse_rows, analysis)

    def to_arrays(self) -> dict[str, np.ndarray]:
        return self.vocabulary.to_arrays()

    def load_arrays(self, arrays: Arrays) -> None:
        self.vocabulary = Vocabulary.from_arrays(arrays)

    def column_names(self) -> list[str]:
        return self.vocabulary.names()

    def describe(
        self, utterances: Utterances, analysis: Analysis, row: int, columns: np.ndarray
    ) -> list[str]:
        recipe, keys = self.vocabulary.recipe, self.vocabulary.keys
        return describe_cues(utterances, analysis, recipe, row, keys[columns])
