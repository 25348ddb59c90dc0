"""Telling from the labels whom each dimension applies to."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from activedac.dialogue import Utterances
from activedac.scheme import EXCEPT

# Chance leaves a speaker with none of this many expected labels once in 22,000 times.
_EXPECTED_LABELS = 10
# Fewer are enough where the dimensions have no speaker in common, and this one has their own.
_LABELS_ELSEWHERE = 3
# More names than this are people's own, and other people will speak in later data.
_MOST_ROLES = 4


def coded_speakers(
    utterances: Utterances, labelled: np.ndarray, others: Sequence[np.ndarray]
) -> tuple[str, ...] | None:
    """A dimension's speakers, or None for everyone, from the masks of its and others' labels."""
    voices, names = pd.factorize(utterances.speaker)
    is_coded = np.bincount(voices, labelled) > 0
    if is_coded.all() or not is_coded.any():
        return None
    elsewhere = np.any([np.zeros_like(labelled), *others], axis=0)
    dialogues = pd.factorize(utterances.dialogue)[0]
    # Someone may have labelled only a stretch of a dialogue, so nothing is expected outside it.
    so_far = pd.Series(labelled).groupby(dialogues).cumsum().to_numpy()
    totals = np.bincount(dialogues, labelled)
    was_read = labelled | elsewhere | ((so_far > 0) & (so_far < totals[dialogues]))
    rates = totals / (np.bincount(dialogues, was_read & is_coded[voices]) + 1)
    is_left_out = np.bincount(voices, rates[dialogues] * was_read) >= _EXPECTED_LABELS
    if not elsewhere[is_coded[voices]].any() and labelled.sum() >= _LABELS_ELSEWHERE:
        is_left_out |= np.bincount(voices, elsewhere) >= _LABELS_ELSEWHERE
    is_left_out &= ~is_coded & (names != "")
    if not is_left_out.any():
        return None
    kept = names[~is_left_out & (is_coded | (names != ""))]
    if len(kept) > _MOST_ROLES >= is_left_out.sum():
        return tuple(EXCEPT + name for name in sorted(names[is_left_out]))
    return tuple(sorted(kept))
