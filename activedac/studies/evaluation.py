"""How a trained model does on labelled data."""

from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from activedac.dialogue import Utterances
from activedac.errors import UserError
from activedac.models.calibration import calibration_error
from activedac.models.choice import SeveralActs, are_equal
from activedac.models.groups import holdout_groups
from activedac.models.head import Head
from activedac.models.model import Model
from activedac.models.overlap import seen_in_training
from activedac.studies import metrics
from activedac.studies.thresholds import Outcomes

FEWEST_DIALOGUES = 5
_RESAMPLES = 1000
# More dialogues than this are resampled in random bundles, which gives the same interval sooner.
_MOST_BUNDLES = 2000
_BY_ROW = ("rows", "gold", "predicted", "confidence")


@dataclass(frozen=True, eq=False)
class Evaluation:
    """One head's predictions for the labelled `rows` of some `utterances`, and their scores.

    Attributes
    ----------
    name : str
        The data's name.
    acts : list of str
        The model's acts, then those that only the data has.
    gold, predicted : ndarray
        For each of `rows`, a position in `acts` or, with several acts, a line that marks them.
    confidence : ndarray
        For each of `rows`, the probability that the model gave its prediction.
    index : pandas.Index
        For each utterance, its label in the data frame that was given, or its row in the source.
    outcomes : Outcomes
        Of all the labelled rows. `rows` has only those that reach `min_confidence`.
    unscored : int
        The labels of speakers whom the dimension doesn't apply to.
    """

    model: Model
    head: Head
    name: str
    utterances: Utterances
    rows: np.ndarray
    acts: list[str]
    gold: np.ndarray
    predicted: np.ndarray
    confidence: np.ndarray
    index: pd.Index
    outcomes: Outcomes
    unscored: int = 0
    min_confidence: float = 0.0

    @property
    def dimensions(self) -> dict[str, Evaluation]:
        """Itself by the name of its dimension, as in `Evaluations`."""
        return {self.head.dimension.name: self}

    def above(self, min_confidence: float) -> Evaluation:
        """Of only the rows with that confidence."""
        if not (kept := self.confidence >= min_confidence).any():
            raise UserError(
                f"No prediction has a confidence of {min_confidence:g}. The highest is "
                f"{self.confidence.max():.2f}, so lower `min_confidence`."
            )
        arrays = {name: getattr(self, name)[kept] for name in _BY_ROW}
        return replace(self, min_confidence=min_confidence, **arrays)

    @property
    def kept(self) -> float:
        """The share of the labelled rows that reach `min_confidence`."""
        return len(self.rows) / len(self.outcomes.correct)

    @cached_property
    def correct(self) -> np.ndarray:
        """Whether each row's prediction is right."""
        return are_equal(self.gold, self.predicted)

    @cached_property
    def confusion(self) -> np.ndarray:
        """Counts of rows, as `metrics.confusion` gives them."""
        return metrics.confusion(self.gold, self.predicted, len(self.acts))

    @cached_property
    def scores(self) -> dict[str, float]:
        """`accuracy`, `micro_f1`, `macro_f1`, `uar` and `calibration_error`, from 0 to 1."""
        error = calibration_error(self.confidence, self.correct)
        return metrics.scores(self.confusion) | {"calibration_error": error}

    @property
    def dialogue_count(self) -> int:
        """The dialogues that have labels. Copies count once."""
        return int(self._groups.max()) + 1

    @cached_property
    def unit(self) -> str:
        """What the intervals resample: "dialogue", or "row" if every utterance stands alone."""
        return "row" if pd.Index(self.utterances.dialogue).is_unique else "dialogue"

    @cached_property
    def intervals(self) -> dict[str, tuple[float, float]]:
        """95% bootstrap intervals over dialogues. There are none if the dialogues are too few."""
        if self.dialogue_count < FEWEST_DIALOGUES:
            return {}
        rng, like = np.random.default_rng(0), self.confusion
        count = min(self.dialogue_count, _MOST_BUNDLES)
        bundles = rng.permutation(self.dialogue_count)[self._groups] % count
        counted = metrics.counted_cells(self.gold, self.predicted, len(self.acts))
        places, cells = pd.factorize(counted.ravel())
        owners = bundles.repeat(counted.shape[1])
        by_bundle = sparse.csr_array((np.ones(len(places)), (places, owners)))
        resampled = pd.DataFrame(
            metrics.scores(np.bincount(cells, by_bundle @ draws, like.size).reshape(like.shape))
            for draws in rng.multinomial(count, np.full(count, 1 / count), _RESAMPLES)
        )
        ends = resampled.quantile([0.025, 0.975])
        # A resample lacks some rare acts, which can shift all of them to one side of the score.
        return {
            name: (min(low, self.scores[name]), max(high, self.scores[name]))
            for name, (low, high) in ends.items()
        }

    @property
    def per_act(self) -> pd.DataFrame:
        """Each act's `precision`, `recall`, `f1` and `support`, the weakest first."""
        table = pd.DataFrame({"act": self._labels.tolist(), **metrics.per_class(self.confusion)})
        return table.iloc[metrics.weakest_first(self.confusion)]

    @property
    def coverage(self) -> pd.DataFrame:
        """For some thresholds, the `share` of rows with that `confidence` and their `accuracy`."""
        return self.outcomes.coverage()

    @property
    def thresholds(self) -> pd.DataFrame:
        """The `min_confidence` for some `wanted` accuracies, with its `share` and `accuracy`."""
        return self.outcomes.recommended()

    def threshold_for(self, accuracy: float) -> float | None:
        """The `min_confidence` for a wanted accuracy from 0 to 1, or None if none reaches it."""
        if not 0 <= accuracy <= 1:
            raise UserError(f"Give the accuracy from 0 to 1, such as 0.9, not {accuracy}.")
        return next(iter(self.outcomes.recommended((accuracy,))["min_confidence"]), None)

    @cached_property
    def mistakes(self) -> pd.DataFrame:
        """The rows that the model got wrong, the surest first, with the data's own index."""
        return self.mistakes_by_position.set_axis(self.index[self.mistakes_by_position.index])

    @cached_property
    def mistakes_by_position(self) -> pd.DataFrame:
        """`mistakes`, by position in `utterances`."""
        spoken = self.utterances.take(self.rows)
        columns = {"dialogue": spoken.dialogue, "speaker": spoken.speaker, "text": spoken.text}
        acts = {"act": self._cells(self.gold), "predicted_act": self._cells(self.predicted)}
        table = pd.DataFrame({**columns, **acts, "confidence": self.confidence}, self.rows)
        return table[~self.correct].sort_values("confidence", ascending=False, kind="stable")

    @cached_property
    def overlap(self) -> np.ndarray | None:
        """Whether the model was trained on each row, or None if its file doesn't say."""
        known = self.model.fingerprints
        return None if known is None else seen_in_training(known, self.utterances, self.rows)

    @property
    def _labels(self) -> np.ndarray:
        """`acts`, as numbers where the model's are."""
        return np.array([*self.head.acts.tolist(), *self.acts[len(self.head.acts) :]], object)

    def _cells(self, decisions: np.ndarray) -> np.ndarray:
        several = self.head.dimension.several
        return SeveralActs.answers(decisions, self.acts) if several else self._labels[decisions]

    @cached_property
    def _groups(self) -> np.ndarray:
        return pd.factorize(holdout_groups(self.utterances)[self.rows])[0]


@dataclass(frozen=True, eq=False)
class Evaluations:
    """The `Evaluation` of each of a model's `dimensions` that the data has labels in, by name."""

    dimensions: dict[str, Evaluation]

    @property
    def scores(self) -> dict[str, float]:
        """The mean of the dimensions' scores."""
        return pd.DataFrame(one.scores for one in self.dimensions.values()).mean().to_dict()
