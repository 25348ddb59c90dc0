"""Everything that the statistics need to know of a project, read at one moment."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

import numpy as np
import pandas as pd

from activedac.dialogue import NO_ACT, Utterances
from activedac.models.settings import ModelSettings
from activedac.project.quality.advice import Advice
lazy from activedac.models.pool import Pool


@dataclass(frozen=True, eq=False)
class Snapshot:
    """A project's state. A row is a position in `utterances`.

    Attributes
    ----------
    pool : callable
        Returns the features of all utterances, which can take seconds.
    acts : list of str
        The tag set.
    labels : ndarray of str
        Each row's standing act, or `NO_ACT`.
    answers : DataFrame
        Each person's current answer to each row, oldest first: `row`, `annotator` (empty if the
        act came with the data), `act` (`NO_ACT` for a skip), `time` (ISO 8601) and `via`.
    reviewed : ndarray of int
        The rows that a reviewer has decided.
    audit : ndarray of int
        The rows of the random sample, as far as people have got through it.
    skipped : int
        The number of rows that were skipped and have no act.
    estimate : mapping or None
        The model's `accuracy`, with the `low` and `high` ends of its interval, on `judged` items.
    """

    name: str
    settings: ModelSettings
    utterances: Utterances
    pool: Callable[[], Pool]
    acts: list[str]
    labels: np.ndarray
    answers: pd.DataFrame
    reviewed: np.ndarray
    audit: np.ndarray
    skipped: int
    estimate: Mapping[str, float] | None
    advice: Advice

    @property
    def labelled(self) -> np.ndarray:
        """The rows that have an act."""
        return np.flatnonzero(self.labels != NO_ACT)

    @property
    def votes(self) -> pd.DataFrame:
        """The answers that give an act, which leaves out skips."""
        return self.answers[self.answers["act"] != NO_ACT]
