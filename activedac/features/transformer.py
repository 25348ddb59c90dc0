"""Utterances to a sparse matrix, as a scikit-learn transformer."""

from collections.abc import Mapping
from dataclasses import fields
from typing import Any, Self

import numpy as np
from scipy import sparse
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted
from threadpoolctl import threadpool_limits

from activedac.dialogue import as_utterances
from activedac.errors import UserError
from activedac.features.analysis import REACH, Analysis, analyse
from activedac.features.cues import Recipe
from activedac.features.embedding import WIDTH, Embedding, sample_stretches
from activedac.features.recipes import default_recipe, paper_recipe
from activedac.features.settings import FeatureSettings
from activedac.features.vocabulary import Vocabulary

_VOCABULARY_LIMIT = 120_000
_VOCABULARY_ROWS = 250_000
_DENSE_WEIGHT = 0.4


class DialogueFeatures(TransformerMixin, BaseEstimator):
    """Features of each utterance, of `before` earlier ones and of `after` later ones.

    Input is `Utterances`, a data frame or a list of texts. No label is ever looked at.
    """

    # A speaker's last utterance but one is two links away.
    history_needed = 2 * REACH

    def __init__(
        self,
        features: str = FeatureSettings.features,
        before: int = FeatureSettings.before,
        after: int = FeatureSettings.after,
    ) -> None:
        self.features = features
        self.before = before
        self.after = after

    @classmethod
    def from_settings(cls, settings: FeatureSettings) -> Self:
        """An unfitted transformer for these settings."""
        return cls(**{f.name: getattr(settings, f.name) for f in fields(FeatureSettings)})

    def fit(
        self,
        X: Any,
        y: Any = None,
        rows: np.ndarray | None = None,
        analysis: Analysis | None = None,
    ) -> Self:
        """Learn the columns from `rows` of X (default: all). `analysis` saves `analyse(X)`."""
        FeatureSettings(**self.get_params())
        utterances = as_utterances(X)
        analysis = analysis or analyse(utterances)
        rows = np.arange(len(utterances)) if rows is None else np.asarray(rows, dtype=np.intp)
        if not len(rows):
            raise UserError("There are no utterances to learn features from.")
        self.embedding_: Embedding | None = None
        if self.features == "paper":
            self.cues_ = Vocabulary.learn(paper_recipe(self.before, self.after), analysis, rows)
        else:
            recipe = default_recipe(self.before, self.after)
            sample = sample_stretches(rows, _VOCABULARY_ROWS)
            self.cues_ = Vocabulary.learn(recipe, analysis, sample, _VOCABULARY_LIMIT)
            # BLAS rounds differently with more threads, which would change later batches.
            with threadpool_limits(1):
                back = REACH if self.before else 0
                self.embedding_ = Embedding.learn(analysis, rows, back, self.after)
        dense = np.empty((1, 0)) if utterances.dense is None else utterances.dense[rows]
        known = np.ma.masked_invalid(dense.astype(np.float64))
        spread = known.std(axis=0).filled(0) * np.sqrt(dense.shape[1]) / _DENSE_WEIGHT
        self.dense_centre_ = known.mean(axis=0).filled(0)
        self.dense_spread_ = np.where(spread > 1e-12, spread, np.inf)
        return self

    def transform(
        self, X: Any, rows: np.ndarray | None = None, analysis: Analysis | None = None
    ) -> sparse.csr_matrix:
        """The matrix for `rows` of X (default: all). The other rows still serve as context."""
        if not hasattr(self, "cues_"):
            check_is_fitted(self)
        utterances = as_utterances(X)
        analysis = analysis or analyse(utterances)
        rows = np.arange(len(utterances)) if rows is None else np.asarray(rows, dtype=np.intp)
        given, wanted = utterances.dense, len(self.dense_centre_)
        if wanted and given is not None and given.shape[1] != wanted:
            raise UserError(
                f"The model was trained with {wanted} dense columns but got {given.shape[1]}. "
                "Give the same columns, or none."
            )
        embed = self.embedding_.columns(analysis) if self.embedding_ else None

        def dense_columns(chunk: np.ndarray) -> np.ndarray:
            columns = embed(chunk) if embed else np.empty((len(chunk), 0), dtype=np.float32)
            if not wanted or given is None:
                return columns
            scaled = (given[chunk] - self.dense_centre_) / self.dense_spread_
            return np.hstack([columns, np.where(np.isfinite(scaled), scaled, 0)], dtype=np.float32)

        return self.cues_.matrix(analysis, rows, dense_columns, self.width - len(self.cues_))

    def fit_transform(
        self,
        X: Any,
        y: Any = None,
        rows: np.ndarray | None = None,
        analysis: Analysis | None = None,
    ) -> sparse.csr_matrix:
        """Learn from `rows` of X, and return the matrix for all of X."""
        utterances = as_utterances(X)
        analysis = analysis or analyse(utterances)
        return self.fit(utterances, y, rows, analysis).transform(utterances, None, analysis)

    @property
    def width(self) -> int:
        """Columns in all: cues, then the embedding, then the second modality."""
        return len(self.cues_) + (WIDTH if self.embedding_ else 0) + len(self.dense_centre_)

    @property
    def block_columns(self) -> dict[str, slice]:
        """The columns of each block of features, by its name."""
        numeric = self.width - len(self.dense_centre_)
        return {
            "cues": slice(0, len(self.cues_)),
            "embedding": slice(len(self.cues_), numeric),
            "numeric": slice(numeric, self.width),
        }

    def to_arrays(self) -> dict[str, np.ndarray]:
        """Everything learned, recipes too, so that a later recipe leaves saved models alone."""
        parts = {"cues": self.cues_, "centre": self.dense_centre_, "spread": self.dense_spread_}
        if self.embedding_:
            parts |= {f"embedding.{name}": part for name, part in vars(self.embedding_).items()}
        arrays = {}
        for name, part in parts.items():
            if isinstance(part, Vocabulary):
                arrays[f"{name}.keys"] = part.keys
                arrays |= {f"{name}.{key}": array for key, array in part.recipe._asdict().items()}
            else:
                arrays[name] = part
        return arrays

    def load_arrays(self, arrays: Mapping[str, np.ndarray]) -> Self:
        """Become fitted from what `to_arrays` gave. Raises KeyError or ValueError on damage."""

        def part(name: str) -> Any:
            if name in arrays:
                return arrays[name]
            recipe = Recipe(*(arrays[f"{name}.{key}"] for key in Recipe._fields))
            return Vocabulary(recipe.checked(), arrays[f"{name}.keys"])

        self.cues_, self.dense_centre_, self.dense_spread_ = map(part, ("cues", "centre", "spread"))
        self.embedding_ = None
        if self.features != "paper":
            parts = (part(f"embedding.{field.name}") for field in fields(Embedding))
            self.embedding_ = Embedding(*parts).checked()
        return self
