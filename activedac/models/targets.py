"""What one dimension of a model is to learn from."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from activedac.guesses import Guesses, in_columns
from activedac.models.inputs import labels_of
from activedac.models.labels import Labels
from activedac.scheme import Dimension


@dataclass(frozen=True, eq=False)
class Target:
    """A dimension, its labels and guesses, and the mask of the rows that it `applies` to.

    `labels.acts` has every act that is labelled or guessed, in the type that it was given in.
    """

    dimension: Dimension
    labels: Labels
    guesses: list[Guesses]
    applies: np.ndarray

    @classmethod
    def of(
        cls, dimension: Dimension, answers: Any, applies: np.ndarray, guesses: Sequence[Guesses]
    ) -> Target:
        """From `Labels` or each row's answer, and the guesses in any dimension."""
        labels = answers
        if not isinstance(answers, Labels):
            labels = labels_of(answers, dimension.several, len(applies))
        own = [one.only(rows=applies) for one in guesses if one.dimension == dimension.name]
        own = [one.only(_guessed_acts(one)) for one in own if one.covered.any()]
        return cls(
            dimension, _with_acts(labels, {a for one in own for a in one.acts}), own, applies
        )

    @property
    def shortage(self) -> str:
        """Why nothing can be learned, or "" if something can."""
        acts, classes = self.labels.acts, self.labels.classes
        if not acts:
            return "no labelled utterance with an act"
        if not self.dimension.several:
            return f"only the act {acts[0]!r}, so one class" if len(acts) == 1 else ""
        differ = self.guesses or (classes != classes[:1]).any()
        return "" if differ else "the same acts on every labelled utterance"


def _guessed_acts(guesses: Guesses) -> set[str]:
    totals = guesses.probabilities.sum(axis=0)
    return {act for act, total in zip(guesses.acts, totals, strict=True) if total}


def _with_acts(labels: Labels, guessed: set[str]) -> Labels:
    """The same labels among more acts. They stay numbers if the new ones are numbers too."""
    names = [str(act) for act in labels.acts]
    if not (new := guessed.difference(names)):
        return labels
    acts: list[Any] = sorted([*names, *new])
    if (
        names
        and type(labels.acts[0]) is int
        and all(a.isdecimal() and a == str(int(a)) for a in new)
    ):
        acts = sorted(map(int, acts))
    wanted = [str(act) for act in acts]
    if labels.several:
        return replace(labels, classes=in_columns(labels.classes, names, wanted, False), acts=acts)
    places = np.array([wanted.index(name) for name in names], dtype=np.intp)
    return replace(labels, classes=places[labels.classes], acts=acts)
