"""Which cues get a column, and the sparse rows that they make."""

from functools import partial

import numpy as np
from scipy import sparse

from activedac.features.analysis import Analysis
from activedac.features.block import Arrays, SparseRows
from activedac.features.cues import Recipe, cue_keys
from activedac.features.key_index import KeyedRows, KeyIndex, commonest
from activedac.features.stacking import stack


class Vocabulary(KeyIndex):
    """A recipe and the keys that it has columns for, commonest first."""

    def __init__(self, recipe: Recipe, keys: np.ndarray) -> None:
        super().__init__(keys)
        self.recipe = recipe

    @classmethod
    def learn(
        cls, recipe: Recipe, analysis: Analysis, rows: np.ndarray, limit: int | None = None
    ) -> Vocabulary:
        """Keep every cue of `rows`, or the commonest up to `limit`, with ties broken by hash."""
        keys, _ = commonest(KeyedRows(*cue_keys(analysis, recipe, rows)).keys, limit)
        return cls(recipe, keys)

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Vocabulary:
        """The vocabulary that `to_arrays` gave."""
        return cls(Recipe(*(arrays[name] for name in Recipe._fields)).checked(), arrays["keys"])

    def to_arrays(self) -> dict[str, np.ndarray]:
        """The keys with their recipe, so that a later release's recipe leaves old models alone."""
        return {"keys": self.keys, **self.recipe._asdict()}

    def sequence(self, analysis: Analysis, rows: np.ndarray) -> np.ndarray:
        """The column of each cue in running order, with -1 for an unknown one and after a row."""
        starts, keys, _ = cue_keys(analysis, self.recipe, rows)
        return np.insert(self.columns(keys), starts[1:], -1)

    def sparse_rows(self, analysis: Analysis, rows: np.ndarray) -> SparseRows:
        """The known cues of a chunk of rows."""
        return self.look_up(KeyedRows(*cue_keys(analysis, self.recipe, rows)))

    def matrix(self, analysis: Analysis, rows: np.ndarray) -> sparse.csr_array:
        """The known cues of any number of rows."""
        return stack([(partial(self.sparse_rows, analysis), len(self))], rows)
