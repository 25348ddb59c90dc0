"""The state of active learning: an append-only record of what was asked and answered."""

import copy
from array import array
from dataclasses import dataclass

import numpy as np

SEED, VALIDATION = "seed", "validation"
_UNANSWERED = -1


@dataclass(frozen=True)
class Batch:
    """Pool rows asked together.

    `strategy` is the one that chose them, or `SEED` or `VALIDATION`. `guesses` is what the model
    then predicted for each row, and `validation_score` its accuracy on the validation rows.
    """

    rows: tuple[int, ...]
    strategy: str
    guesses: tuple[str, ...] = ()
    validation_score: float | None = None


class History:
    """Batches and answers, with running views of them. A later answer overrides an earlier one."""

    def __init__(self, pool_size: int) -> None:
        self.batches: list[Batch] = []
        self.answers: list[tuple[int, str | None]] = []
        self.acts: list[str] = []  # in order of first use, so that a new act shifts no column
        self.is_asked = np.zeros(pool_size, dtype=bool)
        self.skipped: set[int] = set()
        self.validation_count = 0
        self.revisions = 0  # answers to anything but the newest batch
        self._class_of: dict[str, int] = {}
        self._position: dict[int, int] = {}
        self._rows, self._classes, self._held_out = array("q"), array("q"), array("b")
        self._newest_start = 0

    @property
    def asked_count(self) -> int:
        return int(np.count_nonzero(self.is_asked))

    def ask(self, batch: Batch) -> None:
        if len(set(batch.rows)) < len(batch.rows) or self.is_asked[list(batch.rows)].any():
            raise ValueError("A row can be asked only once.")
        self.batches.append(batch)
        self._newest_start = len(self._rows)
        held_out = batch.strategy == VALIDATION
        self.validation_count += held_out * len(batch.rows)
        for row in batch.rows:
            self._admit(row, held_out)

    def answer(self, row: int, act: str | None) -> None:
        """Record an act, or None for no answer. The row need not have been asked."""
        self.skipped.discard(row)
        if row not in self._position:
            self._admit(row, held_out=False)
        self.answers.append((row, act))
        if act is not None and act not in self._class_of:
            self._class_of[act] = len(self.acts)
            self.acts.append(act)
        position = self._position[row]
        self._classes[position] = _UNANSWERED if act is None else self._class_of[act]
        self.revisions += position < self._newest_start

    def skip(self, row: int) -> None:
        """Record that a person chose to give a row no act."""
        self.answer(row, None)
        self.skipped.add(row)

    def without(self, rows: np.ndarray) -> History:
        """A view for a strategy to read, in which `rows` count as asked and so can't be chosen."""
        view = copy.copy(self)
        view.is_asked = self.is_asked.copy()
        view.is_asked[rows] = True
        return view

    def act_of(self, row: int) -> str | None:
        known = self._classes[self._position[row]] if row in self._position else _UNANSWERED
        return None if known == _UNANSWERED else self.acts[known]

    def labelled(self, validation: bool = False) -> tuple[np.ndarray, np.ndarray]:
        """Training (or validation) rows in the order asked, and their positions in `acts`."""
        classes = np.array(self._classes, dtype=np.intp)
        kept = (classes != _UNANSWERED) & (np.array(self._held_out, dtype=bool) == validation)
        return np.array(self._rows, dtype=np.intp)[kept], classes[kept]

    def _admit(self, row: int, held_out: bool) -> None:
        self.is_asked[row] = True
        self._position[row] = len(self._rows)
        self._rows.append(row)
        self._classes.append(_UNANSWERED)
        self._held_out.append(held_out)
