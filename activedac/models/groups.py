"""Which rows must be held out together, so that a score says how a model does on new talk."""

import numpy as np
import pandas as pd

from activedac.dialogue import Utterances


def holdout_groups(utterances: Utterances) -> np.ndarray:
    """Number each row's group, from 0 in order of first appearance.

    A group is a dialogue together with its copies, whatever their case and spacing. An utterance
    that stands alone is a group of its own: "thanks" recurs in new data too, so it is no copy.
    """
    dialogues = pd.factorize(utterances.dialogue)[0]
    texts, distinct = pd.factorize(utterances.text)
    plain = np.array([" ".join(text.casefold().split()) for text in distinct], dtype=object)
    spoken = pd.factorize(plain)[0][texts][np.argsort(dialogues, kind="stable")]
    ends = np.cumsum(np.bincount(dialogues)).tolist()
    identities = [
        spoken[start:end].tobytes() if end - start > 1 else start
        for start, end in zip([0, *ends], ends, strict=False)
    ]
    return pd.factorize(np.array(identities, dtype=object))[0][dialogues]
