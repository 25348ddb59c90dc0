"""Recognising a model's training rows in other data, from hashes alone."""

import numpy as np
import pandas as pd

from activedac.dialogue import Utterances
from activedac.models.groups import text_hashes

# Two dialogues don't share this many utterances in a row by chance, even scripted ones.
_PASSAGE = 12
# Of utterances that stand alone, this share may equal training ones by chance.
_CHANCE_OVERLAP = 0.02
# A distinctive text has this many words, and occurs once. Between new dialogues of six corpora,
# under a tenth of such texts recurred.
_DISTINCTIVE_WORDS = 5
_CHANCE_DISTINCTIVE, _FEWEST_DISTINCTIVE = 0.2, 3
_HASH_FACTOR = np.uint64(0x9E3779B97F4A7C15)


def fingerprints(utterances: Utterances, rows: np.ndarray) -> np.ndarray:
    """What a model keeps of its labelled `rows`: a hash of each passage, and of each text."""
    return np.union1d(_passage_hashes(utterances)[rows], _text_keys(utterances.take(rows))[0])


def seen_in_training(known: np.ndarray, utterances: Utterances, rows: np.ndarray) -> np.ndarray:
    """Whether each of `rows` is among the training rows, whose `fingerprints` are `known`."""
    seen = np.isin(_passage_hashes(utterances)[rows], known)
    dialogues = pd.factorize(utterances.dialogue)[0]
    alone = np.bincount(dialogues)[dialogues[rows]] == 1
    if np.mean(seen & alone) <= _CHANCE_OVERLAP:
        seen &= ~alone
    seen[~seen] = _seen_out_of_context(known, utterances.take(rows[~seen]))
    return seen


def _seen_out_of_context(known: np.ndarray, utterances: Utterances) -> np.ndarray:
    """Sampling or shuffling breaks passages. Then known texts count, if distinctive ones recur."""
    keys, is_distinctive = _text_keys(utterances)
    recurring = np.isin(keys[is_distinctive], known)
    if recurring.sum() < max(_FEWEST_DISTINCTIVE, _CHANCE_DISTINCTIVE * len(recurring)):
        return np.zeros(len(keys), dtype=bool)
    return np.isin(keys >> 1, known >> 1)


def _text_keys(utterances: Utterances) -> tuple[np.ndarray, np.ndarray]:
    """A hash of each text, whose last bit says whether the text is distinctive; and that flag."""
    hashes = text_hashes(utterances)
    is_long = np.array([len(text.split()) >= _DISTINCTIVE_WORDS for text in utterances.text], bool)
    is_distinctive = is_long & ~pd.Index(hashes).duplicated(keep=False)
    return hashes << 1 | is_distinctive, is_distinctive


def _passage_hashes(utterances: Utterances) -> np.ndarray:
    """A hash of each row in the passage around it."""
    dialogues = pd.factorize(utterances.dialogue)[0]
    order = np.argsort(dialogues, kind="stable")
    spoken, sizes = text_hashes(utterances)[order], np.bincount(dialogues)
    ends, lengths = np.repeat(np.cumsum(sizes), sizes), np.repeat(sizes.clip(max=_PASSAGE), sizes)
    places = np.arange(len(order))
    starts = np.minimum(places, ends - lengths)
    hashes = (places - starts).astype(np.uint64)
    for step in range(_PASSAGE):
        hashes = hashes * _HASH_FACTOR + spoken[starts + np.minimum(step, lengths - 1)]
    return hashes[np.argsort(order)]
