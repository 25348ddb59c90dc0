"""Ranking acts before anyone has answered, from a starting model or an encoder."""

from collections.abc import Mapping
from pathlib import Path

import numpy as np
from scipy.special import softmax
from sklearn.metrics.pairwise import cosine_similarity

from activedac.dialogue import Utterances
from activedac.features.encoder import without_marks
from activedac.features.pretrained import Encoder
from activedac.models.settings import ModelSettings
from activedac.models.start_from import source_probabilities
from activedac.models.storage import read_model
from activedac.readers import resolve_act

# Turns cosine similarities into rough probabilities, as sentence encoders do in training.
_SIMILARITY_SCALE = 20


def suggest_acts(
    settings: ModelSettings,
    utterances: Utterances,
    rows: np.ndarray,
    descriptions: Mapping[str, str],
) -> np.ndarray | None:
    """Score the acts for `rows` without any label.

    Parameters
    ----------
    settings : ModelSettings
        A `start_from` model speaks for the acts that it has under the same names. An `encoder`
        shares out what is left, by how like an utterance each act's name and description are.
    utterances : Utterances
        The rows with their context.
    rows : array of int
    descriptions : mapping of str to str
        Each act's description, which may be empty.

    Returns
    -------
    array or None
        Rough probabilities, rows by acts. None if nothing speaks for any act.
    """
    acts = list(descriptions)
    scores = np.zeros((len(rows), len(acts)), dtype=np.float32)
    if not scores.size:
        return None
    if settings.start_from:
        source = read_model(Path(settings.start_from))
        probabilities = source_probabilities(source, utterances)[rows]
        for column, name in enumerate(source.acts):
            if act := resolve_act(str(name), acts):
                scores[:, acts.index(act)] += probabilities[:, column]
    if settings.encoder:
        encoder = Encoder.find(settings.encoder)
        meanings = [
            f"{act.replace('_', ' ')}. {text}".strip() for act, text in descriptions.items()
        ]
        texts = [without_marks(text) for text in utterances.text[rows]]
        similarity = cosine_similarity(encoder.vectors(texts), encoder.vectors(meanings))
        left = 1 - scores.sum(axis=1, keepdims=True)
        scores += left * softmax(_SIMILARITY_SCALE * similarity, axis=1)
    return scores if scores.any() else None
