"""The tables that `measure` gives."""

from collections.abc import Mapping, Sequence
from functools import cached_property

import numpy as np
import pandas as pd

from activedac.errors import UserError
from activedac.project.measures.grouping import Grouping
from activedac.project.measures.intervals import Columns, GroupShares, Z, holm
from activedac.project.measures.ratios import ratio_shares, read_ratio
from activedac.project.quality.cross_prediction import estimator
from activedac.project.quality.sample import SMALLEST_SAMPLE
from activedac.project.quality.shares import SAMPLED
from activedac.project.quality.snapshot import Snapshot

STAGES = 5
_ENDS = ["low", "high", "general_low", "general_high"]


class Measures:
    """Shares, differences and ratios by group, corrected by the random sample.

    In each table, `low` and `high` end a 95% interval for these transcripts. `general_low` and
    `general_high` also allow for the variation between dialogues. `Project.measure` makes this.

    Attributes
    ----------
    shares : DataFrame
        Each act's `share` and `count` in each group. Its `basis` is "counted", "sample" or, with
        too few `drawn` rows, "model".
    contrasts : DataFrame
        The `difference` of each act's share, `first` group minus `second`. `p` and `general_p`
        allow for all the tests in the table.
    ratios : DataFrame
        The `value` of each `ratio` in each group.
    """

    def __init__(
        self,
        snapshots: Mapping[str, Snapshot],
        grouping: Grouping,
        compares: bool = False,
        ratios: Sequence[str] = (),
    ) -> None:
        self.snapshots = [one for one in snapshots.values() if one.acts and one.applies.any()]
        self.grouping, self.compares = grouping, compares
        acts = {one.dimension.name: one.acts for one in self.snapshots}
        sides = {text: read_ratio(text, acts) for text in ratios}
        _check_sample(self.snapshots)
        self._applies = [one.applies for one in self.snapshots]
        self._estimators = list(map(estimator, self.snapshots))
        self._dialogues = pd.factorize(self.snapshots[0].utterances.dialogue)[0]
        self.shares, self._found = self._shares(grouping)
        self.contrasts, tables = self._contrasts(), []
        for text, (top, bottom) in sides.items():
            applies = np.any([self._applies[number] for number, _ in top + bottom], axis=0)
            shares = ratio_shares((top, bottom), self._estimators, self._applies)
            found = GroupShares(shares, _within(grouping, applies), len(grouping), self._dialogues)
            counts = [one.estimates.share * one.estimates.size[:, None] for one in self._found]
            a, b = (sum(counts[d][:, act] for d, act in side) for side in (top, bottom))
            value, ends = a / np.where(b > 0, b, np.nan), found.ratio()
            for name in _ENDS:
                ends[name] = ends[name].clip(**{"max" if "low" in name else "min": value})
            table = grouping.names.assign(ratio=text, value=value, **ends)
            tables.append(table.assign(basis=found.estimates.basis)[found.estimates.size > 0])
        columns = [*grouping.names, "ratio", "value", *_ENDS, "basis"]
        self.ratios = (
            pd.concat(tables, ignore_index=True) if tables else pd.DataFrame([], None, columns)
        )

    @cached_property
    def overall(self) -> pd.DataFrame:
        """`shares` for all utterances together."""
        return self._shares(Grouping.of({}, len(self._dialogues)))[0]

    @cached_property
    def dialogues(self) -> pd.DataFrame:
        """`shares` for each dialogue. Most are the model's, as their `basis` says."""
        if list(self.grouping.names) == ["dialogue"]:
            return self.shares
        names = self.snapshots[0].utterances.dialogue
        return self._shares(Grouping.of({"dialogue": names}, len(names)))[0]

    @cached_property
    def course(self) -> pd.DataFrame:
        """`shares` for each `fifth` of the dialogues, from 1 to 5."""
        turns = pd.Series(self._dialogues).groupby(self._dialogues)
        stages = ((turns.cumcount() + 0.5) * STAGES // turns.transform("size")).astype(int) + 1
        return self._shares(Grouping.of({"fifth": stages.to_numpy(object)}, len(stages)))[0]

    def accuracy(self) -> dict[str, float]:
        """By dimension: how often the model is wholly right on drawn rows that it never saw."""
        found = {}
        for snapshot, shares in zip(self.snapshots, self._estimators, strict=True):
            rows = np.flatnonzero(shares.sample.is_drawn & shares.is_known)
            if len(rows) >= SMALLEST_SAMPLE and not shares.is_known[snapshot.applies].all():
                chances = shares.probabilities[rows]
                given = chances >= (0.5 if shares.several else chances.max(axis=1, keepdims=True))
                is_right = (given == shares.targets[rows]).all(axis=1)
                weights = 1 / shares.sample.chance[rows]
                found[snapshot.dimension.name] = float(np.average(is_right, weights=weights))
        return found

    def answers_needed(self, width: float) -> int:
        """About how many more draws, even across the groups, bring every interval to this width.

        The intervals are those of `contrasts` if there are any, and else those of `shares`.
        """
        wanted = (width / 2 / Z) ** 2 / (2 if len(self.contrasts) else 1)
        missing = np.zeros(len(self.grouping))
        for found, snapshot in zip(self._found, self.snapshots, strict=True):
            share, _, _, variance, size, drawn, basis = found.estimates
            # The variance is `spread` times (1 / draws - 1 / rows that could be drawn).
            unlabelled = _within(self.grouping, snapshot.applies)
            unlabelled[snapshot.labelled] = -1
            left = np.bincount(unlabelled + 1, minlength=len(size) + 1)[1:]
            rows = (left + drawn).clip(1)
            spread = np.where(
                basis == SAMPLED,
                variance.max(axis=1) / (1 / drawn.clip(1) - 1 / rows).clip(1e-12),
                (share * (1 - share)).max(axis=1),
            )
            needed = (spread / (wanted + spread / rows)).clip(SMALLEST_SAMPLE)
            # A draw counts only if the dimension applies to it.
            asked = np.bincount(self.grouping.codes, np.any(self._applies, axis=0))
            missing = np.maximum(missing, (needed - drawn).clip(0, left) * asked / size.clip(1))
        # The draws go to all groups alike, so the one that needs most sets the level.
        is_drawn = self.snapshots[0].sample.is_drawn
        drawn = np.bincount(self.grouping.codes, is_drawn)
        level = np.max(drawn + missing, where=missing > 0, initial=0)
        is_open = np.any([one.applies & (one.labels == "") for one in self.snapshots], axis=0)
        return round((level - drawn).clip(0, np.bincount(self.grouping.codes, is_open)).sum())

    def _shares(self, grouping: Grouping) -> tuple[pd.DataFrame, list[GroupShares]]:
        tables, found = [], []
        for snapshot, shares in zip(self.snapshots, self._estimators, strict=True):
            groups = _within(grouping, snapshot.applies)
            found.append(one := GroupShares(shares, groups, len(grouping), self._dialogues))
            *_, size, drawn, basis = one.estimates
            known = {"basis": basis[:, None], "utterances": size[:, None], "drawn": drawn[:, None]}
            table = _long(grouping.names, snapshot, one.shares() | known)
            tables.append(table[table["utterances"] > 0])
        return pd.concat(tables, ignore_index=True), found

    def _contrasts(self) -> pd.DataFrame:
        names, tables = self.grouping.names, []
        if not self.compares:
            usual = ["dimension", "act", "first", "second", "difference", "low", "high", "p"]
            return pd.DataFrame(columns=[*names, *usual, *_ENDS[2:], "general_p"])
        for snapshot, found in zip(self.snapshots, self._found, strict=True):
            first, second = self.grouping.pairs(found.estimates.size > 0)
            compared = names.iloc[:, -1:].to_numpy()
            columns = {"first": compared[first], "second": compared[second]}
            columns |= found.differences(first, second)
            tables.append(_long(names.iloc[first, :-1], snapshot, columns))
        table = pd.concat(tables, ignore_index=True)
        return table.assign(p=holm(table["p"]), general_p=holm(table["general_p"]))


def _within(grouping: Grouping, applies: np.ndarray) -> np.ndarray:
    return np.where(applies, grouping.codes, -1)


def _long(names: pd.DataFrame, snapshot: Snapshot, columns: Columns) -> pd.DataFrame:
    """A line for each of `names` and each act, from tables of names by acts."""
    shape = len(names), len(snapshot.acts)
    cells = {name: names[name].to_numpy()[:, None] for name in names}
    cells |= {
        "dimension": np.array(snapshot.dimension.name),
        "act": np.array(snapshot.acts, object),
    }
    return pd.DataFrame(
        {k: np.broadcast_to(v, shape).ravel() for k, v in (cells | columns).items()}
    )


def _check_sample(snapshots: Sequence[Snapshot]) -> None:
    is_complete = all(len(one.labelled) == one.applies.sum() for one in snapshots)
    if not snapshots or not (is_complete or snapshots[0].sample.is_drawn.any()):
        raise UserError(
            "The project has no answered random sample, so the model's shares can't be corrected.\n"
            "Label some items with `audit=1`, and name the column of your groups with `audit_by`."
        )
