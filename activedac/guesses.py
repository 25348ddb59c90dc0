"""Acts that a program has guessed: a language model, rules, or another model."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass, replace

import numpy as np
import pandas as pd
lazy from scipy import sparse

from activedac.scheme import Dimension, join_acts

# A dataclass evaluates its annotations, which would import SciPy. An alias is evaluated later.
type _Table = sparse.csr_array


@dataclass(frozen=True, eq=False)
class Guesses:
    """One source's probabilities in one dimension, for some rows. They are never labels.

    Attributes
    ----------
    source, dimension : str
        Their names.
    acts : tuple of str
    probabilities : CSR array
        A row for every utterance, and a column for each of `acts`.
    covered : ndarray of bool
        The rows that have a guess. Where several acts are allowed, it may be that none applies.
    """

    source: str
    dimension: str
    acts: tuple[str, ...]
    probabilities: _Table
    covered: np.ndarray

    @classmethod
    def of(cls, source: str, dimension: Dimension, cells: np.ndarray) -> Guesses:
        """From an answer for each row, which is "" where there is no guess."""
        codes, answers = pd.factorize(cells)
        acts, table = indicator_table([dimension.acts_in(answer) for answer in answers])
        probabilities = sparse.csr_array(table, dtype=np.float32)[codes]
        return cls(source, dimension.name, tuple(acts), probabilities, np.asarray(cells != ""))

    def take(self, rows: np.ndarray | slice) -> Guesses:
        """The guesses for the utterances at these positions."""
        return replace(self, probabilities=self.probabilities[rows], covered=self.covered[rows])

    def only(self, acts: Collection[str] | None = None, rows: np.ndarray | None = None) -> Guesses:
        """Without other `acts`, and for the `rows` of a mask alone.

        A row is no longer covered if all the acts that were guessed for it are gone.
        """
        kept = np.flatnonzero([acts is None or act in acts for act in self.acts])
        left = self.probabilities[:, kept]
        is_lost = (left.sum(axis=1) == 0) & (self.probabilities.sum(axis=1) > 0)
        covered = self.covered & ~is_lost & (True if rows is None else rows)
        left = sparse.csr_array(left.multiply(covered[:, None]), dtype=np.float32)
        names = tuple(self.acts[column] for column in kept)
        return replace(self, acts=names, probabilities=left, covered=covered)

    def answers(self, dimension: Dimension) -> np.ndarray:
        """Each row's likeliest answer, which is "" where there is no guess."""
        table, acts = self.probabilities[np.flatnonzero(self.covered)], np.array(self.acts, object)
        answers = np.full(len(self.covered), "", dtype=object)
        if dimension.several:
            answers[self.covered] = [join_acts(acts[at]) for at in (table >= 0.5).tolil().rows]
        elif table.nnz:
            answers[self.covered] = acts[table.argmax(axis=1)]
        return answers

    def table(self, rows: np.ndarray, acts: Sequence[str]) -> np.ndarray:
        """The probabilities of `rows`, with a column for each of `acts`."""
        return in_columns(self.probabilities[rows].toarray(), self.acts, acts, 0)


def indicator_table(sets: Sequence[Sequence[str]]) -> tuple[list[str], np.ndarray]:
    """The acts in order of first use, and a table of sets by acts that says which has which."""
    columns = {act: n for n, act in enumerate(dict.fromkeys(a for acts in sets for a in acts))}
    table = np.zeros((len(sets), len(columns)), dtype=bool)
    for row, acts in zip(table, sets, strict=True):
        row[[columns[act] for act in acts]] = True
    return list(columns), table


def in_columns(
    table: np.ndarray, acts: Sequence[str], wanted: Sequence[str], missing: float
) -> np.ndarray:
    """A table with a column for each of `acts`, rearranged to have one for each of `wanted`."""
    columns = {act: column for column, act in enumerate(acts)}
    extended = np.column_stack([table, np.full(len(table), missing, dtype=table.dtype)])
    return extended[:, [columns.get(act, -1) for act in wanted]]


def guess_tables(
    given: Sequence[Guesses], sources: Sequence[str], rows: np.ndarray, acts: Sequence[str]
) -> tuple[np.ndarray, np.ndarray]:
    """Probabilities, `sources` by `rows` by `acts`, and whether any of them guessed each row."""
    tables = np.zeros((len(sources), len(rows), len(acts)), dtype=np.float32)
    covered = np.zeros(len(rows), dtype=bool)
    for guesses in given:
        if guesses.source in sources:
            tables[sources.index(guesses.source)] = guesses.table(rows, acts)
            covered |= guesses.covered[rows]
    return tables, covered
