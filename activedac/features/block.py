"""What every block of features provides."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Mapping
from typing import ClassVar, NamedTuple

import numpy as np

from activedac.dialogue import Utterances
from activedac.features.analysis import REACH, Analysis


class SparseRows(NamedTuple):
    """The arrays of a CSR matrix. scipy's own class takes too long to build for live tagging."""

    indptr: np.ndarray
    indices: np.ndarray
    data: np.ndarray


Arrays = Mapping[str, np.ndarray]
Transform = Callable[[np.ndarray], np.ndarray | SparseRows]


class Block(ABC):
    """A group of columns that is fitted, saved and weighted as one.

    To add a block, subclass this and list it in `transformer.default_blocks`. A block sees no
    labels. One that has no columns after `fit` is left out.

    Attributes
    ----------
    name : str
        The prefix of its columns' names and of its saved arrays.
    description : str
        What an explanation calls the block, unless it has its own `describe`.
    builds_on : tuple of str
        Earlier blocks whose transforms `prepare` takes by name, to save computing them twice.
    has_fixed_phrases : bool
        Whether `describe` gives a column the same phrase in every row.
    """

    name: ClassVar[str]
    description: ClassVar[str]
    builds_on: ClassVar[tuple[str, ...]] = ()
    has_fixed_phrases: ClassVar[bool] = True

    @abstractmethod
    def fit(self, utterances: Utterances, analysis: Analysis, rows: np.ndarray) -> None:
        """Learn the columns from `rows`. The other rows may be held out for testing."""

    @property
    @abstractmethod
    def width(self) -> int:
        """The number of columns."""

    @abstractmethod
    def prepare(self, utterances: Utterances, analysis: Analysis, rows: np.ndarray) -> Transform:
        """Return a function from a chunk of `rows` to its values, dense or sparse."""

    @abstractmethod
    def to_arrays(self) -> dict[str, np.ndarray]:
        """Everything that was learned, as numeric arrays."""

    @abstractmethod
    def load_arrays(self, arrays: Arrays) -> None:
        """Become fitted from what `to_arrays` gave. Raise KeyError or ValueError on damage."""

    @property
    def history_needed(self) -> int:
        """How many earlier utterances can affect a row."""
        return 2 * REACH  # a cue may follow two links

    def column_names(self) -> list[str]:
        """A name for each column, unique within the block."""
        return [str(column) for column in range(self.width)]

    def describe(
        self, utterances: Utterances, analysis: Analysis, row: int, columns: np.ndarray
    ) -> list[str]:
        """A phrase for each of `columns`, which are not zero in `row`, for an explanation."""
        return [self.description] * len(columns)


def with_prefix(prefix: str, arrays: Arrays) -> dict[str, np.ndarray]:
    """`arrays`, each renamed to `prefix.name`."""
    return {f"{prefix}.{name}": array for name, array in arrays.items()}


def under_prefix(prefix: str, arrays: Arrays) -> dict[str, np.ndarray]:
    """The arrays that `with_prefix` renamed, under their own names."""
    start = f"{prefix}."
    return {name.removeprefix(start): arrays[name] for name in arrays if name.startswith(start)}
