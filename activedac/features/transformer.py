"""Utterances to a sparse matrix, as a scikit-learn transformer over a list of blocks."""

from collections.abc import Collection, Sequence
from copy import deepcopy
from typing import Any, Self

import numpy as np
import pandas as pd
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils import Tags
from sklearn.utils.validation import check_is_fitted

from activedac.errors import UserError
from activedac.features.analysis import Analysis, analyse
from activedac.features.block import Arrays, Block, Transform, under_prefix, with_prefix
from activedac.features.content import Characters, Words
from activedac.features.cue_block import Cues
from activedac.features.cues import compile_recipe
from activedac.features.embedding import Embedding
from activedac.features.encoder import Encoded
from activedac.features.numeric import Numeric
from activedac.features.recipes import default_cues, paper_cues
from activedac.features.roles import Roles
from activedac.features.settings import FeatureSettings
from activedac.features.sklearn_input import read_input, with_input_tags
from activedac.features.speakers import SpeakerRoles
from activedac.features.stacking import remembering, stack
from activedac.readers.python_input import Given
from activedac.runtime import one_thread

# How the names of arrays in model format 1 start, and how they start now.
_FORMAT_1_NAMES = {
    "centre": "numeric.centre",
    "spread": "numeric.spread",
    "embedding.gists": "embedding.phrases",
    "embedding.manner": "embedding.phrase_vectors",
}


def default_blocks(settings: FeatureSettings, roles: SpeakerRoles | None = None) -> list[Block]:
    """The unfitted blocks of a feature set, in the order of their columns.

    Saved models rely on this order. A new block can go anywhere, but no two may swap places.
    """
    window = settings.before, settings.after
    given = [Numeric(), Encoded(settings.encoder)] if settings.encoder else [Numeric()]
    if settings.features == "paper":
        return [Cues(compile_recipe(paper_cues(*window)), limit=None, sample_size=None), *given]
    cues, embedding = Cues(compile_recipe(default_cues(*window))), Embedding(*window)
    # The solver is fastest with dense blocks together, and often unused ones at the end.
    return [cues, embedding, *given, Roles(embedding, *window, roles), Words(), Characters()]


