"""Guesses that follow from what users give anyway: a codebook, an encoder or a starting model.

Each function returns None if it has no guess. Examples and descriptions are compared with only a
sample of a large corpus, since the model that their guesses teach speaks for the other rows.
"""

from collections.abc import Mapping, Sequence
from pathlib import Path

import numpy as np
from scipy import sparse
from scipy.special import softmax
lazy from sklearn.feature_extraction.text import TfidfVectorizer
lazy from sklearn.metrics.pairwise import cosine_similarity

from activedac.dialogue import Utterances
from activedac.guesses import Guesses
from activedac.models.settings import ModelSettings
from activedac.scheme import Dimension
lazy from activedac.features.encoder import without_marks
lazy from activedac.features.pretrained import Encoder
lazy from activedac.models.start_from import source_guesses
lazy from activedac.models.storage import read_model

EXAMPLES, DESCRIPTIONS = "examples", "descriptions"
_GUESSED_ROWS, _SEARCHED_ROWS = 5_000, 20_000
# A sample is made of stretches of talk, so that its rows keep their context.
_STRETCH = 100
_ROWS_PER_EXAMPLE, _LEAST_LIKENESS = 5, 0.3
# Turns cosine similarities into rough probabilities, as sentence encoders do in training.
_SIMILARITY_SCALE = 20


def from_examples(
    utterances: Utterances, dimension: Dimension, examples: Mapping[str, Sequence[str]]
) -> Guesses | None:
    """Give each act to the few rows whose words are most like one of its examples."""
    texts = [text for listed in examples.values() for text in listed]
    columns = np.repeat(np.arange(len(examples)), list(map(len, examples.values())))
    if not any(map(str.strip, texts)):
        return None
    rows = _sample(len(utterances), _SEARCHED_ROWS)
    vectorizer = TfidfVectorizer(token_pattern=r"\w+|[^\w\s]", sublinear_tf=True)
    vectors = vectorizer.fit_transform([*texts, *utterances.text[rows]])
    likeness = vectors[len(texts) :] @ vectors[: len(texts)].T
    nearest, best = np.ravel(likeness.argmax(axis=1)), likeness.max(axis=1).toarray().ravel()
    table = np.zeros((len(rows), len(examples)), dtype=np.float32)
    for example, column in enumerate(columns):
        alike = np.flatnonzero((nearest == example) & (best >= _LEAST_LIKENESS))
        table[alike[np.argsort(-best[alike], kind="stable")[:_ROWS_PER_EXAMPLE]], column] = 1
    return _guesses(EXAMPLES, dimension, list(examples), table, rows, len(utterances))


def from_descriptions(
    settings: ModelSettings,
    utterances: Utterances,
    dimension: Dimension,
    descriptions: Mapping[str, str],
) -> Guesses | None:
    """Guess by how like an utterance the `encoder` finds each act's name and description."""
    if not settings.encoder or len(descriptions) < 2:
        return None
    encoder, rows = Encoder.find(settings.encoder), _sample(len(utterances), _GUESSED_ROWS)
    meanings = [f"{act.replace('_', ' ')}. {text}".strip() for act, text in descriptions.items()]
    texts = [without_marks(text) for text in utterances.text[rows]]
    similarity = cosine_similarity(encoder.vectors(texts), encoder.vectors(meanings))
    table = softmax(_SIMILARITY_SCALE * similarity, axis=1)
    return _guesses(DESCRIPTIONS, dimension, list(descriptions), table, rows, len(utterances))


def from_starting_model(
    settings: ModelSettings, utterances: Utterances, dimension: Dimension, acts: Sequence[str]
) -> Guesses | None:
    """The `start_from` model's guesses of those `acts` that it has under the same names."""
    if not settings.start_from:
        return None
    return source_guesses(read_model(Path(settings.start_from)), utterances, dimension, acts)


def _sample(size: int, most: int) -> np.ndarray:
    """At most about `most` rows, spread evenly."""
    return np.flatnonzero(np.arange(size) // _STRETCH % -(-size // most) == 0)


def _guesses(
    source: str,
    dimension: Dimension,
    acts: Sequence[str],
    table: np.ndarray,
    rows: np.ndarray,
    size: int,
) -> Guesses | None:
    """From the probabilities of some `rows` out of `size`. A line of zeros is no guess."""
    lines, columns = np.nonzero(table)
    if not len(lines):
        return None
    cells = (table[lines, columns].astype(np.float32), (rows[lines], columns))
    probabilities = sparse.csr_array(cells, shape=(size, len(acts)))
    covered = np.diff(probabilities.indptr) > 0
    return Guesses(source, dimension.name, tuple(acts), probabilities, covered)
