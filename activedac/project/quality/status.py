"""A project's status: its progress, the quality of its labels, and what the corpus holds."""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from activedac.project.quality import agreement, shares
from activedac.project.quality.annotators import annotator_table
from activedac.project.quality.predictions import Predictions
from activedac.project.quality.snapshot import Snapshot

_MOST_HELD_OUT = 20_000
# If an act is not among n random labels, its share is under 3 / n with 95% confidence.
_RULE_OF_THREE = 3


class Status:
    """The statistics of a project at one moment. Each is worked out when it is first read.

    Parameters
    ----------
    snapshot : Snapshot
        The project's state. `Project.status` supplies it.

    Examples
    --------
    >>> status = Project.open("calls.project").status()  # doctest: +SKIP
    >>> status.alpha, status.shares.loc["question", "share"]  # doctest: +SKIP
    (0.81, 0.12)
    """

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self._answers = snapshot.answers[snapshot.answers["annotator"] != ""]
        self._votes = snapshot.votes[snapshot.votes["annotator"] != ""]

    @cached_property
    def counts(self) -> pd.Series:
        """The number of labels of each act in the tag set."""
        counts = pd.Series(self.snapshot.labels, dtype=object).value_counts()
        return counts.reindex(self.snapshot.acts, fill_value=0)

    @cached_property
    def annotators(self) -> pd.DataFrame:
        """A line for each person. A figure that can't be known yet is NaN.

        `answers` and `skipped` count rows, and `seconds` is the median time for an answer on the
        page. `shared` rows were also answered by someone else, with this `agreement`.
        `model_agreement` is with a model that did not learn from the row; it is given only for
        a team. `flagged` marks a person whose answers look careless.
        """
        is_team = self._votes["annotator"].nunique() > 1
        return annotator_table(self._answers, self._predictions if is_team else None)

    @cached_property
    def shared_rows(self) -> int:
        """The number of rows that two or more people answered."""
        return int((self._votes["row"].value_counts() > 1).sum())

    @cached_property
    def alpha(self) -> float | None:
        """Krippendorff's nominal alpha over the shared rows, or None if there are none."""
        return agreement.krippendorff_alpha(self._votes)

    @cached_property
    def confusions(self) -> pd.DataFrame:
        """The pairs of acts that people confuse: `act`, `other_act`, `rows` and `share`."""
        return agreement.confused_pairs(self._votes)

    @cached_property
    def shares(self) -> pd.DataFrame:
        """Each act's estimated `share` of all utterances, and its 95% interval, `low` to `high`."""
        return self._shares_of(np.arange(len(self.snapshot.labels)))

    @cached_property
    def shares_by_role(self) -> dict[str, pd.DataFrame]:
        """The same among each speaker role's utterances. Empty if the speakers have no roles."""
        if not self._predictions:
            return {}
        roles = self._predictions.roles
        names = [name for name in roles.categories if name]
        return {name: self._shares_of(np.flatnonzero(roles == name)) for name in names}

    @cached_property
    def transitions(self) -> pd.DataFrame:
        """How often each act (row) is estimated to be followed by each act (column)."""
        if not self._predictions:
            return pd.DataFrame()
        return shares.transition_counts(self._predictions, self.snapshot.utterances.dialogue)

    @cached_property
    def recall(self) -> pd.DataFrame:
        """The model's estimated `recall` and `precision` of each act, the lowest recall first.

        `taken_for` is the act that it most often gives instead.
        """
        if not self._predictions or not len(self._predictions.held_out):
            return pd.DataFrame(columns=["recall", "precision", "taken_for"])
        counts = shares.model_confusions(self._predictions)
        right, wrong = np.diag(counts), counts.mask(np.eye(len(counts), dtype=bool), 0)
        columns = {
            "recall": right / counts.sum(axis=1),
            "precision": right / counts.sum(axis=0),
            "taken_for": wrong.idxmax(axis=1).where(wrong.max(axis=1) >= 0.5, ""),
        }
        return pd.DataFrame(columns).sort_values("recall", kind="stable")

    def to_dict(self) -> dict[str, Any]:
        """The content of status.json, in plain Python types."""
        snapshot, people = self.snapshot, self.annotators
        return {
            "version": 1,
            "total": len(snapshot.labels),
            "labelled": len(snapshot.labelled),
            "skipped": snapshot.skipped,
            "acts": self.counts.to_dict(),
            "annotators": people.astype(object).where(people.notna(), None).to_dict("index"),
            "alpha": self.alpha,
            "shared_rows": self.shared_rows,
            "confusions": self.confusions.to_dict("records"),
            "shares": self.shares["share"].to_dict(),
            "share_intervals": self.shares[["low", "high"]].T.to_dict("list"),
            "estimate": snapshot.estimate and dict(snapshot.estimate),
            "advice": vars(snapshot.advice),
        }

    @cached_property
    def _predictions(self) -> Predictions | None:
        return Predictions.fit(self.snapshot, _MOST_HELD_OUT)

    def _shares_of(self, rows: np.ndarray) -> pd.DataFrame:
        if not self.counts.any():
            return pd.DataFrame(columns=["share", "low", "high"], dtype=float)
        labelled = np.isin(rows, self.snapshot.labelled).sum()
        unseen = (1 - labelled / len(rows)) * _RULE_OF_THREE / max(labelled, _RULE_OF_THREE)
        table = pd.DataFrame({"share": 0.0, "low": 0.0, "high": unseen}, self.counts.index)
        if self._predictions:
            table.update(shares.act_shares(self._predictions, rows))
        else:
            table.loc[self.counts.idxmax()] = [1, 1 - unseen, 1]
        return table
