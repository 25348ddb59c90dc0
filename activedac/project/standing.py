"""The rule for conflicting answers: a reviewer's decision, else the majority, else the earliest."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from activedac.project.records import LABELLED, PENDING, SKIPPED

# The annotator of an act that came with the data.
DATA = ""


class Entry(NamedTuple):
    """A line of the answer log. `act` is the act that it counts as now: None if that is removed."""

    id: int
    status: str
    act: int | None
    annotator: str
    is_decision: bool = False
    undoes: int | None = None

    @property
    def is_void(self) -> bool:
        """Whether it withdraws an answer, or gives an act that no longer exists."""
        return self.status != SKIPPED and self.act is None


class Standing(NamedTuple):
    """Each person's current answer to a row, oldest first, and any decision on it."""

    answers: list[Entry]
    decision: Entry | None

    @property
    def winner(self) -> Entry | None:
        """The answer that stands. A skip stands only if nobody gave an act."""
        if self.decision or len(self.answers) < 2:
            return self.decision or next(iter(self.answers), None)
        votes = Counter(entry.act for entry in self.answers if entry.status == LABELLED)
        return max(self.answers, key=lambda entry: votes[entry.act])

    @property
    def status(self) -> str:
        return winner.status if (winner := self.winner) else PENDING

    @property
    def is_disputed(self) -> bool:
        return not self.decision and len({entry.act for entry in self.answers} - {None}) > 1

    def answer_of(self, annotator: str) -> Entry | None:
        return next((entry for entry in self.answers if entry.annotator == annotator), None)

    def answers_needed(self, overlaps: bool) -> int:
        """How many more people should be asked. A row that `overlaps` goes to two."""
        if self.status == PENDING:
            return 1 + overlaps
        is_single = not self.decision and len(self.answers) == 1 and self.status == LABELLED
        return int(overlaps and is_single and self.answers[0].annotator != DATA)


def standing(log: Sequence[Entry]) -> Standing:
    """Work out where a row stands from its entries, oldest first."""
    undone = {entry.undoes for entry in log}
    answers: dict[str, Entry] = {}
    decision = None
    for entry in log:
        if entry.undoes or entry.id in undone:
            continue
        answers.pop(DATA, None)  # Any person's answer corrects the data's.
        if entry.is_decision and entry.is_void:
            answers, decision = {}, None  # The row starts afresh.
        elif entry.is_decision:
            decision = entry
        else:
            answers.pop(entry.annotator, None)
            if entry.status == PENDING and decision and decision.annotator == entry.annotator:
                decision = None
            if not entry.is_void:
                answers[entry.annotator] = entry
    return Standing(list(answers.values()), decision)
