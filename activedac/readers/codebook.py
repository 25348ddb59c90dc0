"""A tag set that the user has stated: its dimensions, and their acts."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any, Self

from activedac.scheme import Dimension


@dataclass(frozen=True)
class Entry:
    """An act of a codebook. Without a `dimension`, it belongs to every one."""

    name: str
    description: str = ""
    examples: tuple[str, ...] = ()
    dimension: str = ""


@dataclass(frozen=True)
class Codebook:
    """Acts with their descriptions.

    Attributes
    ----------
    dimensions : tuple of Dimension
        A mere list of acts has none, and labels are not checked against it.
    entries : tuple of Entry
    """

    dimensions: tuple[Dimension, ...] = ()
    entries: tuple[Entry, ...] = ()

    @classmethod
    def of(cls, acts: Iterable[Any] | Mapping[str, Iterable[Any]]) -> Self:
        """From a list of acts, or a list for each dimension's name."""
        lists = acts.items() if isinstance(acts, Mapping) else [("", acts)]
        entries = (Entry(str(act), dimension=name) for name, some in lists for act in some)
        return cls((), tuple(entries))

    @property
    def is_plain(self) -> bool:
        """Whether it says nothing about dimensions, speakers or several acts."""
        return self.dimensions in ((), (Dimension(),))

    def entries_of(self, dimension: str) -> list[Entry]:
        """The entries of the dimension with this name."""
        return [entry for entry in self.entries if entry.dimension in ("", dimension)]

    def acts_of(self, dimension: str) -> list[str]:
        """The names of those entries."""
        return [entry.name for entry in self.entries_of(dimension)]
