"""Each fold's feature matrices. Features are learned without the fold's test rows."""

import threading
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field, fields
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse

from activedac.dialogue import NO_ACT, Utterances
from activedac.features.analysis import Analysis, analyse
from activedac.features.settings import FeatureSettings
from activedac.models.building import make_features
from activedac.models.learner import Learner
from activedac.models.pool import Pool
from activedac.models.settings import ModelSettings
from activedac.studies import metrics
from activedac.studies.curves.own_features import own_matrix

FEATURE_SETTINGS = tuple(setting.name for setting in fields(FeatureSettings))
# A Dask worker runs trials in several threads, which share one builder.
_BUILDING = threading.Lock()


@dataclass(frozen=True)
class Fold:
    """The pool that a strategy asks from, and the test rows.

    Attributes
    ----------
    whole : Pool
        The rows of `pool`, then the test rows.
    pool : Pool
    pool_acts : ndarray of str
        The gold acts, which only the oracle may see.
    pool_rows, test_rows : ndarray of int
        Positions in the corpus.
    test_classes : ndarray of int
        Positions in `acts`.
    """

    acts: pd.Index
    whole: Pool
    pool: Pool
    pool_rows: np.ndarray
    pool_acts: np.ndarray
    pool_texts: np.ndarray
    test_rows: np.ndarray
    test_classes: np.ndarray

    @cached_property
    def test(self) -> sparse.csr_array:
        """The test rows' matrix."""
        return self.whole.matrix[len(self.pool) :]

    def confusion(self, learner: Learner) -> np.ndarray:
        """The learner's confusion matrix on the test rows."""
        return self.confusion_of(
            learner.acts, learner.predict(np.arange(len(self.test_classes)), self.test)
        )

    def confusion_of(self, acts: Sequence[str], predicted: np.ndarray) -> np.ndarray:
        """The same for positions in `acts`. A last class stands for acts that the data lacks."""
        class_of = {act: number for number, act in enumerate(self.acts.tolist())}
        classes = np.array([class_of.get(act, len(self.acts)) for act in (*acts, NO_ACT)])
        return metrics.confusion(self.test_classes, classes[predicted], len(self.acts) + 1)


def act_names(acts: np.ndarray) -> list[str]:
    """The distinct acts, sorted."""
    return sorted(set(acts) - {NO_ACT})


@dataclass
class FoldBuilder:
    """Builds folds, and keeps the last one. `fold_of` is the fold in which each row is tested."""

    utterances: Utterances
    acts: np.ndarray
    fold_of: np.ndarray
    _last: dict[Hashable, Fold] = field(default_factory=dict)

    def fold(self, number: int, settings: ModelSettings, transformer: Any = None) -> Fold:
        """The fold with the features that `settings` ask for, or those of the user's own."""
        key = (number, id(transformer), *(getattr(settings, name) for name in FEATURE_SETTINGS))
        with _BUILDING:
            if key not in self._last:
                self._last.clear()  # frees the old matrices before the new ones are built
                self._last[key] = self._build(number, settings, transformer)
            return self._last[key]

    @cached_property
    def _analysis(self) -> Analysis:
        return analyse(self.utterances)

    def _build(self, number: int, settings: ModelSettings, transformer: Any) -> Fold:
        held_out, labelled = self.fold_of == number, self.acts != NO_ACT
        pool, test = np.flatnonzero(labelled & ~held_out), np.flatnonzero(labelled & held_out)
        untested, rows = np.flatnonzero(~held_out), np.r_[pool, test]
        if transformer is None:
            features = make_features(settings)
            features.fit(self.utterances, rows=untested, analysis=self._analysis)
            matrix = features.transform(self.utterances, rows, self._analysis)
            blocks = features.block_columns
        else:
            matrix = own_matrix(transformer, self.utterances, untested)[rows]
            blocks = {"your own": slice(0, matrix.shape[1])}
        names = pd.Index(act_names(self.acts), dtype=object)
        return Fold(
            names,
            whole=Pool(matrix, blocks, self.utterances, rows),
            pool=Pool(_first_rows(matrix, len(pool)), blocks, self.utterances.take(pool)),
            pool_rows=pool,
            pool_acts=self.acts[pool],
            pool_texts=self.utterances.text[pool],
            test_rows=test,
            test_classes=names.get_indexer(self.acts[test]),
        )


def _first_rows(matrix: sparse.csr_array, count: int) -> sparse.csr_array:
    """`matrix[:count]` without the copy."""
    end = matrix.indptr[count]
    arrays = (matrix.data[:end], matrix.indices[:end], matrix.indptr[: count + 1])
    return sparse.csr_array(arrays, shape=(count, matrix.shape[1]))
