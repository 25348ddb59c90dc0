"""Each trial's training, validation and test rows. Which act a row has plays no part."""

from dataclasses import astuple, replace
from typing import Any, NamedTuple

import numpy as np
import pandas as pd

from activedac.dialogue import NO_ACT, Corpus, PublishedSplit
from activedac.errors import UserError
from activedac.models.groups import holdout_groups
from activedac.readers.acts import tidy
from activedac.readers.cells import column_text
from activedac.readers.columns import named_column
from activedac.studies.multitask.settings import MultitaskSettings

_USUAL_SPLIT = PublishedSplit("dialogue", validation_share=0.2, test_share=0.1)
_ENOUGH_DIALOGUES = 5


class Parts(NamedTuple):
    """`training` also has rows with no act, for the auxiliary tasks. The others have none."""

    training: np.ndarray
    validation: np.ndarray
    test: np.ndarray

    @property
    def untested(self) -> np.ndarray:
        """The training and validation rows."""
        return np.union1d(self.training, self.validation)


class Splitter:
    """Holds out whole utterances, dialogues or the values of a column."""

    def __init__(self, corpus: Corpus, settings: MultitaskSettings) -> None:
        given: dict[str, Any] = {
            "unit": settings.split,
            "validation_share": settings.validation_share,
            "test_share": settings.test_share,
        }
        changes = {name: value for name, value in given.items() if value is not None}
        self.split = replace(corpus.published_split or _USUAL_SPLIT, **changes)
        unit, validation_share, test_share = astuple(self.split)
        if not (min(validation_share, test_share) > 0 and validation_share + test_share < 1):
            raise UserError(
                "`validation_share` and `test_share` must be above 0, and together below 1."
            )
        self.labelled, self.seed = corpus.acts != NO_ACT, settings.seed
        self._validation_share_of_rest = validation_share / (1 - test_share)
        self.rows = np.arange(len(corpus))
        self.dialogues = self.rows if unit == "utterance" else holdout_groups(corpus.utterances)
        self.groups = self.dialogues
        if unit not in ("utterance", "dialogue"):
            column = named_column(list(corpus.table.columns), unit, corpus.name)
            values = [tidy(cell).casefold() for cell in column_text(corpus.table[column])]
            self.groups = pd.factorize(np.array(values, dtype=object))[0]
        sizes = np.bincount(self.groups, self.labelled)
        if sizes.sum() - sizes.max() < 2 or sizes.sum() < 10:
            raise UserError(
                f"There are too few labels to hold out by {unit}: {sizes.sum():.0f}, in "
                f"{np.count_nonzero(sizes)} of them. Label more"
                f"{'' if unit == 'utterance' else ', or use `split=utterance`'}."
            )

    def parts(self, trial: int | None) -> Parts:
        """Every row is tested once before any is again. With `trial` None, no row is tested."""
        test = np.zeros(len(self.rows), dtype=bool)
        if trial is not None:
            test = self._held_out(self.groups, self.labelled, self.split.test_share, trial, [0])
        rest = self.labelled & ~test
        enough = len(np.unique(self.dialogues[rest])) >= _ENOUGH_DIALOGUES
        groups, stream = self.dialogues if enough else self.rows, [1, trial or 0]
        validation = self._held_out(groups, rest, self._validation_share_of_rest, 0, stream) & ~test
        masks = ~test & ~validation, validation & self.labelled, test & self.labelled
        return Parts(*map(np.flatnonzero, masks))

    def _held_out(
        self, groups: np.ndarray, usable: np.ndarray, share: float, turn: int, stream: list[int]
    ) -> np.ndarray:
        candidates = np.unique(groups[usable])
        count = max(min(round(share * len(candidates)), len(candidates) - 1), 1)
        turns = round(len(candidates) / count)
        rng = np.random.default_rng([self.seed, turn // turns, *stream])
        order = np.roll(rng.permutation(candidates), -(turn % turns) * count)
        return np.isin(groups, order[:count])
