"""A project's status: its progress, the quality of its labels, and what the corpus holds."""

from collections.abc import Mapping
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from activedac.dialogue import NO_ACT
from activedac.features.speakers import SpeakerRoles, role_names
from activedac.project.quality import agreement, expected, sources
from activedac.project.quality.annotators import annotator_table
from activedac.project.quality.cross_prediction import estimator
from activedac.project.quality.predictions import Predictions
from activedac.project.quality.sample import SMALLEST_SAMPLE
from activedac.project.quality.shares import Shares
from activedac.project.quality.snapshot import Snapshot

_MOST_HELD_OUT = 20_000


class Status:
    """The statistics of a dimension at one moment. Each is worked out when it is first read.

    Parameters
    ----------
    snapshot : Snapshot
        The project's state. `Project.status` supplies it.

    Attributes
    ----------
    dimensions : dict of str to Status
        The status of each of the project's dimensions, this one included.

    Examples
    --------
    >>> status = Project.open("calls.project").status()  # doctest: +SKIP
    >>> status.alpha, status.shares.loc["question", "share"]  # doctest: +SKIP
    (0.81, 0.12)
    """

    def __init__(self, snapshot: Snapshot) -> None:
        self.snapshot, self.dimensions = snapshot, {snapshot.dimension.name: self}
        # An answer that was changed after seeing someone else's would inflate the agreement.
        blind = snapshot.answers.assign(act=snapshot.answers["blind_act"])
        self._answers = blind[blind["annotator"] != ""]
        self._votes = self._answers[self._answers["act"] != NO_ACT]

    @classmethod
    def of_scheme(cls, snapshots: Mapping[str, Snapshot]) -> dict[str, Status]:
        """The status of each dimension, by its name."""
        found = {name: cls(snapshot) for name, snapshot in snapshots.items()}
        for status in found.values():
            status.dimensions = found
        return found

    @cached_property
    def counts(self) -> pd.Series:
        """The number of labels of each act in the tag set."""
        snapshot = self.snapshot
        return pd.Series(snapshot.marks(snapshot.labels, snapshot.acts).sum(axis=0), snapshot.acts)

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
        """Krippendorff's alpha on the shared rows, if any. For sets it uses the MASI distance."""
        return agreement.krippendorff_alpha(self._votes, self.snapshot.dimension.several)

    @cached_property
    def agreement_by_act(self) -> pd.DataFrame:
        """With several acts: the shared `rows` that anyone gave each, and its own `alpha`."""
        dimension = self.snapshot.dimension
        return agreement.agreement_by_act(
            self._votes[: None if dimension.several else 0], dimension
        )

    @cached_property
    def confusions(self) -> pd.DataFrame:
        """The pairs of acts that people confuse: `act`, `other_act`, `rows` and `share`."""
        return agreement.confused_pairs(self._votes, self.snapshot.dimension)

    @cached_property
    def sources(self) -> pd.DataFrame:
        """A line for each source of guesses.

        It has `guessed` so many rows. Of those, people have `answered` some, and `agreed`.
        `accuracy`, from `low` to `high`, rests on the `judged` ones that were drawn at random.
        """
        return sources.source_table(self.snapshot)

    @cached_property
    def source_confusions(self) -> pd.DataFrame:
        """On how many `rows` each `source` gave `guess` where people gave `act`."""
        return sources.source_confusions(self.snapshot)

    @cached_property
    def rules(self) -> pd.DataFrame:
        """Each rule's `matches`, those that people have `answered`, and how often they `agreed`."""
        return self.snapshot.rules()

    @cached_property
    def sampled_rows(self) -> int:
        """The number of rows that were drawn at random. The intervals of `shares` rest on them."""
        return int(self.snapshot.sample.is_drawn[self.snapshot.applies].sum())

    @property
    def has_sample(self) -> bool:
        """Whether enough rows were drawn to correct the model's shares."""
        return self.sampled_rows >= SMALLEST_SAMPLE

    @cached_property
    def shares(self) -> pd.DataFrame:
        """Each act's estimated `share` of all utterances, and its 95% interval, `low` to `high`."""
        return self._shares_of(np.flatnonzero(self.snapshot.applies))

    @cached_property
    def shares_by_role(self) -> dict[str, pd.DataFrame]:
        """The same among each speaker role's utterances. Empty if the speakers have no roles."""
        if not self.counts.any():
            return {}
        stored = SpeakerRoles.from_json(self.snapshot.roles) if self.snapshot.roles else None
        roles = np.where(self.snapshot.applies, role_names(self.snapshot.utterances, stored), "")
        names = sorted(set(roles) - {""})
        return {name: self._shares_of(np.flatnonzero(roles == name)) for name in names}

    @cached_property
    def transitions(self) -> pd.DataFrame:
        """How often each act (row) is estimated to be followed by each act (column)."""
        if not self._predictions:
            return pd.DataFrame()
        return expected.transition_counts(self._predictions)

    @cached_property
    def recall(self) -> pd.DataFrame:
        """The model's estimated `recall` and `precision` of each act, the lowest recall first.

        `taken_for` is the act that it most often gives instead.
        """
        if not self._predictions or not len(self._predictions.held_out):
            return pd.DataFrame(columns=["recall", "precision", "taken_for"])
        return expected.recall_table(self._predictions)

    def to_dict(self) -> dict[str, Any]:
        """The content of status.json, in plain Python types."""
        if len(self.dimensions) == 1:
            return self._as_dict()
        each = {name: status._as_dict() for name, status in self.dimensions.items()}
        return {"version": 1, "dimensions": each}

    def _as_dict(self) -> dict[str, Any]:
        snapshot = self.snapshot
        return {
            "version": 1,
            "total": int(snapshot.applies.sum()),
            "labelled": len(snapshot.labelled),
            "skipped": snapshot.skipped,
            "disputed": snapshot.disputed,
            "second_opinions": snapshot.second_opinions,
            "acts": self.counts.to_dict(),
            "annotators": _by_name(self.annotators),
            "alpha": self.alpha,
            "shared_rows": self.shared_rows,
            "confusions": self.confusions.to_dict("records"),
            "agreement_by_act": _by_name(self.agreement_by_act),
            "sources": _by_name(self.sources),
            "source_confusions": self.source_confusions.to_dict("records"),
            "rules": self.rules.to_dict("records"),
            "shares": self.shares["share"].to_dict(),
            "share_intervals": self.shares[["low", "high"]].T.to_dict("list"),
            "sampled_rows": self.sampled_rows,
            "estimate": snapshot.estimate and dict(snapshot.estimate),
            "advice": vars(snapshot.advice),
        }

    @cached_property
    def _predictions(self) -> Predictions | None:
        return Predictions.fit(self.snapshot, _MOST_HELD_OUT)

    @cached_property
    def _shares(self) -> Shares:
        return estimator(self.snapshot)

    def _shares_of(self, rows: np.ndarray) -> pd.DataFrame:
        if not self.counts.any():
            return pd.DataFrame(columns=["share", "low", "high"], dtype=float)
        return self._shares.of(rows, shrink=True)


def _by_name(table: pd.DataFrame) -> dict[Any, Any]:
    return table.astype(object).where(table.notna(), None).to_dict("index")
