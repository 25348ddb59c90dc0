"""The state of active learning: an append-only record of what was asked and answered."""

import copy
from array import array
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import count

import numpy as np

SEED, VALIDATION = "seed", "validation"
_UNANSWERED = -1


@dataclass(frozen=True)
class Batch:
    """Pool rows asked together.

    `strategy` is the one that chose them, or `SEED` or `VALIDATION`. `guesses` is what the model
    then predicted for each row, with a tab between dimensions. `validation_score` is its accuracy
    on the validation rows.
    """

    rows: tuple[int, ...]
    strategy: str
    guesses: tuple[str, ...] = ()
    validation_score: float | None = None


class History:
    """Batches and answers, with running views of them. A later answer overrides an earlier one.

    Dimensions are numbered from 0. A history reads the first, and `of` gives a view of another.
    """

    def __init__(self, pool_size: int, dimensions: int = 1) -> None:
        self.batches: list[Batch] = []
        self.answers: list[tuple[int, str | None]] = []
        self.is_asked = np.zeros(pool_size, dtype=bool)
        self.skipped: set[int] = set()
        self.validation_count = 0
        self.revisions = 0  # answers to anything but the newest batch
        self._position: dict[int, int] = {}
        self._rows, self._held_out = array("q"), array("b")
        # For each dimension: its distinct answers, their numbers, and each row's number.
        self._acts: list[list[str]] = [[] for _ in range(dimensions)]
        self._class_of: list[dict[str, int]] = [{} for _ in range(dimensions)]
        self._classes = [array("q") for _ in range(dimensions)]
        self._dimension = self._newest_start = 0

    @property
    def acts(self) -> list[str]:
        """The distinct answers in order of first use, so that a new one shifts no column."""
        return self._acts[self._dimension]

    @property
    def asked_count(self) -> int:
        return int(np.count_nonzero(self.is_asked))

    @property
    def asked_rows(self) -> np.ndarray:
        """The rows in the order asked."""
        return np.array(self._rows, dtype=np.intp)

    def ask(self, batch: Batch) -> None:
        if len(set(batch.rows)) < len(batch.rows) or self.is_asked[list(batch.rows)].any():
            raise ValueError("A row can be asked only once.")
        self.batches.append(batch)
        self._newest_start = len(self._rows)
        held_out = batch.strategy == VALIDATION
        self.validation_count += held_out * len(batch.rows)
        self._admit(batch.rows, held_out)

    def answer(self, row: int, act: str | None, dimension: int = 0) -> None:
        """Record an answer, or None for no answer. The row need not have been asked."""
        self.skipped.discard(row)
        if row not in self._position:
            self._admit([row], held_out=False)
        self.answers.append((row, act))
        position, class_of = self._position[row], self._class_of[dimension]
        if act is not None and act not in class_of:
            class_of[act] = len(class_of)
            self._acts[dimension].append(act)
        self._classes[dimension][position] = _UNANSWERED if act is None else class_of[act]
        self.revisions += position < self._newest_start

    def skip(self, row: int) -> None:
        """Record that a person chose to give a row no answer in any dimension."""
        for dimension in range(len(self._classes)):
            self.answer(row, None, dimension)
        self.skipped.add(row)

    def of(self, dimension: int) -> History:
        """A view for reading the answers in one dimension."""
        view = copy.copy(self)
        view._dimension = dimension
        return view

    def without(self, rows: np.ndarray) -> History:
        """A view for a strategy to read, in which `rows` count as asked and so can't be chosen."""
        view = copy.copy(self)
        view.is_asked = self.is_asked.copy()
        view.is_asked[rows] = True
        return view

    def act_of(self, row: int, dimension: int | None = None) -> str | None:
        """The answer to a row, in the dimension of this view unless another is given."""
        dimension = self._dimension if dimension is None else dimension
        classes = self._classes[dimension]
        known = classes[self._position[row]] if row in self._position else _UNANSWERED
        return None if known == _UNANSWERED else self._acts[dimension][known]

    def labelled(self, validation: bool = False) -> tuple[np.ndarray, np.ndarray]:
        """Training (or validation) rows in the order asked, and their positions in `acts`."""
        classes = np.array(self._classes[self._dimension], dtype=np.intp)
        kept = (classes != _UNANSWERED) & (np.array(self._held_out, dtype=bool) == validation)
        return self.asked_rows[kept], classes[kept]

    def answered_rows(self) -> np.ndarray:
        """The rows with an answer in any dimension, in the order asked."""
        return self.asked_rows[(np.array(self._classes) != _UNANSWERED).any(axis=0)]

    def _admit(self, rows: Sequence[int], held_out: bool) -> None:
        self.is_asked[list(rows)] = True
        self._position.update(zip(rows, count(len(self._rows)), strict=False))
        self._rows.extend(rows)
        self._held_out.extend([held_out] * len(rows))
        for classes in self._classes:
            classes.extend([_UNANSWERED] * len(rows))
