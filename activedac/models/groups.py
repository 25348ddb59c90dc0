"""Finding copies of talk, which would make a model seem better than it is on new talk."""

import numpy as np
import pandas as pd

from activedac.dialogue import Utterances


def holdout_groups(utterances: Utterances) -> np.ndarray:
    """Number each row's group, from 0 in order of first appearance.

    A group is a dialogue together with its copies, whatever their case and spacing. An utterance
    that stands alone is a group of its own: "thanks" recurs in new data too, so it is no copy.
    """
    dialogues = pd.factorize(utterances.dialogue)[0]
    spoken = text_hashes(utterances)[np.argsort(dialogues, kind="stable")]
    ends = np.cumsum(np.bincount(dialogues)).tolist()
    identities = [
        spoken[start:end].tobytes() if end - start > 1 else start
        for start, end in zip([0, *ends], ends, strict=False)
    ]
    return pd.factorize(np.array(identities, dtype=object))[0][dialogues]


def dialogues_of(utterances: Utterances, rows: np.ndarray) -> tuple[Utterances, np.ndarray]:
    """Only the dialogues that hold `rows`, which are quicker to hash, and the rows' new places."""
    dialogues = pd.factorize(utterances.dialogue)[0]
    kept = np.flatnonzero(np.isin(dialogues, dialogues[rows]))
    return utterances.take(kept), kept.searchsorted(rows)


def text_hashes(utterances: Utterances) -> np.ndarray:
    """A hash of each text, the same in every process. Case and spacing don't count."""
    texts, distinct = pd.factorize(utterances.text)
    plain = [" ".join(text.casefold().split()).encode(errors="replace") for text in distinct]
    return pd.util.hash_array(np.array(plain, dtype=object), categorize=False)[texts]
