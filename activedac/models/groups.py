"""Finding copies of talk, which would make a model seem better than it is on new talk."""

import numpy as np
import pandas as pd

from activedac.dialogue import Utterances

# Two dialogues don't share this many utterances in a row by chance, even scripted ones.
_PASSAGE = 12
# Of utterances that stand alone, this share may equal training ones by chance.
_CHANCE_OVERLAP = 0.02
_HASH_FACTOR = np.uint64(0x9E3779B97F4A7C15)


def holdout_groups(utterances: Utterances) -> np.ndarray:
    """Number each row's group, from 0 in order of first appearance.

    A group is a dialogue together with its copies, whatever their case and spacing. An utterance
    that stands alone is a group of its own: "thanks" recurs in new data too, so it is no copy.
    """
    dialogues = pd.factorize(utterances.dialogue)[0]
    spoken = _text_hashes(utterances)[np.argsort(dialogues, kind="stable")]
    ends = np.cumsum(np.bincount(dialogues)).tolist()
    identities = [
        spoken[start:end].tobytes() if end - start > 1 else start
        for start, end in zip([0, *ends], ends, strict=False)
    ]
    return pd.factorize(np.array(identities, dtype=object))[0][dialogues]


def fingerprints(utterances: Utterances) -> np.ndarray:
    """A hash of each row in the passage around it, by which it is recognised in other data."""
    dialogues = pd.factorize(utterances.dialogue)[0]
    order = np.argsort(dialogues, kind="stable")
    spoken, sizes = _text_hashes(utterances)[order], np.bincount(dialogues)
    ends, lengths = np.repeat(np.cumsum(sizes), sizes), np.repeat(sizes.clip(max=_PASSAGE), sizes)
    places = np.arange(len(order))
    starts = np.minimum(places, ends - lengths)
    hashes = (places - starts).astype(np.uint64)
    for step in range(_PASSAGE):
        hashes = hashes * _HASH_FACTOR + spoken[starts + np.minimum(step, lengths - 1)]
    return hashes[np.argsort(order)]


def seen_in_training(known: np.ndarray, utterances: Utterances, rows: np.ndarray) -> np.ndarray:
    """Whether each of `rows` is among the training rows, whose `fingerprints` are `known`."""
    seen = np.isin(fingerprints(utterances)[rows], known)
    dialogues = pd.factorize(utterances.dialogue)[0]
    alone = np.bincount(dialogues)[dialogues[rows]] == 1
    return seen & ~alone if np.mean(seen & alone) <= _CHANCE_OVERLAP else seen


def _text_hashes(utterances: Utterances) -> np.ndarray:
    """A hash of each text, the same in every process. Case and spacing don't count."""
    texts, distinct = pd.factorize(utterances.text)
    plain = [" ".join(text.casefold().split()).encode(errors="replace") for text in distinct]
    return pd.util.hash_array(np.array(plain, dtype=object), categorize=False)[texts]
