"""How each role talks, so that a speaker's role can be told without their name.

A participant is one speaker in one dialogue.
"""

from dataclasses import dataclass
from typing import NamedTuple, Self

import numpy as np

from activedac.features.analysis import Analysis, Stream, Trait
from activedac.features.cues import SELF, Grams, Joint, compile_recipe
from activedac.features.vocabulary import Vocabulary

# Saved models rely on this recipe. The commonest words show a role, and rarer ones the topic.
_RECIPE = compile_recipe(
    [Grams(1, SELF, Stream.TOKENS, 1), Joint(0.5, [(SELF, Trait.ROUGH_LENGTH)])]
)
_WORDS = 100
_FOLDS = 3
# Splitting a single bell curve in two gives a separation of 1.3. Corpora without roles reach 1.5,
# and those with roles start at 2.9 (`experiments/speakers.py separation`).
CLEAR_SEPARATION = 2
_FEWEST_PAIRS = 8


class Participants(NamedTuple):
    """Each row's participant, and each participant's first row, dialogue and number of rows."""

    of_row: np.ndarray
    first_rows: np.ndarray
    dialogues: np.ndarray
    sizes: np.ndarray

    @classmethod
    def find(cls, dialogues: np.ndarray, speakers: np.ndarray) -> Self:
        """From the numbers of each row's dialogue and speaker. They come dialogue by dialogue."""
        pairs = dialogues << 32 | speakers
        _, first_rows, of_row, sizes = np.unique_all(pairs)
        return cls(of_row, first_rows, dialogues[first_rows], sizes)

    def means(self, values: np.ndarray) -> np.ndarray:
        """The mean of `values`, which has a row an utterance, for each participant."""
        sums = [np.bincount(self.of_row, column, len(self.sizes)) for column in values.T]
        return np.column_stack(sums) / self.sizes[:, None]

    def main_pairs(self) -> np.ndarray:
        """The two participants who speak most in each dialogue that has two."""
        order = np.lexsort([-self.sizes, self.dialogues])
        _, firsts, counts = np.unique(self.dialogues, return_index=True, return_counts=True)
        firsts = firsts[counts > 1]
        return np.column_stack([order[firsts], order[firsts + 1]])


def common_words(analysis: Analysis, rows: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    """The keys of the commonest words, and the dense matrix of `rows` by those words."""
    vocabulary = Vocabulary.learn(_RECIPE, analysis, rows, _WORDS)
    return vocabulary.keys, vocabulary.matrix(analysis, rows).toarray()


def sort_pairs(profiles: np.ndarray) -> tuple[np.ndarray, float]:
    """Put the two speakers of each dialogue in the same order of roles, by their words alone.

    If there are two roles, the differences between each pair's word frequencies all lie along one
    axis, in one direction or the other. The leading eigenvector of their cosines says which.

    Parameters
    ----------
    profiles : ndarray
        Word frequencies: dialogues, by their two speakers, by words.

    Returns
    -------
    reverse : ndarray of bool
        The pairs to turn round.
    separation : float
        How alike the differences then are, in direction and in length: the lesser ratio of mean
        to standard deviation. It is reduced to allow for chance among few pairs.
    """
    if len(profiles) < _FEWEST_PAIRS:
        return np.zeros(len(profiles), dtype=bool), 0.0
    differences = np.sqrt(profiles[:, 0]) - np.sqrt(profiles[:, 1])
    lengths = np.linalg.norm(differences, axis=1) + 1e-9
    cosines = differences @ differences.T / np.outer(lengths, lengths)
    np.fill_diagonal(cosines, 0)
    signs = np.sign(np.linalg.eigh(cosines)[1][:, -1])
    separation = min(x.mean() / (x.std() + 1e-9) for x in (signs * (cosines @ signs), lengths))
    return signs < 0, separation * (1 - len(signs) ** -0.5)


@dataclass(eq=False)
class SpeakingStyles:
    """A linear score for each role, and how a participant's mean score varies around its role's.

    Attributes
    ----------
    words : ndarray
        The keys of the words that count.
    weights : ndarray
        Words by roles.
    centres : ndarray
        A row for each role: the mean scores of its participants.
    variances : ndarray
        The scores' variance between the participants of a role, and between one's utterances.
    """

    words: np.ndarray
    weights: np.ndarray
    centres: np.ndarray
    variances: np.ndarray

    def __post_init__(self) -> None:
        count = len(self.centres)
        shapes = self.weights.shape, self.centres.shape, self.variances.shape
        if shapes != ((len(self.words), count), (count, count), (2,)):
            raise ValueError("the speaking styles are malformed")
        self._vocabulary = Vocabulary(_RECIPE, self.words.astype(np.int64))

    @classmethod
    def learn(
        cls, words: np.ndarray, matrix: np.ndarray, participants: Participants, members: np.ndarray
    ) -> Self:
        """Fit a ridge regression from words to roles, and measure it on held-out dialogues.

        `members` has a row for each participant, with a 1 for their role if it is known.
        """
        targets = members[participants.of_row]
        used = targets.any(axis=1)
        folds = participants.dialogues[participants.of_row] % _FOLDS
        parts = [_ridge(matrix, targets, used & (folds != fold)) for fold in range(_FOLDS)]
        scores = np.stack([matrix @ part for part in parts])[folds, np.arange(len(folds))]
        centres = targets.T @ scores / targets.sum(axis=0).clip(1)[:, None]
        own_means = participants.means(scores)[participants.of_row]
        between, within = (own_means - targets @ centres)[used], (scores - own_means)[used]
        # A row's scores add up to 0, so they vary in one direction fewer than there are roles.
        free = members.shape[1] - 1
        variances = [np.sum(part**2) / len(part) / free + 1e-6 for part in (between, within)]
        return cls(words, np.mean(parts, axis=0), centres, np.array(variances))

    @property
    def separation(self) -> float:
        """How far the roles' centres lie from their middle, in standard deviations."""
        return float(np.sqrt(self.centres.var(axis=0).sum() / self.variances[0]))

    def log_likelihoods(self, analysis: Analysis, participants: Participants) -> np.ndarray:
        """Participants by roles. The evidence grows with a participant's talk, up to a limit."""
        rows = np.arange(len(analysis.speakers))
        indptr, columns, values = self._vocabulary.sparse_rows(analysis, rows)
        owners = np.repeat(participants.of_row, np.diff(indptr))
        sizes = participants.sizes[:, None]
        sums = [np.bincount(owners, values * by[columns], len(sizes)) for by in self.weights.T]
        distances = np.sum(((np.column_stack(sums) / sizes)[:, None] - self.centres) ** 2, axis=2)
        return -distances / (2 * (self.variances[0] + self.variances[1] / sizes))


def _ridge(matrix: np.ndarray, targets: np.ndarray, used: np.ndarray) -> np.ndarray:
    inputs = matrix[used] - matrix[used].sum(axis=0) / max(used.sum(), 1)
    return np.linalg.solve(inputs.T @ inputs + np.eye(inputs.shape[1]), inputs.T @ targets[used])
