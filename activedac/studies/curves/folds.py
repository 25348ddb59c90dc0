"""Each fold's feature matrix, which all dimensions share. It is learned without the test rows."""

import threading
from collections.abc import Hashable
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any

import numpy as np
from scipy import sparse

from activedac.active.dimensions import PoolDimension
from activedac.dialogue import NO_ACT, Corpus
from activedac.features.analysis import Analysis, analyse
from activedac.features.settings import FeatureSettings
from activedac.models.building import make_features
from activedac.models.derived_guesses import from_starting_model
from activedac.models.labels import Labels
from activedac.models.pool import Pool
from activedac.models.settings import ModelSettings
from activedac.scheme import Dimension
from activedac.studies.curves.own_features import own_matrix
from activedac.studies.curves.scoring import Scorer

FEATURE_SETTINGS = tuple(setting.name for setting in fields(FeatureSettings))
# A Dask worker runs trials in several threads, which share one builder.
_BUILDING = threading.Lock()


@dataclass(frozen=True)
class Fold:
    """The pool that a strategy asks from, and the test rows. Each list is by dimension.

    Attributes
    ----------
    whole : Pool
        The rows of `pool`, then the test rows.
    pool : Pool
        The rows that have a gold answer in any dimension.
    pool_rows, test_rows : ndarray of int
        Positions in the corpus.
    pool_texts : ndarray of str
    dimensions : list of PoolDimension
        With the guesses for the pool's rows alone.
    pool_acts : list of ndarray of str
        The gold answers, which only the oracle may see.
    scorers : list of Scorer
    """

    whole: Pool
    pool: Pool
    pool_rows: np.ndarray
    test_rows: np.ndarray
    pool_texts: np.ndarray
    dimensions: list[PoolDimension] = field(default_factory=list)
    pool_acts: list[np.ndarray] = field(default_factory=list)
    scorers: list[Scorer] = field(default_factory=list)


def act_names(dimension: Dimension, answers: np.ndarray) -> list[str]:
    """The distinct acts, sorted."""
    return sorted({act for answer in set(answers) for act in dimension.acts_in(answer)})


@dataclass
class FoldBuilder:
    """Builds folds, and keeps the last one. `fold_of` is the fold in which each row is tested."""

    corpus: Corpus
    fold_of: np.ndarray
    _last: dict[Hashable, Fold] = field(default_factory=dict)

    def fold(self, number: int, settings: ModelSettings, transformer: Any = None) -> Fold:
        """The fold with the features that `settings` ask for, or those of the user's own."""
        key = (number, id(transformer), *(getattr(settings, name) for name in FEATURE_SETTINGS))
        with _BUILDING:
            if key not in self._last:
                self._last.clear()  # frees the old matrices before the new ones are built
                fold = self._with_features(number, settings, transformer)
                for dimension in self.corpus.dimensions:
                    self._add_dimension(fold, dimension, settings)
                self._last[key] = fold
            return self._last[key]

    @cached_property
    def _analysis(self) -> Analysis:
        return analyse(self.corpus.utterances)

    def _with_features(self, number: int, settings: ModelSettings, transformer: Any) -> Fold:
        held_out, labelled = self.fold_of == number, self.corpus.labelled
        pool, test = np.flatnonzero(labelled & ~held_out), np.flatnonzero(labelled & held_out)
        spoken, untested, rows = (
            self.corpus.utterances,
            np.flatnonzero(~held_out),
            np.r_[pool, test],
        )
        if transformer is None:
            features = make_features(settings)
            features.fit(spoken, rows=untested, analysis=self._analysis)
            matrix = features.transform(spoken, rows, self._analysis)
            blocks = features.block_columns
        else:
            matrix = own_matrix(transformer, spoken, untested)[rows]
            blocks = {"your own": slice(0, matrix.shape[1])}
        return Fold(
            whole=Pool(matrix, blocks, spoken, rows),
            pool=Pool(_first_rows(matrix, len(pool)), blocks, spoken.take(pool)),
            pool_rows=pool,
            test_rows=test,
            pool_texts=spoken.text[pool],
        )

    def _add_dimension(self, fold: Fold, dimension: Dimension, settings: ModelSettings) -> None:
        """A dimension is asked and scored on the rows that have a gold answer in it."""
        rows, size = np.r_[fold.pool_rows, fold.test_rows], len(fold.pool)
        answers = self.corpus.answers[dimension.name][rows]
        gold, applies = Labels.of(answers, several=dimension.several), answers != NO_ACT
        sources = self.corpus.guesses_in(dimension)
        if started := from_starting_model(settings, self.corpus.utterances, dimension, gold.acts):
            # A sweep may have several starting models, so each goes by its file's name.
            sources.append(replace(started, source=str(settings.start_from)))
        usable = [source.take(rows).only(gold.acts, applies) for source in sources]
        guesses = [source for source in usable if source.covered.any()]
        in_pool = [source.take(slice(size)) for source in guesses]
        fold.dimensions.append(PoolDimension(dimension, applies[:size], in_pool))
        fold.pool_acts.append(answers[:size])
        fold.scorers.append(Scorer(gold.take(gold.rows >= size), fold.whole.matrix, guesses))


def _first_rows(matrix: sparse.csr_array, count: int) -> sparse.csr_array:
    """`matrix[:count]` without the copy."""
    end = matrix.indptr[count]
    arrays = (matrix.data[:end], matrix.indices[:end], matrix.indptr[: count + 1])
    return sparse.csr_array(arrays, shape=(count, matrix.shape[1]))
