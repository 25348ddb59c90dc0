"""How a trained model does on labelled data."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np
import pandas as pd
from scipy import sparse

from activedac.dialogue import NO_ACT, Corpus, Utterances
from activedac.errors import UserError
from activedac.models.calibration import calibration_error
from activedac.models.groups import holdout_groups
from activedac.models.learner import check_act_count
from activedac.models.model import Model
from activedac.models.overlap import seen_in_training
from activedac.readers import resolve_act, split_sentences
from activedac.readers.python_input import as_utterances
from activedac.studies import metrics
from activedac.wording import listed

FEWEST_DIALOGUES = 5
_RESAMPLES = 1000
# More dialogues than this are resampled in random bundles, which gives the same interval sooner.
_MOST_BUNDLES = 2000
_THRESHOLDS = (0, 0.5, 0.6, 0.7, 0.8, 0.9, 0.95, 0.99)


@dataclass(frozen=True, eq=False)
class Evaluation:
    """A model's predictions for the labelled `rows` of some `utterances`, and their scores.

    Attributes
    ----------
    name : str
        The data's name.
    acts : list of str
        The model's acts, then those that only the data has.
    gold, predicted : ndarray
        For each of `rows`, a position in `acts`.
    confidence : ndarray
        For each of `rows`, the probability that the model gave its prediction.
    index : pandas.Index
        For each utterance, its label in the data frame that was given, or its row in the source.
    """

    model: Model
    name: str
    utterances: Utterances
    rows: np.ndarray
    acts: list[str]
    gold: np.ndarray
    predicted: np.ndarray
    confidence: np.ndarray
    index: pd.Index

    @classmethod
    def of(cls, model: Model, corpus: Corpus) -> Evaluation:
        """Predict the corpus. Its unlabelled rows are context, and are not scored."""
        if model.recipe.get("sentences"):
            corpus = split_sentences(corpus, model.recipe.get("abbreviations", ()))
        rows = np.flatnonzero(corpus.acts != NO_ACT)
        if not len(rows):
            raise UserError(
                f"{corpus.name} has no acts to compare with. Name their column with `act_column`, "
                "or use `activedac predict`."
            )
        known = [str(act) for act in model.acts]
        places, spellings = pd.factorize(corpus.acts[rows])
        check_act_count(len(spellings))
        given = [resolve_act(spelling, known) or spelling for spelling in spellings]
        if set(given).isdisjoint(known):
            raise UserError(
                f"The model's acts are {listed(known)}, and {corpus.name} has none of them.\n"
                "Choose its acts with `act_column` or `tagset`."
            )
        acts = list(dict.fromkeys([*known, *given]))
        utterances = as_utterances(corpus, model.dense_names)
        names, confidence = model.predict(utterances)
        gold = pd.Index(acts).get_indexer(given)[places]
        predicted = pd.Index(model.acts).get_indexer(names[rows])
        index = corpus.table.index if corpus.index is None else corpus.index[corpus.table.index]
        results = gold, predicted, confidence[rows]
        return cls(model, corpus.name, utterances, rows, acts, *results, index)

    @cached_property
    def correct(self) -> np.ndarray:
        """Whether each row's prediction is right."""
        return self.gold == self.predicted

    @cached_property
    def confusion(self) -> np.ndarray:
        """Counts of rows, true acts by predicted acts."""
        return metrics.confusion(self.gold, self.predicted, len(self.acts))

    @cached_property
    def scores(self) -> dict[str, float]:
        """`accuracy`, `macro_f1`, `uar` and `calibration_error`, from 0 to 1."""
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
        rng, size = np.random.default_rng(0), len(self.acts)
        count = min(self.dialogue_count, _MOST_BUNDLES)
        bundles = rng.permutation(self.dialogue_count)[self._groups] % count
        places, cells = pd.factorize(self.gold * size + self.predicted)
        by_bundle = sparse.csr_array((np.ones(len(places)), (places, bundles)))
        resampled = pd.DataFrame(
            metrics.scores(np.bincount(cells, by_bundle @ draws, size**2).reshape(size, size))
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
        kept = {least: self.confidence >= least for least in _THRESHOLDS}
        rows = [
            (c, mask.mean(), self.correct[mask].mean()) for c, mask in kept.items() if mask.any()
        ]
        return pd.DataFrame(rows, columns=["confidence", "share", "accuracy"])

    @cached_property
    def mistakes(self) -> pd.DataFrame:
        """The rows that the model got wrong, the surest first, with the data's own index."""
        return self.mistakes_by_position.set_axis(self.index[self.mistakes_by_position.index])

    @cached_property
    def mistakes_by_position(self) -> pd.DataFrame:
        """`mistakes`, by position in `utterances`."""
        names, spoken = self._labels, self.utterances.take(self.rows)
        columns = {"dialogue": spoken.dialogue, "speaker": spoken.speaker, "text": spoken.text}
        acts = {"act": names[self.gold], "predicted_act": names[self.predicted]}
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
        return np.array([*self.model.acts.tolist(), *self.acts[len(self.model.acts) :]], object)

    @cached_property
    def _groups(self) -> np.ndarray:
        return pd.factorize(holdout_groups(self.utterances)[self.rows])[0]
