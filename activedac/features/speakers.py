"""Who has which role in each dialogue, decided from their names and from what they say."""

from dataclasses import dataclass, fields, replace
from typing import Any, Self

import numpy as np
import pandas as pd
lazy from scipy.optimize import linear_sum_assignment

from activedac.dialogue import Utterances
from activedac.features.analysis import Analysis, analyse
from activedac.features.block import Arrays
from activedac.features.speaker_names import find_roles, speaker_key, speaker_keys
from activedac.features.speaking_styles import (
    CLEAR_SEPARATION,
    Participants,
    SpeakingStyles,
    common_words,
    sort_pairs,
)

UNKNOWN = -1
# The sample that styles are learned from: the start of each of some dialogues.
_SAMPLE_DIALOGUES, _DIALOGUE_ROWS = 200, 150
_STRETCH_ROWS = 100
# Speakers whose names are no roles share one more role if they say this share of the utterances.
_OTHERS_SHARE = 0.1
# Three or four names stay roles of their own if this share of them keep to one side of the talk.
_CONSISTENT_SHARE = 0.95


@dataclass(frozen=True, eq=False)
class SpeakerRoles:
    """The roles of some data, and a rule that gives one to each speaker of any dialogue.

    The rule looks at one dialogue at a time, so adding others never changes its answer.

    Attributes
    ----------
    keys : ndarray
        The `speaker_key` of each role's name.
    count : int
        The number of roles. It is one more than the names if all other speakers share a role.
    styles : SpeakingStyles, optional
        How each role talks. Without it, as in models of format 2, names alone decide.
    name_log_odds : float
        The evidence that a name gives for its role, from how often names were right in training.
    """

    keys: np.ndarray
    count: int
    styles: SpeakingStyles | None = None
    name_log_odds: float = 0.0

    @classmethod
    def learn(
        cls, utterances: Utterances, analysis: Analysis | None = None, rows: Any = slice(None)
    ) -> Self:
        """Find the roles in `rows`, and how they talk. Giving the `analysis` saves time."""
        speakers = speaker_keys(utterances.speaker)
        named = np.arange(len(speakers))[rows][speakers[rows] != 0]
        dialogues = pd.factorize(utterances.dialogue[named])[0]
        if not dialogues.any():  # probably many dialogues that have no ids
            dialogues = np.arange(len(named)) // _STRETCH_ROWS
        keys = find_roles(speakers[named], dialogues)
        has_others = len(keys) and np.mean(~np.isin(speakers[named], keys)) >= _OTHERS_SHARE
        by_name = cls(keys, len(keys) + int(has_others))
        if by_name.count < 2:
            return by_name
        sampled = _sample(dialogues)
        rows = named[sampled]
        sample = utterances.take(rows)
        if analysis is None:
            analysis, rows = analyse(sample), np.arange(len(rows))
        participants = Participants.find(
            *(pd.factorize(ids)[0] for ids in (dialogues[sampled], speakers[named[sampled]]))
        )
        return by_name._with_styles(sample, participants, *common_words(analysis, rows))

    def _with_styles(
        self, sample: Utterances, participants: Participants, words: np.ndarray, matrix: np.ndarray
    ) -> Self:
        roles, learned = self._by_name(sample, participants), self
        pairs = participants.main_pairs()
        reverse, separation = sort_pairs(participants.means(matrix)[pairs])
        pairs[reverse] = pairs[reverse, ::-1]
        is_clear = separation > CLEAR_SEPARATION
        if is_clear and (self.count == 2 or _consistency(roles[pairs]) < _CONSISTENT_SHARE):
            # The words show two roles. The first name goes to the one that has it more often.
            learned = replace(self, keys=self.keys[:2], count=2)
            first, second = np.sum(roles[pairs] == 0, axis=0)
            roles = np.full(len(roles), UNKNOWN)
            roles[pairs] = [0, 1] if first >= second else [1, 0]
        names = learned._by_name(sample, participants)
        wrong, right = np.bincount((names == roles)[np.minimum(names, roles) >= 0], minlength=2)
        # Two swapped names are one mistake, so each gives half of the evidence. They count in
        # full where the words are a poor guide.
        log_odds = np.log((right + 1) / (wrong + 1)) * (0.5 if is_clear else 1)
        members = np.equal.outer(roles, np.arange(learned.count)).astype(np.float32)
        styles = SpeakingStyles.learn(words, matrix, participants, members)
        return replace(learned, styles=styles, name_log_odds=float(log_odds))

    def assign(self, utterances: Utterances, analysis: Analysis) -> np.ndarray:
        """Each row's role as a number, or `UNKNOWN` where nobody is named as its speaker.

        Speakers keep the roles of their names unless their words outweigh them. Otherwise a
        dialogue's speakers get different roles, as far as there are enough.
        """
        participants = Participants.find(analysis.dialogues, analysis.speakers)
        roles = self._by_name(utterances, participants)
        if self.styles is None:
            return roles[participants.of_row]
        evidence = self.styles.log_likelihoods(analysis, participants)
        evidence += self.name_log_odds * (roles[:, None] == np.arange(self.count))
        likeliest, dialogues = evidence.argmax(axis=1), participants.dialogues
        has_name = utterances.speaker[participants.first_rows] != ""
        for dialogue in np.unique(dialogues[has_name & (likeliest != roles)]):
            members = np.arange(*dialogues.searchsorted([dialogue, dialogue + 1]))
            members = members[has_name[members]]
            roles[members] = likeliest[members]
            places, distinct = linear_sum_assignment(evidence[members], maximize=True)
            roles[members[places]] = distinct
        return roles[participants.of_row]

    def by_name(self, utterances: Utterances, analysis: Analysis) -> np.ndarray:
        """As `assign`, from names alone."""
        participants = Participants.find(analysis.dialogues, analysis.speakers)
        return self._by_name(utterances, participants)[participants.of_row]

    def _by_name(self, utterances: Utterances, participants: Participants) -> np.ndarray:
        """Each participant's role by name. The others' role needs a named role to talk to."""
        names = utterances.speaker[participants.first_rows]
        roles = self.named_roles(names)
        if self.count > len(self.keys):
            has_partner = np.isin(participants.dialogues, participants.dialogues[roles != UNKNOWN])
            roles[(roles == UNKNOWN) & has_partner & (names != "")] = len(self.keys)
        return roles

    def named_roles(self, names: np.ndarray) -> np.ndarray:
        """The role that has each name, or `UNKNOWN`."""
        numbers = {key: number for number, key in enumerate(self.keys.tolist())}
        roles = {name: numbers.get(speaker_key(name), UNKNOWN) for name in set(names)}
        return np.fromiter(map(roles.get, names), np.intp, len(names))

    def to_arrays(self) -> dict[str, np.ndarray]:
        """Everything that was learned. Names and words are only there as hashes."""
        arrays = {"keys": self.keys, "count": np.array([self.count])}
        if self.styles is None:
            return arrays
        styles = {part.name: getattr(self.styles, part.name) for part in fields(SpeakingStyles)}
        return arrays | styles | {"name_log_odds": np.array([self.name_log_odds])}

    @classmethod
    def from_arrays(cls, arrays: Arrays) -> Self:
        """The roles that `to_arrays` gave. Raises KeyError or ValueError on damage."""
        keys, count = arrays["keys"], int(arrays["count"].item())
        if "words" not in arrays:
            return cls(keys, count)
        styles = SpeakingStyles(*(arrays[part.name] for part in fields(SpeakingStyles)))
        return cls(keys, count, styles, arrays["name_log_odds"].item())

    def to_json(self) -> dict[str, Any]:
        """`to_arrays` as lists, a few kilobytes in all."""
        return {name: array.tolist() for name, array in self.to_arrays().items()}

    @classmethod
    def from_json(cls, stored: dict[str, Any]) -> Self:
        """The roles that `to_json` gave."""
        return cls.from_arrays({name: np.array(values) for name, values in stored.items()})


