"""The utterances around each one, whose scores the second stage looks at."""

from typing import NamedTuple

import numpy as np
import pandas as pd

from activedac.features.analysis import NEXT, OTHERS_LAST, OWN_LAST, PREVIOUS, REACH, Analysis

# A speaker's last utterance but one is two links away.
NEIGHBOUR_REACH = 2 * REACH


class Neighbours(NamedTuple):
    """For some utterances, their own row and their neighbours' `rows`, or -1 where there is none.

    `same_speaker` is 1 or -1 for each of those, and 0 where there is none.
    """

    rows: np.ndarray
    same_speaker: np.ndarray

    @classmethod
    def of(cls, analysis: Analysis, rows: np.ndarray, look_ahead: bool) -> Neighbours:
        """The two before, the speaker's last two and the other side's last; maybe later ones."""
        links = np.vstack([analysis.links, np.full(analysis.links.shape[1], -1)])
        previous, own, others, following = links[rows][:, [PREVIOUS, OWN_LAST, OTHERS_LAST, NEXT]].T
        columns = [rows, previous, links[previous, PREVIOUS], own, links[own, OWN_LAST], others]
        if look_ahead:
            own_next = np.full(len(links), -1)
            own_next[links[:, OWN_LAST]] = np.arange(len(links))
            columns += [following, links[following, NEXT], own_next[rows]]
        table = np.column_stack(columns)
        same = np.where(analysis.speakers[table] == analysis.speakers[rows, None], 1, -1)
        return cls(table, (same * (table >= 0)).astype(np.int8))

    def take(self, places: np.ndarray) -> Neighbours:
        """The neighbours of some of the utterances."""
        return Neighbours(self.rows[places], self.same_speaker[places])

    def among(self, rows: np.ndarray) -> Neighbours:
        """The same neighbours as positions in `rows`. One that is not there counts as none."""
        places = pd.Index(rows).get_indexer(self.rows.ravel()).reshape(self.rows.shape)
        return Neighbours(places, self.same_speaker * (places >= 0))

    def distinct(self) -> np.ndarray:
        """Every row that is named, once."""
        return np.unique(self.rows[self.rows >= 0])

    def inputs(self, scores: np.ndarray) -> np.ndarray:
        """What the network sees. An SVM gives most acts about -1, which becomes 0, as for none."""
        seen = np.clip(scores[self.rows] + 1, -0.3, 2) * (self.rows >= 0)[..., None]
        columns = [0.7 * seen.reshape(-1, np.prod(seen.shape[1:])), 0.5 * self.same_speaker[:, 1:]]
        return np.hstack(columns, dtype=np.float32)
