"""A project's status: its progress, the quality of its labels, and what the corpus holds."""

from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from activedac.dialogue import NO_ACT
from activedac.features.speakers import SpeakerRoles, role_names
from activedac.project.quality import agreement, expected
from activedac.project.quality.annotators import annotator_table
from activedac.project.quality.predictions import Predictions
from activedac.project.quality.sample import SMALLEST_SAMPLE
from activedac.project.quality.shares import Shares
from activedac.project.quality.snapshot import Snapshot

_MOST_HELD_OUT = 20_000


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
        # An answer that was changed after seeing someone else's would inflate the agreement.
        blind = snapshot.answers.assign(act=snapshot.answers["blind_act"])
        self._answers = blind[blind["annotator"] != ""]
        self._votes = self._answers[self._answers["act"] != NO_ACT]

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
    def sampled_rows(self) -> int:
        """The number of rows that were drawn at random. The intervals of `shares` rest on them."""
        return int(self.snapshot.sample.is_drawn.sum())

    @property
    def has_sample(self) -> bool:
        """Whether enough rows were drawn to correct the model's shares."""
        return self.sampled_rows >= SMALLEST_SAMPLE

    @cached_property
    def shares(self) -> pd.DataFrame:
        """Each act's estimated `share` of all utterances, and its 95% interval, `low` to `high`."""
        return self._shares_of(np.arange(len(self.snapshot.labels)))

    @cached_property
    def shares_by_role(self) -> dict[str, pd.DataFrame]:
        """The same among each speaker role's utterances. Empty if the speakers have no roles."""
        if not self.counts.any():
            return {}
        stored = SpeakerRoles.from_json(self.snapshot.roles) if self.snapshot.roles else None
        roles = role_names(self.snapshot.utterances, stored)
        names = sorted(set(roles) - {""})
        return {name: self._shares_of(np.flatnonzero(roles == name)) for name in names}

    @cached_property
    def transitions(self) -> pd.DataFrame:
        """How often each act (row) is estimated to be followed by each act (column)."""
        if not self._predictions:
            return pd.DataFrame()
        return expected.transition_counts(self._predictions, self.snapshot.utterances.dialogue)

    @cached_property
    def recall(self) -> pd.DataFrame:
        """The model's estimated `recall` and `precision` of each act, the lowest recall first.

        `taken_for` is the act that it most often gives instead.
        """
        if not self._predictions or not len(self._predictions.held_out):
            return pd.DataFrame(columns=["recall", "precision", "taken_for"])
        counts = expected.model_confusions(self._predictions)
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
            "disputed": snapshot.disputed,
            "second_opinions": snapshot.second_opinions,
            "acts": self.counts.to_dict(),
            "annotators": people.astype(object).where(people.notna(), None).to_dict("index"),
            "alpha": self.alpha,
            "shared_rows": self.shared_rows,
            "confusions": self.confusions.to_dict("records"),
            "shares": self.shares["share"].to_dict(),
            "share_intervals": self.shares[["low", "high"]].T.to_dict("list"),
            "sampled_rows": self.sampled_rows,
            "estimate": snapshot.estimate and dict(snapshot.estimate),
            "advice": vars(snapshot.advice),
        }

    @cached_property
    def _predictions(self) -> Predictions | None:
        # The correction of the shares needs held-out scores for every label.
        return Predictions.fit(self.snapshot, None if self.has_sample else _MOST_HELD_OUT)

    @cached_property
    def _shares(self) -> Shares:
        snapshot, acts = self.snapshot, pd.Index(self.snapshot.acts)
        classes = acts.get_indexer(snapshot.labels)
        probabilities = np.zeros((len(classes), len(acts)), dtype=np.float32)
        if (classes < 0).any() and (found := self._predictions):
            columns = acts.get_indexer(found.acts)
            parts = found.in_chunks(np.arange(len(classes)))
            probabilities[:, columns] = np.vstack([part for _, part in parts])
            probabilities[np.ix_(found.held_out_rows, columns)] = found.held_out
        else:
            probabilities[:] = self.counts / self.counts.sum()
        return Shares(snapshot.acts, probabilities, classes, snapshot.sample)

    def _shares_of(self, rows: np.ndarray) -> pd.DataFrame:
        if not self.counts.any():
            return pd.DataFrame(columns=["share", "low", "high"], dtype=float)
        return self._shares.of(rows, shrink=True)
