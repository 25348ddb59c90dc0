"""Noticing rows that were sorted by act, in which an utterance's neighbours give its act away."""

from collections import Counter, defaultdict
from itertools import groupby, pairwise
from math import lgamma, log

import numpy as np

from activedac.dialogue import NO_ACT
from activedac.errors import UserError

# Acts count as sorted only if chance would put them in such blocks less often than this.
_CHANCE = 1e-6


def check_not_sorted_by_act(dialogues: np.ndarray, acts: np.ndarray, source: object) -> None:
    """Refuse rows, given in the source's order, whose acts are plainly sorted."""
    labelled = acts != NO_ACT
    blocks = defaultdict[str, Counter[str]](Counter)  # each dialogue's acts in order, with counts
    for dialogue, act in zip(dialogues[labelled], acts[labelled], strict=True):
        counts = blocks[dialogue]
        if act in counts and act != next(reversed(counts)):
            return  # An act comes back after another.
        counts[act] += 1
    if sum(map(_log_chance, blocks.values())) >= log(_CHANCE):
        return
    is_one_sort = sum(1 for _ in groupby(acts[labelled])) == len(set(acts[labelled]))
    # A scripted dialogue has its acts in blocks too, but short ones, and not by the alphabet.
    rises = [_key(a) < _key(b) for counts in blocks.values() for a, b in pairwise(counts)]
    has_long_blocks = labelled.sum() >= 1.5 * sum(map(len, blocks.values()))
    if is_one_sort or (has_long_blocks and not 0.2 < np.mean(rises) < 0.8):
        raise UserError(
            f"The rows of {source} are sorted by act, and no column gives their spoken order, so "
            "their context would be false.\n"
            'Name such a column with `order_column`. Or give `dialogue_column="none"` to use no '
            'context, or `order_column="none"` if this is the spoken order.'
        )


def _log_chance(counts: Counter[str]) -> float:
    """The logarithm of the share of a dialogue's possible orders that keep its acts in blocks."""
    in_blocks = lgamma(len(counts) + 1) + sum(lgamma(count + 1) for count in counts.values())
    return in_blocks - lgamma(counts.total() + 1)


def _key(act: str) -> str:
    return act.zfill(20) if act.isdigit() else act.casefold()
