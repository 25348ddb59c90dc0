"""Utterances, which carry no label, and the corpus that pairs them with acts."""

import hashlib
import json
from collections.abc import Iterable
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np
import pandas as pd

from activedac.errors import UserError
from activedac.guesses import Guesses
from activedac.scheme import Dimension

NO_ACT = ""


def as_strings(values: Iterable[Any]) -> np.ndarray:
    """An object array of `str`, in which a missing value is the empty string."""
    if not isinstance(values, np.ndarray | pd.Series):
        values = list(values)
    return np.array(
        [v if type(v) is str else "" if pd.isna(v) else str(v) for v in values], dtype=object
    )


@dataclass(frozen=True, eq=False)
class Utterances:
    """Utterances as parallel arrays. Each dialogue's rows are in spoken order.

    Attributes
    ----------
    text, dialogue, speaker : array of str
        An unknown speaker is "".
    dense : array of float, optional
        Numeric features with a row for each utterance, and NaN where a value is missing.

    Examples
    --------
    >>> len(Utterances.of(["Hi.", "Hello."], dialogue=[1, 1], speaker=["A", "B"]))
    2
    """

    text: np.ndarray
    dialogue: np.ndarray
    speaker: np.ndarray
    dense: np.ndarray | None = None

    @classmethod
    def of(
        cls,
        text: Iterable[Any],
        dialogue: Iterable[Any] | None = None,
        speaker: Iterable[Any] | None = None,
        dense: np.ndarray | None = None,
    ) -> Utterances:
        """Build from any sequences. Without `dialogue`, each utterance stands alone."""
        texts = as_strings(text)
        dialogues = as_strings(range(len(texts)) if dialogue is None else dialogue)
        speakers = as_strings([""] * len(texts) if speaker is None else speaker)
        if any(len(c) != len(texts) for c in (dialogues, speakers, dense) if c is not None):
            raise UserError("Text, dialogue, speaker and dense columns differ in length.")
        return cls(texts, dialogues, speakers, dense)

    def __len__(self) -> int:
        return len(self.text)

    def take(self, rows: np.ndarray | slice) -> Utterances:
        """The utterances at these positions."""
        dense = None if self.dense is None else self.dense[rows]
        return Utterances(self.text[rows], self.dialogue[rows], self.speaker[rows], dense)


@dataclass(frozen=True)
class PublishedSplit:
    """How a corpus's paper divides it: what is held out whole, and the shares held out."""

    unit: str
    validation_share: float
    test_share: float


@dataclass(frozen=True, eq=False)
class Corpus:
    """Utterances with their acts, by dialogue and in spoken order.

    Attributes
    ----------
    name : str
    utterances : Utterances
    acts : array of str
        `NO_ACT` where an utterance has none.
    table : pandas.DataFrame
        The source's own columns, with a row for each utterance. The index is the source's order.
    columns : dict
        The column of `table` for each role that has one: text, dialogue, speaker, act.
    dense_names : tuple of str
        The names of the columns of `utterances.dense`.
    batch_size : int
        The default for learning curves.
    published_split : PublishedSplit, optional
        How the corpus's paper divides it.
    parts : array of str, optional
        "train", "dev" or "test" for each row, if the data comes in such parts.
    sentences : bool
        Whether turns were split into sentences.
    abbreviations : tuple of str
        The words whose full stop ended no sentence in that split.
    recipe : dict
        How the data was read, as JSON can hold it. `ReadOptions(recipe=...)` reads other data so.
    index : pandas.Index, optional
        The index of the table in memory that it was read from, in that table's order.
    remarks : tuple of str
        What was assumed or left out in reading, for the summary.
    dimensions : tuple of Dimension
        The coding scheme. `acts` holds the answers in the first, and `later_acts` in the others.
    act_columns : dict
        The column of `table` for each dimension that has one of its own.
    guesses : tuple of Guesses
        What programs have guessed, by source and dimension.
    """

    name: str
    utterances: Utterances
    acts: np.ndarray
    table: pd.DataFrame
    columns: dict[str, str] = field(default_factory=dict)
    dense_names: tuple[str, ...] = ()
    batch_size: int = 100
    published_split: PublishedSplit | None = None
    parts: np.ndarray | None = None
    sentences: bool = False
    abbreviations: tuple[str, ...] = ()
    remarks: tuple[str, ...] = ()
    recipe: dict[str, Any] = field(default_factory=dict)
    index: pd.Index | None = None
    dimensions: tuple[Dimension, ...] = (Dimension(),)
    later_acts: tuple[np.ndarray, ...] = ()
    guesses: tuple[Guesses, ...] = ()
    act_columns: dict[str, str] = field(default_factory=dict)

    @property
    def answers(self) -> dict[str, np.ndarray]:
        """Each dimension's acts, by its name."""
        names = (dimension.name for dimension in self.dimensions)
        return dict(zip(names, (self.acts, *self.later_acts), strict=True))

    @property
    def labelled(self) -> np.ndarray:
        """Whether each row has an answer in any dimension."""
        return np.any([acts != NO_ACT for acts in self.answers.values()], axis=0)

    def guesses_in(self, dimension: Dimension) -> list[Guesses]:
        """Each source's guesses in one dimension."""
        return [guesses for guesses in self.guesses if guesses.dimension == dimension.name]

    def __len__(self) -> int:
        return len(self.utterances)

    def take(self, rows: np.ndarray) -> Corpus:
        """The rows at these positions."""
        return replace(
            self,
            utterances=self.utterances.take(rows),
            acts=self.acts[rows],
            later_acts=tuple(acts[rows] for acts in self.later_acts),
            guesses=tuple(guesses.take(rows) for guesses in self.guesses),
            table=self.table.take(rows),
            parts=None if self.parts is None else self.parts[rows],
        )

    def digest(self) -> str:
        """A hash of everything that a result depends on."""
        spoken = self.utterances
        hashed = hashlib.sha256()
        for column in (spoken.text, spoken.dialogue, spoken.speaker, *self.answers.values()):
            hashed.update(json.dumps(column.tolist()).encode())
        if spoken.dense is not None:
            hashed.update(np.ascontiguousarray(spoken.dense, dtype=np.float32).tobytes())
        for dimension in self.dimensions:
            if dimension.speakers or dimension.several:
                hashed.update(repr(dimension).encode())
        for guesses in self.guesses:
            table = guesses.probabilities
            hashed.update(json.dumps([guesses.source, guesses.dimension, guesses.acts]).encode())
            for part in (table.indptr, table.indices, table.data, guesses.covered):
                hashed.update(part.tobytes())
        return hashed.hexdigest()