class DialogueFeatures(TransformerMixin, BaseEstimator, auto_wrap_output_keys=None):  # type: ignore[call-arg]
    """Turn utterances in their dialogues into a sparse matrix. No label is ever looked at.

    Parameters
    ----------
    features : {"default", "paper"}
        The feature set.
    before, after : int
        How many earlier and later utterances are context, from 0 to 10.
    encoder : str, optional
        The name or folder of a sentence encoder, whose vectors become one more block.
    blocks : sequence of Block, optional
        Unfitted blocks to use in place of those that the other parameters select.
    extra_blocks : sequence of Block
        Unfitted blocks to add to those.
    roles : SpeakerRoles, optional
        The speakers' roles, if they were learned earlier and must not change.

    Attributes
    ----------
    blocks_ : dict of str to Block
        The fitted blocks by name, in the order of their columns.
    n_features_in_, feature_names_in_
        The number and the names of the columns of the table that it was fitted to.

    Examples
    --------
    >>> features = DialogueFeatures(before=1)
    >>> features.fit_transform(["Is it far?", "Not very."]).shape[0]
    2
    """

    _output = "default"

    def __init__(
        self,
        features: str = FeatureSettings.features,
        before: int = FeatureSettings.before,
        after: int = FeatureSettings.after,
        encoder: str | None = None,
        blocks: Sequence[Block] | None = None,
        extra_blocks: Sequence[Block] = (),
        roles: SpeakerRoles | None = None,
    ) -> None:
        self.features = features
        self.before = before
        self.after = after
        self.encoder = encoder
        self.blocks = blocks
        self.extra_blocks = extra_blocks
        self.roles = roles

    @classmethod
    def from_settings(cls, settings: FeatureSettings, extra: Sequence[Block] = ()) -> Self:
        """An unfitted transformer with the blocks that `settings` select, and `extra` ones."""
        return cls(
            settings.features, settings.before, settings.after, settings.encoder, None, extra
        )

    def fit(
        self,
        X: Any,
        y: Any = None,
        rows: np.ndarray | None = None,
        analysis: Analysis | None = None,
    ) -> Self:
        """Learn the columns.

        Parameters
        ----------
        X : data frame, list of str or Utterances
            Each dialogue's rows are in spoken order, unless a turn or time column gives it.
        y : ignored
        rows : array of int, optional
            Learn from these rows only.
        analysis : Analysis, optional
            `analyse(X)`, to save time when X is used again and again.
        """
        self._fit(read_input(self, X, {}, fitting=True), rows, analysis)
        return self

    def _fit(self, given: Given, rows: np.ndarray | None, analysis: Analysis | None) -> Analysis:
        blocks, rows = self._unfitted_blocks(), np.sort(_places(given, rows))
        if not len(rows):
            raise UserError("There are no utterances to learn features from.")
        analysis = analysis or analyse(given.utterances)
        with one_thread():
            for block in blocks:
                block.fit(given.utterances, analysis, rows)
        self.blocks_ = {block.name: block for block in blocks if block.width}
        self.recipe_ = given.recipe
        return analysis

    def transform(
        self,
        X: Any,
        rows: np.ndarray | None = None,
        analysis: Analysis | None = None,
        skip: Collection[str] = (),
    ) -> Any:
        """The sparse matrix for `rows` of X (default: all). The other rows serve as context.

        The blocks named in `skip` are not computed, and their columns are empty.
        """
        if not hasattr(self, "blocks_"):  # the full check is too slow for live tagging
            check_is_fitted(self)
        given = read_input(self, X, self.recipe_, fitting=False)
        return self._transform(given, rows, analysis or analyse(given.utterances), skip)

    def _transform(self, given: Given, rows: Any, analysis: Analysis, skip: Collection[str]) -> Any:
        utterances, places = given.utterances, _places(given, rows)
        transforms: dict[str, Transform] = {}
        for name, block in self.blocks_.items():
            if name not in skip:
                earlier = {base: transforms.get(base) for base in block.builds_on}
                prepared = block.prepare(utterances, analysis, places, **earlier)
                transforms[name] = remembering(prepared)
        matrix = stack([(transforms.get(n), b.width) for n, b in self.blocks_.items()], places)
        if self._output == "default":
            return matrix
        index = pd.RangeIndex(len(utterances)) if given.row_index is None else given.row_index
        columns = self.get_feature_names_out()
        frame = pd.DataFrame.sparse.from_spmatrix(matrix, index[given.order[places]], columns)
        return frame.fillna(0)  # pandas takes an absent entry to be NaN

    def fit_transform(
        self,
        X: Any,
        y: Any = None,
        rows: np.ndarray | None = None,
        analysis: Analysis | None = None,
    ) -> Any:
        """Learn from `rows` of X, and return the matrix for all of X."""
        given = read_input(self, X, {}, fitting=True)
        return self._transform(given, None, self._fit(given, rows, analysis), ())

    def set_output(self, *, transform: str | None = None) -> Self:
        """Choose "default" for a sparse matrix, or "pandas" for a frame of sparse columns."""
        if transform not in (None, "default", "pandas"):
            raise UserError(f"The features are sparse. Ask for 'pandas' output, not {transform!r}.")
        self._output = transform or self._output
        return self

    def __sklearn_clone__(self) -> Self:
        return super().__sklearn_clone__().set_output(transform=self._output)

    def get_feature_names_out(self, input_features: Any = None) -> np.ndarray:
        """Each column's name, as `block__column`. A cue is named by its hash."""
        check_is_fitted(self)
        blocks = self.blocks_.values()
        names = [f"{block.name}__{name}" for block in blocks for name in block.column_names()]
        return np.array(names, dtype=object)

    @property
    def width(self) -> int:
        """The number of columns."""
        return sum(block.width for block in self.blocks_.values())

    @property
    def history_needed(self) -> int:
        """How many earlier utterances can affect a row."""
        return max((block.history_needed for block in self.blocks_.values()), default=0)

    @property
    def numeric_width(self) -> int:
        """How many numeric columns of the user's own it was fitted with."""
        return self.blocks_[Numeric.name].width if Numeric.name in self.blocks_ else 0

    @property
    def block_columns(self) -> dict[str, slice]:
        """The columns of each block, by its name."""
        columns, start = {}, 0
        for name, block in self.blocks_.items():
            columns[name] = slice(start, start := start + block.width)
        return columns

    def unused_blocks(self, weights: np.ndarray) -> list[str]:
        """The blocks whose rows of `weights` are all zero, for `transform` to skip."""
        return [name for name, columns in self.block_columns.items() if not weights[columns].any()]

    def to_arrays(self) -> dict[str, np.ndarray]:
        """Everything that was learned, as numeric arrays."""
        arrays: dict[str, np.ndarray] = {}
        for name, block in self.blocks_.items():
            arrays |= with_prefix(name, block.to_arrays())
        return arrays

    def load_arrays(self, arrays: Arrays) -> Self:
        """Become fitted from what `to_arrays` gave, in this release or an earlier one.

        A block that has no arrays is left out. Raises KeyError or ValueError on damage.
        """
        arrays = {_current_name(name): arrays[name] for name in arrays}
        self.blocks_, self.recipe_ = {}, {}
        for block in self._unfitted_blocks():
            if own := under_prefix(block.name, arrays):
                block.load_arrays(own)
                if block.width:
                    self.blocks_[block.name] = block
        return self

    def __sklearn_tags__(self) -> Tags:
        tags = with_input_tags(super().__sklearn_tags__())
        tags.transformer_tags.preserves_dtype = []
        return tags

    def _unfitted_blocks(self) -> list[Block]:
        settings = FeatureSettings(self.features, self.before, self.after, encoder=self.encoder)
        chosen = default_blocks(settings, self.roles) if self.blocks is None else self.blocks
        return deepcopy([*chosen, *self.extra_blocks])


def _places(given: Given, rows: Any) -> np.ndarray:
    """Where `rows` of X (default: all) are among its utterances."""
    return given.places if rows is None else given.places[np.asarray(rows, dtype=np.intp)]


def _current_name(name: str) -> str:
    for old, new in _FORMAT_1_NAMES.items():
        if name.startswith(old):
            return new + name.removeprefix(old)
    return name
