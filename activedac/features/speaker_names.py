"""Which speaker names are roles, such as agent and customer, and which are people's own."""

from functools import lru_cache
from hashlib import blake2b

import numpy as np
import pandas as pd

_FEWEST_DIALOGUES, _MOST_ROLES = 3, 4
# Shares of the dialogues that a name speaks in.
_OFTEN, _NEARLY_ALWAYS = 0.2, 0.75
_NEARLY_ALL_ROWS = 0.9


@lru_cache(maxsize=1024)
def speaker_key(name: str) -> int:
    """A hash of a name that ignores case and outer spaces. It is 0 for no name."""
    folded = name.strip().casefold().encode(errors="surrogatepass")
    return int.from_bytes(blake2b(folded, digest_size=7).digest()) if folded else 0


def speaker_keys(names: np.ndarray) -> np.ndarray:
    """`speaker_key` of each name."""
    numbers, distinct = pd.factorize(names)
    return np.fromiter(map(speaker_key, distinct), np.int64, len(distinct))[numbers]


def find_roles(keys: np.ndarray, dialogues: np.ndarray) -> np.ndarray:
    """The speaker keys that are roles, the most talkative first.

    If a few recurring names say nearly everything, they are all roles. Otherwise a role is a name
    in nearly every dialogue, such as a customer who talks to agents with their own names.
    """
    named = pd.DataFrame({"key": keys, "dialogue": dialogues})[keys != 0]
    rows = named["key"].value_counts()
    spoken_in = named.drop_duplicates()["key"].value_counts()[rows.index]
    share = spoken_in.where(spoken_in >= _FEWEST_DIALOGUES) / named["dialogue"].nunique()
    roles = rows[share >= _OFTEN]
    if len(roles) > _MOST_ROLES or roles.sum() < _NEARLY_ALL_ROWS * len(named):
        roles = rows[share >= _NEARLY_ALWAYS]
    return roles.index.to_numpy(np.int64)[:_MOST_ROLES] if len(rows) > 1 else keys[:0]
