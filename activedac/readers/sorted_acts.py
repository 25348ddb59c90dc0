"""Noticing rows that were sorted by act, in which an utterance's neighbours give its act away."""

import numpy as np
import pandas as pd
from scipy.special import gammaln

from activedac.dialogue import NO_ACT
from activedac.errors import UserError
from activedac.wording import listed

# Acts count as sorted when chance would group them so neatly less often than this.
_CHANCE = 1e-6


def check_not_sorted_by_act(dialogues: np.ndarray, acts: np.ndarray, source: object) -> None:
    """Refuse rows, given in the source's order, whose acts are plainly sorted."""
    if len(set(acts) - {NO_ACT}) < 2:
        return
    rows = pd.DataFrame({"dialogue": dialogues, "act": acts})[acts != NO_ACT]
    counts = rows.groupby(["dialogue", "act"]).size()
    before = rows.groupby("dialogue")["act"].shift()
    changes = before.notna() & (before != rows["act"])
    if not changes.any() or changes.sum() > len(counts) - rows["dialogue"].nunique():
        return  # Some act comes back after another.
    by_dialogue = counts.groupby(level="dialogue")
    # The share of each dialogue's possible orders that keep its acts in blocks, as a logarithm.
    log_chance = (
        gammaln(by_dialogue.size() + 1).sum()
        + gammaln(counts + 1).sum()
        - gammaln(by_dialogue.sum() + 1).sum()
    )
    # A scripted dialogue has its acts in blocks too, but not in the order of the alphabet.
    rising = (_sortable(rows["act"][changes]) > _sortable(before[changes])).mean()
    is_alphabetical = not 0.2 < rising < 0.8 and len(rows) >= 1.5 * len(counts)
    is_one_sort = (rows["act"] != rows["act"].shift()).sum() == rows["act"].nunique()
    if log_chance < np.log(_CHANCE) and (is_alphabetical or is_one_sort):
        raise UserError(
            f"The rows of {source} are sorted by act ({listed(rows['act'].unique()[:3])} and so "
            "on), and no column gives their spoken order, so their context would be false.\n"
            'Name such a column with `order_column`. Or give `dialogue_column="none"` to use no '
            'context, or `order_column="none"` if this is the spoken order.'
        )


def _sortable(acts: pd.Series) -> pd.Series:
    return acts.map(lambda act: act.zfill(20) if act.isdigit() else act.casefold())
