"""A coding scheme's dimensions, and how a cell spells several acts."""

import re
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import asdict, dataclass
from typing import Any, Self

lazy import numpy as np
lazy import pandas as pd

# The answer that no act applies. An empty cell means that nobody has answered.
NONE = "none"
SEPARATORS = re.compile(r"[+;,|#]")
# Before a speaker's name, this stands for everyone else.
EXCEPT = "not "


def split_acts(cell: str) -> list[str]:
    """The acts of a cell that may hold several, sorted and each once."""
    parts = {part.strip() for part in SEPARATORS.split(cell)}
    return sorted(part for part in parts if part.casefold() not in ("", NONE))


def join_acts(acts: Iterable[str]) -> str:
    """The one spelling of a set of acts: sorted and joined by `+`, or `none`."""
    return "+".join(sorted(set(acts))) or NONE


@dataclass(frozen=True)
class Dimension:
    """One question of a coding scheme. A plain tag set is a scheme of one dimension.

    An answer is a string: an act or, with `several`, acts as `join_acts` spells them.

    Attributes
    ----------
    name : str
    speakers : tuple of str, optional
        The speakers or roles that it applies to, or those that it doesn't, as "not customer".
        The default is everyone.
    several : bool
        Whether an utterance has any number of its acts, rather than exactly one.
    """

    name: str = "act"
    speakers: tuple[str, ...] | None = None
    several: bool = False

    def acts_in(self, answer: str) -> list[str]:
        """The acts that an answer names."""
        return split_acts(answer) if self.several or not answer else [answer]

    def applies_to(self, speakers: np.ndarray) -> np.ndarray:
        """Whether it applies to each of these speakers. Letter case doesn't count."""
        if self.speakers is None:
            return np.ones(len(speakers), dtype=bool)
        wanted = {name.strip().casefold() for name in self.speakers}
        codes, names = pd.factorize(speakers)
        excepts = all(name.startswith(EXCEPT) for name in wanted) and bool(wanted)
        named = [EXCEPT * excepts + name.strip().casefold() in wanted for name in names]
        return np.array(named, dtype=bool)[codes] != excepts

    def to_json(self) -> dict[str, Any]:
        """The fields, as JSON can hold them."""
        return asdict(self) | {"speakers": None if self.speakers is None else list(self.speakers)}

    @classmethod
    def from_json(cls, stored: Mapping[str, Any]) -> Self:
        """The dimension that `to_json` gave."""
        speakers = stored["speakers"]
        return cls(stored["name"], None if speakers is None else tuple(speakers), stored["several"])

    def vote(self, answers: Sequence[str]) -> str:
        """The majority's answer. Several acts are counted one by one. The first breaks a tie."""
        if not self.several:
            return Counter(answers).most_common(1)[0][0]
        sets = [split_acts(answer) for answer in answers]
        counts = Counter(act for acts in sets for act in acts)
        return join_acts(act for act, n in counts.items() if 2 * n + (act in sets[0]) > len(sets))
