"""The rows that a model learns from and scores."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from scipy import sparse

from activedac.dialogue import Utterances
from activedac.features.analysis import Analysis, analyse
from activedac.models.groups import dialogues_of, holdout_groups
from activedac.models.neighbours import Neighbours

# This many unlabelled rows show how the labelled ones differ from the rest.
_SAMPLE_SIZE = 3000


@dataclass(frozen=True, eq=False)
class Pool:
    """A feature matrix with the utterances that it describes. It holds no label.

    Attributes
    ----------
    matrix : CSR array
    blocks : dict of str to slice
        `DialogueFeatures.block_columns`. Without it, the blocks are not weighted.
    utterances : Utterances, optional
        Without them, each row stands alone.
    sources : ndarray of int, optional
        Each row's position in `utterances`, if the matrix has only some of them.
    """

    matrix: sparse.csr_array
    blocks: Mapping[str, slice] = field(default_factory=dict)
    utterances: Utterances | None = None
    sources: np.ndarray | None = None

    def __len__(self) -> int:
        return self.matrix.shape[0]

    def groups(self, rows: np.ndarray) -> np.ndarray:
        """A number for each of `rows`. Rows with the same number are held out together."""
        if self.utterances is None or not len(rows):
            return rows
        talk, places = dialogues_of(self.utterances, self._sources[rows])
        return holdout_groups(talk)[places]

    def neighbours(self, rows: np.ndarray, look_ahead: bool) -> Neighbours:
        """The rows around each of `rows` in its dialogue."""
        return Neighbours.of(self._analysis, self._sources[rows], look_ahead).among(self._sources)

    @cached_property
    def _sources(self) -> np.ndarray:
        return np.arange(len(self)) if self.sources is None else self.sources

    @cached_property
    def _analysis(self) -> Analysis:
        return analyse(self.utterances or Utterances.of([""] * len(self)))


def unlabelled_sample(
    size: int, labelled: np.ndarray, among: np.ndarray | None = None
) -> np.ndarray:
    """A few thousand of a pool's other rows, evenly spaced. `among` is a mask of those allowed."""
    is_other = np.ones(size, dtype=bool) if among is None else among.copy()
    is_other[labelled] = False
    others = np.flatnonzero(is_other)
    return others[:: max(1, -(-len(others) // _SAMPLE_SIZE))]