def role_names(utterances: Utterances, roles: SpeakerRoles | None = None) -> np.ndarray:
    """The name of each row's role, in its first spelling, or "" where the role has no name.

    Without `roles`, they are learned from the utterances.
    """
    roles = roles or SpeakerRoles.learn(utterances)
    names = np.full(len(roles.keys) + 1, "", dtype=object)
    if not len(roles.keys):
        return names.repeat(len(utterances))
    spellings = pd.unique(utterances.speaker)[::-1]
    names[roles.named_roles(spellings)] = [name.strip() for name in spellings]
    names[UNKNOWN] = ""
    return names[roles.assign(utterances, analyse(utterances))]


def _sample(dialogues: np.ndarray) -> np.ndarray:
    """The first rows of evenly spaced dialogues."""
    places = pd.Series(dialogues).groupby(dialogues).cumcount().to_numpy()
    step = 1 + dialogues.max() // _SAMPLE_DIALOGUES
    return np.flatnonzero((dialogues % step == 0) & (places < _DIALOGUE_ROWS))


def _consistency(named_roles: np.ndarray) -> float:
    """The share of speakers who are on their name's usual side, given pairs sorted by role."""
    sides = [np.bincount(side + 1, minlength=named_roles.max() + 2) for side in named_roles.T]
    return np.max(sides, axis=0).sum() / named_roles.size
