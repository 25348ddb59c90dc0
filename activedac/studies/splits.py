"""Cross-validation folds. Which act a row has plays no part in them."""

import heapq

import numpy as np

from activedac.dialogue import Utterances
from activedac.errors import UserError
from activedac.models.groups import holdout_groups

SPLITS = ("dialogue", "utterance")
DEFAULT_FOLDS = 10
NO_FOLD = -1


def assign_folds(
    utterances: Utterances, labelled: np.ndarray, split: str, folds: int | None, seed: int
) -> np.ndarray:
    """The fold in which each row is held out, or `NO_FOLD` for a group with no labelled row.

    With `folds` None there are ten, or as many as there are dialogues if that is fewer.
    """
    if folds is not None and folds < 2:
        raise UserError("`folds` must be at least 2. To run only one fold, use `max_folds=1`.")
    groups = holdout_groups(utterances) if split == "dialogue" else np.arange(len(utterances))
    sizes = np.bincount(groups, weights=labelled)
    usable = np.flatnonzero(sizes)
    folds = folds or max(min(DEFAULT_FOLDS, len(usable)), 2)
    if len(usable) < folds:
        remedies = [f"`folds={len(usable)}`"] * (len(usable) > 1)
        remedies += ["`split=utterance`"] * (split == "dialogue")
        raise UserError(
            f"{folds} folds need {folds} distinct labelled {split}s, and the data has "
            f"{len(usable)}. Use {' or '.join(remedies) or 'more data'}."
        )
    fold_of = np.full(len(sizes), NO_FOLD)
    loads = [(0.0, fold) for fold in range(folds)]
    for group in np.random.default_rng(seed).permutation(usable).tolist():
        load, fold_of[group] = lightest = loads[0]
        heapq.heapreplace(loads, (load + sizes[group], lightest[1]))
    return fold_of[groups]
