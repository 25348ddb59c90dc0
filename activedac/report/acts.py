"""Tables about acts. They are HTML, not pictures, so that a browser draws names in any script."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from activedac.report.tables import percent
from activedac.studies import metrics

_MOST_CONFUSED_ACTS = 16
_LONGEST_HEADING = 5


def score_cell(score: float) -> str:
    """In percent, or a dash where it is undefined, such as the recall of an act with no rows."""
    return percent(score) or "–"


def per_act_table(counts: np.ndarray, acts: Sequence[str]) -> pd.DataFrame:
    """Each act's rows, precision, recall and F1 from a confusion matrix, the weakest first.

    The index is each act's position in `acts`, so that more columns can be joined on.
    """
    scores = metrics.per_class(counts)
    table = pd.DataFrame({"Act": list(acts), "Rows": [f"{n:,}" for n in scores["support"]]})
    for title in ("Precision", "Recall", "F1"):
        table[title] = list(map(score_cell, scores[title.lower()]))
    return table.iloc[metrics.weakest_first(counts)]


@dataclass(frozen=True)
class ConfusionTable:
    """What the macro `confusions` in parts.html draws.

    `shares` has a row for each of `acts` and a column for each of `headings`, in percent of the
    row. Where names are too long to head a column, the acts are `numbered`.
    """

    acts: list[str]
    headings: list[str]
    shares: list[list[int]]
    numbered: bool


def confusion_table(counts: np.ndarray, acts: Sequence[str]) -> ConfusionTable:
    """What each of the commonest acts was taken for. The rows of `counts` are the true acts."""
    totals = counts.sum(axis=1)
    shown = np.argsort(-totals, kind="stable")[: min(np.count_nonzero(totals), _MOST_CONFUSED_ACTS)]
    names, cells = [acts[act] for act in shown], counts[np.ix_(shown, shown)]
    numbered = any(len(name) > _LONGEST_HEADING for name in names)
    headings = [str(place) if numbered else name for place, name in enumerate(names, 1)]
    if (others := totals[shown] - cells.sum(axis=1)).any():
        cells, headings = np.column_stack([cells, others]), [*headings, "others"]
    shares = np.rint(100 * cells / totals[shown, None]).astype(int)
    return ConfusionTable(names, headings, shares.tolist(), numbered)
