"""The rule for conflicting answers: a reviewer's decision, else the majority, else the earliest."""

from collections.abc import Sequence
from typing import NamedTuple

from activedac.project.records import LABELLED, PENDING, SKIPPED, VIA_SHEET, StoredDimension
from activedac.scheme import join_acts, split_acts

# The annotator of an act that came with the data.
DATA = ""
type ActIds = frozenset[int]


class Given(NamedTuple):
    """One answer in the log. `meant` are the acts that were given, and `acts` what they are now.

    Both are None for a skip or a withdrawal, and `acts` also once those acts have been removed.
    """

    id: int
    dimension: StoredDimension
    status: str
    meant: ActIds | None
    acts: ActIds | None
    annotator: str
    is_decision: bool = False
    sheet: int | None = None
    via: str = VIA_SHEET
    is_undone: bool = False

    @property
    def is_void(self) -> bool:
        """Whether it withdraws an answer, or gives an act that no longer exists."""
        return self.status != SKIPPED and self.acts is None

    def agrees_with(self, other: Given | None) -> bool:
        return other is not None and (self.status, self.acts) == (other.status, other.acts)


class Standing(NamedTuple):
    """Each person's current answer to a row, oldest first, and any decision on it."""

    answers: list[Given]
    decision: Given | None

    @property
    def winner(self) -> Given | None:
        """The answer that stands. A skip stands only if nobody gave an act.

        Several acts are voted on one by one, so its `acts` may be a set that no one person gave.
        """
        if self.decision or len(self.answers) < 2:
            return self.decision or next(iter(self.answers), None)
        labelled = [given for given in self.answers if given.acts is not None]
        if not labelled:
            return self.answers[0]
        votes = [join_acts(map(str, given.acts or ())) for given in labelled]
        acts = frozenset(map(int, split_acts(labelled[0].dimension.vote(votes))))
        return next((one for one in labelled if one.acts == acts), labelled[0])._replace(acts=acts)

    @property
    def status(self) -> str:
        return winner.status if (winner := self.winner) else PENDING

    @property
    def is_disputed(self) -> bool:
        return not self.decision and len({given.acts for given in self.answers} - {None}) > 1

    def answer_of(self, annotator: str) -> Given | None:
        return next((given for given in self.answers if given.annotator == annotator), None)

    @property
    def lacks_second_opinion(self) -> bool:
        """Whether one person has labelled it, and nobody else has looked at it."""
        is_single = not self.decision and len(self.answers) == 1 and self.status == LABELLED
        return is_single and self.answers[0].annotator != DATA


def standing(log: Sequence[Given]) -> Standing:
    """Work out where a row stands in one dimension from its answers, oldest first."""
    answers: dict[str, Given] = {}
    decision = None
    for given in log:
        if given.is_undone or (given.annotator == DATA and (decision or answers.keys() - {DATA})):
            continue
        if given.is_decision and given.is_void:
            decision = None
            if given.status == PENDING:  # The row starts afresh.
                answers = {}
            continue
        answers.pop(DATA, None)  # Any person's answer corrects the data's.
        if given.is_decision:
            decision = given
            continue
        answers.pop(given.annotator, None)
        if given.status == PENDING and decision and decision.annotator == given.annotator:
            decision = None
        if not given.is_void:
            answers[given.annotator] = given
    return Standing(list(answers.values()), decision)


def won_a_vote(answer: Given, log: Sequence[Given]) -> bool:
    """Whether a set of acts, which perhaps nobody gave, has stood in the course of a log."""
    # It may have stood before a merge, or before an undo.
    as_given = [given._replace(acts=given.meant, is_undone=False) for given in log]
    return answer.dimension.several and any(
        (winner := standing(then[: end + 1]).winner) and winner.acts == acts is not None
        for then, acts in ((log, answer.acts), (as_given, answer.meant))
        for end in range(len(log))
    )


def blind_answers(log: Sequence[Given]) -> dict[str, ActIds]:
    """What each person said before they could see anyone else's answer.

    The first person may change their mind until a second one answers. From then on the row shows
    both answers, so only each person's first counts, even if they undo it.
    """
    blind: dict[str, ActIds] = {}
    for given in log:
        if given.acts is None or given.is_decision or given.annotator == DATA:
            continue
        if blind.keys() <= {given.annotator}:
            if not given.is_undone:
                blind[given.annotator] = given.acts
        elif not given.is_undone or given.via != VIA_SHEET:
            blind.setdefault(given.annotator, given.acts)
    return blind
