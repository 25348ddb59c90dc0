"""The network's input: the usual features, more of the context's wording, and rarity weights."""

from dataclasses import dataclass

import numpy as np
from scipy import sparse

from activedac.dialogue import Utterances
from activedac.features.analysis import Stream, Trait, sample_stretches
from activedac.features.cue_block import Cues
from activedac.features.cues import OTHER, OWN, OWN_SECOND_LAST, SELF, Grams, Joint, compile_recipe
from activedac.features.encoder import Encoded
from activedac.features.numeric import Numeric
from activedac.features.recipes import QUESTION, default_cues
from activedac.features.transformer import DialogueFeatures, default_blocks
from activedac.models.building import make_features
from activedac.models.calibration import Calibration
from activedac.models.settings import ModelSettings
from activedac.svm import linear_scores, padded

# Who speaks may be an auxiliary task, and these cues are weighted by rarity already.
_LEFT_OUT = ("cues", "roles", "words", "characters")
_VOCABULARY_LIMIT = 200_000
_VOCABULARY_ROWS = 100_000
# The mean squared length of a row, for which the learning rate was chosen.
_ROW_ENERGY = 5.0
_ENCODER_WEIGHT = 1.7  # chosen on validation rows
# Calibration starts from an SVM's scale, on which the best score is near 0 and the rest near -1.
_LOGITS_PER_SCORE, _MEAN_SCORE = 3.5, -0.8


@dataclass(frozen=True, eq=False)
class Inputs:
    """`matrix` has a row for every utterance: `features`' own, each column times its `scale`."""

    features: DialogueFeatures
    scale: np.ndarray
    matrix: sparse.csr_array

    @classmethod
    def learn(cls, utterances: Utterances, rows: np.ndarray, settings: ModelSettings) -> Inputs:
        """Only `rows` shape the columns. No label of any task is looked at."""
        window = settings.before, settings.after
        recipe = compile_recipe(default_cues(*window) + _more_cues(*window))
        cues = Cues(recipe, _VOCABULARY_LIMIT, _VOCABULARY_ROWS)
        features = make_features(settings)
        others = [b for b in features.blocks or default_blocks(settings) if b.name not in _LEFT_OUT]
        features.set_params(blocks=[cues, *others])
        matrix = features.fit_transform(utterances, rows=rows)
        sample = sample_stretches(rows, _VOCABULARY_ROWS)
        scale = _rarity(matrix[sample], features.block_columns)
        matrix.data *= scale[matrix.indices]
        return cls(features, scale, matrix)

    def text_only(self) -> sparse.csr_array:
        """The matrix without the user's numeric columns."""
        numeric = self.features.block_columns[Numeric.name]
        return self.matrix[:, np.delete(np.arange(self.matrix.shape[1]), numeric)]

    def calibration(
        self, weights: np.ndarray, rows: np.ndarray, classes: np.ndarray
    ) -> Calibration:
        """From `rows` that `weights` were not trained on."""
        scores = linear_scores(self.matrix, rows, padded(_as_scores(weights)), weights.shape[1])
        return Calibration.learn(scores, classes)

    def model_weights(self, weights: np.ndarray) -> np.ndarray:
        """Weights over `matrix` as an ordinary model has them: over `features`' own columns."""
        return _as_scores(weights) * np.append(self.scale, 1)[:, None]


def _as_scores(weights: np.ndarray) -> np.ndarray:
    weights = (weights - weights.mean(axis=1, keepdims=True)) / _LOGITS_PER_SCORE
    weights[-1] += _MEAN_SCORE
    return weights


def _more_cues(before: int, after: int) -> list[Grams | Joint]:
    """Cues that help with thousands of labels, but would slow each round of active learning."""
    tokens, words = Stream.TOKENS, Stream.WORDS
    cues: list[Grams | Joint] = [
        Grams(0.7, SELF, tokens, 2),
        Grams(0.5, SELF, words, 2, skips=3),
        Grams(0.4, SELF, tokens, 1, only_if=QUESTION),
    ]
    for offset in [*range(-before, 0), *range(1, after + 1)]:
        cues += [Grams(0.45 / abs(offset) ** 0.5, offset, tokens, n) for n in (1, 2)]
    if before:
        first, last = Trait.FIRST_TOKENS, Trait.LAST_TOKENS
        cues += [Grams(0.3, OWN, tokens, 2), Grams(0.3, OTHER, tokens, 2), Grams(0.4, -1, words, 3)]
        cues += [Grams(0.25, OWN_SECOND_LAST, Stream.FLUENT, 1)]
        cues += [
            Joint(0.2, [(SELF, edge), (SELF, Trait.NEW_SPEAKER), (-1, QUESTION)])
            for edge in (first, first + 1, last, last + 1)
        ]
        cues += [
            Joint(0.2, [(SELF, own), (-1, heard)])
            for own in (first, first + 1, Trait.SHORT_TEXT)
            for heard in (first, last + 1)
        ]
    return cues


def _rarity(matrix: sparse.csr_array, blocks: dict[str, slice]) -> np.ndarray:
    """Inverse document frequency for cues, and their mean weight for the dense columns."""
    counts = np.bincount(matrix.indices, minlength=matrix.shape[1])
    scale = np.log((matrix.shape[0] + 1) / (counts + 1)) + 1
    scale[blocks[Cues.name].stop :] = np.average(scale, weights=counts)
    scale[blocks.get(Encoded.name, slice(0))] *= _ENCODER_WEIGHT
    energy = np.square(matrix.data * scale[matrix.indices]).sum() / matrix.shape[0]
    return (scale * np.sqrt(_ROW_ENERGY / energy)).astype(np.float32)
