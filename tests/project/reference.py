"""What a project should hold, worked out in the plainest way: by replaying what still counts."""

from collections import Counter
from collections.abc import Callable
from dataclasses import dataclass, field
from typing import NamedTuple

SKIP, WITHDRAW, DATA = "skip", "withdraw", ""


class Said(NamedTuple):
    """An answer. `act` is an act's id, SKIP or WITHDRAW."""

    order: int
    row: int
    person: str
    act: int | str
    is_decision: bool = False
    sheet: int = 0


@dataclass
class State:
    names: dict  # of the acts in use, by id
    rows: dict  # the (speaker, text) of the rows in use
    merged: dict = field(default_factory=dict)
    said: list = field(default_factory=list)

    def today(self, act):
        """The name that an act has now, or None if it was removed."""
        while act in self.merged:
            act = self.merged[act]
        return SKIP if act == SKIP else self.names.get(act)

    def current(self, row):
        """Each person's answer to a row, oldest first, and the decision on it."""
        answers, decision = {}, None
        for said in sorted(said for said in self.said if said.row == row):
            counts = self.today(said.act) is not None
            if said.is_decision:
                decision = said if counts else None
                if counts:
                    answers.pop(DATA, None)
                continue
            answers.pop(DATA, None)
            answers.pop(said.person, None)
            if counts:
                answers[said.person] = said
            if said.act == WITHDRAW and decision and decision.person == said.person:
                decision = None
        return answers, decision

    def label(self, row):
        answers, decision = self.current(row)
        if decision:
            return self.today(decision.act)
        votes = Counter(self.today(said.act) for said in answers.values() if said.act != SKIP)
        return max(votes, key=votes.get, default=SKIP if answers else None)


@dataclass(eq=False)
class Step:
    """One thing that someone did. `apply` does it to a state."""

    person: str
    tab: str | None
    said: list = field(default_factory=list)
    apply: Callable = lambda state: None


class Reference:
    def __init__(self, names, rows):
        self._start = names, rows
        self.steps, self.undone, self.ever_said = [], [], []

    def state(self):
        state = State(*map(dict, self._start))
        for step in self.steps:
            step.apply(state)
            state.said += step.said
        return state

    def do(self, step):
        self.steps.append(step)
        self.ever_said += step.said
        self.undone = [
            (old, tab) for old, tab in self.undone if (old.person, tab) != (step.person, step.tab)
        ]

    def next_undo(self, person, tab):
        own = (s for s in reversed(self.steps) if s.person == person and tab in (None, s.tab))
        return next(own, None)

    def next_redo(self, person, tab):
        own = (
            s for s, where in reversed(self.undone) if s.person == person and tab in (None, where)
        )
        return next(own, None)

    def undo(self, step, tab):
        self.steps.remove(step)
        self.undone.append((step, tab))

    def redo(self, step, tab):
        self.undone = [pair for pair in self.undone if pair[0] is not step]
        step.tab = tab
        self.steps.append(step)
