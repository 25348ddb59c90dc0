"""What another model's predictions give: a block of features, and guesses of the same acts."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
from scipy import sparse

from activedac.dialogue import Utterances
from activedac.errors import UserError
from activedac.features.analysis import PREVIOUS, Analysis
from activedac.features.block import Arrays, Block, Transform
from activedac.features.settings import FeatureSettings
from activedac.guesses import Guesses
from activedac.models.model import Model
from activedac.scheme import Dimension
lazy from activedac.readers import resolve_act

STARTING_MODEL = "starting model"
_LEAST_PROBABILITY = 0.01
_SAMPLE_ROWS = 20_000
_PREVIOUS_WEIGHT = 0.5


def source_probabilities(source: Model, utterances: Utterances) -> np.ndarray:
    """Rows by the source's acts, from the text alone: its numeric columns are another corpus's."""
    return source.probabilities(replace(utterances, dense=None)).astype(np.float32)


def source_guesses(
    source: Model, utterances: Utterances, dimension: Dimension, acts: Sequence[str]
) -> Guesses | None:
    """The source's probabilities, where its best act is one of `acts`. None if no name is alike."""
    meant = [resolve_act(str(name), acts) for name in source.acts]
    same_name = np.array([[act == name for act in acts] for name in meant], dtype=bool)
    if not same_name.any():
        return None
    probabilities = source_probabilities(source, utterances)
    covered = same_name.any(axis=1)[probabilities.argmax(axis=1)]
    table = (probabilities @ same_name).clip(max=1)
    table *= covered[:, None] & (table >= _LEAST_PROBABILITY)
    return Guesses(STARTING_MODEL, dimension.name, tuple(acts), sparse.csr_array(table), covered)


class StartFrom(Block):
    """The square roots of the source's probabilities, for an utterance and the one before it.

    The block holds the whole source model, so the file that it came from is not needed again.
    """

    name = "start_from"
    source_name = STARTING_MODEL
    description = "the acts that the starting model predicts"

    def __init__(self, source: Model, file: bytes, settings: FeatureSettings) -> None:
        self.source, self._file = source, file
        self.path, self.before, self.after = settings.start_from, settings.before, settings.after

    def fit(self, utterances: Utterances, analysis: Analysis, rows: np.ndarray) -> None:
        if (ahead := self.source.features.after) > self.after:
            raise UserError(
                f"{self.path} looks at later utterances. Give `after={ahead}` too, or start from "
                "a model that doesn't."
            )
        roots = np.sqrt(source_probabilities(self.source, utterances.take(rows[:_SAMPLE_ROWS])))
        self.centre = roots.mean(axis=0)
        self.spread = np.sqrt(roots.var(axis=0).sum(keepdims=True)) + 1e-3

    @property
    def width(self) -> int:
        return len(self.centre) * (2 if self.before else 1)

    @property
    def history_needed(self) -> int:
        return self.source.history_needed + 1

    def prepare(self, utterances: Utterances, analysis: Analysis, rows: np.ndarray) -> Transform:
        roots = np.sqrt(source_probabilities(self.source, utterances))
        own = (roots - self.centre) / self.spread

        def columns(chunk: np.ndarray) -> np.ndarray:
            previous = analysis.links[chunk, PREVIOUS]
            before = own[previous] * np.float32(_PREVIOUS_WEIGHT) * (previous >= 0)[:, None]
            return np.hstack([own[chunk], before]) if self.before else own[chunk]

        return columns

    def guesses(
        self, utterances: Utterances, dimension: Dimension, acts: Sequence[str]
    ) -> list[Guesses]:
        """The source's guesses of those `acts` that it has under the same names, if any."""
        found = source_guesses(self.source, utterances, dimension, acts)
        return [found] if found else []

    def column_names(self) -> list[str]:
        places = ("", "previous ") if self.before else ("",)
        return [f"{place}{act}" for place in places for act in self.source.acts]

    def to_arrays(self) -> dict[str, np.ndarray]:
        file = np.frombuffer(self._file, "u1")
        return {"model": file, "centre": self.centre, "spread": self.spread}

    def load_arrays(self, arrays: Arrays) -> None:
        self.centre, self.spread = arrays["centre"], arrays["spread"]
