"""What a project's methods return, and the words that its file uses for states."""

from dataclasses import dataclass, field

from activedac.errors import UserError
from activedac.scheme import EXCEPT, Dimension
from activedac.wording import counted, listed

LABELLED, SKIPPED, PENDING, UNASKED = "labelled", "skipped", "pending", "unasked"
# The status of a turn that was split, and of parts that were joined again.
RETIRED = "retired"
# The status of an utterance that no dimension applies to.
CONTEXT = "context"
# How an answer arrived. A picked row is one that a person chose, not the queue.
VIA_DATA, VIA_PAGE, VIA_SHEET, VIA_PICKED = "data", "page", "sheet", "picked"
# How a row came to be asked.
BY_DATA, BY_CHANCE, BY_STRATEGY = "data", "random", "strategy"
BY_SEARCH, BY_PICKING, BY_SPLITTING = "search", "picked", "split"
# The commands that write tables.
SUGGEST, REVIEW, EXPORT = "suggest", "review", "export"


class Conflict(UserError):
    """A later change stands in the way, so nothing was done."""


class UnknownRow(UserError):
    """The utterance does not exist, or has been split or joined."""


@dataclass(frozen=True)
class StoredDimension(Dimension):
    """A dimension of a project. Its `id` never changes. If it `is_fixed`, sheets add no acts."""

    id: int = 1
    is_fixed: bool = False

    def is_for(self, speaker: str) -> bool:
        """Whether it applies to a speaker or role."""
        wanted, name = {one.strip().casefold() for one in self.speakers or ()}, speaker.strip()
        excepts = all(one.startswith(EXCEPT) for one in wanted)
        return (EXCEPT * excepts + name.casefold() in wanted) != excepts


@dataclass(frozen=True)
class Act:
    """An act of the tag set. `count` utterances have it, and its `id` never changes."""

    name: str
    description: str = ""
    examples: tuple[str, ...] = ()
    count: int = 0
    id: int = 0
    dimension: str = "act"

    @property
    def explanation(self) -> str:
        """The description and examples in one line."""
        examples = ", ".join(f"“{example}”" for example in self.examples)
        return " ".join(f"{self.description} {examples and f'Examples: {examples}'}".split())


@dataclass(frozen=True)
class Answer:
    """One person's answer, or a reviewer's decision. `act` is None for a skip."""

    annotator: str
    act: str | None
    time: str
    is_decision: bool
    dimension: str


@dataclass(frozen=True)
class Turn:
    """An utterance in the conversation around an item."""

    row: int
    number: int
    dialogue: str
    speaker: str
    text: str
    act: str | None
    labels: dict[str, str]


@dataclass(frozen=True)
class Hit:
    """An utterance and its standing answer.

    Attributes
    ----------
    row : int
        The utterance's key in the project. It never changes.
    id : str
        The same utterance as sheets and exports name it.
    status : {"labelled", "skipped", "pending", "unasked", "context"}
    act, annotator : str or None
        The answer that stands, and who gave it. Several acts are joined by `+`.
    labels : dict of str to str
        The answer that stands in each dimension that has one. `act` is the first.
    """

    row: int
    id: str
    dialogue: str
    speaker: str
    text: str
    status: str
    act: str | None
    annotator: str | None
    labels: dict[str, str]


@dataclass(frozen=True)
class Hits:
    """One page of search results, out of `total`."""

    total: int
    hits: list[Hit]


@dataclass(frozen=True)
class Question:
    """What an item asks in one dimension.

    Attributes
    ----------
    dimension : str
    several : bool
        Whether any number of acts may be given.
    act, own_act : str or None
        The answer that stands, and the one that the viewer gave.
    acts : list of str
        Every act, the likeliest first.
    ranked : bool
        Whether that order is the model's. If not, the commonest acts come first.
    suggested : str or None
        The model's answer.
    because : list of str
        What speaks for the first act. Only items that were queued for the page have this.
    """

    dimension: str
    several: bool = False
    act: str | None = None
    own_act: str | None = None
    decided: bool = False
    disputed: bool = False
    acts: list[str] = field(default_factory=list, repr=False)
    ranked: bool = False
    suggested: str | None = None
    because: list[str] = field(default_factory=list, repr=False)


@dataclass(frozen=True)
class Item(Hit):
    """An utterance with all that a person needs to label it.

    While it waits for the viewer's second opinion, it shows no answer.

    Attributes
    ----------
    answer : int
        The id of the standing answer, or 0.
    questions : list of Question
        One for each dimension that applies to the speaker.
    own_act, acts, ranked, because
        Those of the first question.
    reason : {"", "disputed", "doubtful"}
        Why `Project.review` brings it.
    original_text, original_speaker : str or None
        What the data had, if it has been corrected.
    """

    answer: int
    own_act: str | None
    decided: bool
    is_part: bool
    ranked: bool
    acts: list[str] = field(repr=False)
    answers: list[Answer] = field(repr=False)
    conversation: list[Turn] = field(repr=False)
    questions: list[Question] = field(repr=False)
    because: list[str] = field(default_factory=list, repr=False)
    reason: str = ""
    original_text: str | None = None
    original_speaker: str | None = None


@dataclass(frozen=True)
class Change:
    """An entry of the project's log.

    Attributes
    ----------
    step : {"do", "undo", "redo"}
    kind : str
        One of answer, skip, decision, import, split, join, correction, acts, add, guesses
        and create.
    summary : str
        What was done or, for an undo or a redo, what that is about.
    row : int or None
        The utterance concerned, if it is a single one.
    """

    id: int
    step: str
    kind: str
    summary: str
    author: str
    time: str
    row: int | None
    is_undone: bool


@dataclass(frozen=True)
class Added:
    """What became of new data.

    Attributes
    ----------
    dialogues, utterances : int
        How many are new.
    known : int
        The number of dialogues that the project had already, and that stay as they are.
    grown, edited : list of str
        The project's dialogues that got new turns, and those in which a turn was corrected.
    renamed : list of str
        The ids given to new dialogues whose own id was taken.
    new_acts : list of str
        Acts in the data that the tag set lacked.
    rows : dict of str to int
        How many rows of the data were "known", "corrected", "new" and "refused".
    labels : int
        How many of its labels were taken.
    refused, labels_left_out : list of str
        A line for each row that was refused, and for each label that does not count.
    """

    dialogues: int
    utterances: int
    known: int
    grown: list[str]
    edited: list[str]
    renamed: list[str]
    new_acts: list[str]
    rows: dict[str, int]
    labels: int
    refused: list[str]
    labels_left_out: list[str]

    def summary(self) -> str:
        """The number of rows of each kind, and of labels, in a sentence or two."""
        kinds = ", ".join(f"{count:,} {kind}" for kind, count in self.rows.items())
        text = f"Read {counted(sum(self.rows.values()), 'row')}: {kinds}."
        return f"{text} Took {counted(self.labels, 'label')}." if self.labels else text

    def describe(self) -> list[str]:
        """All of it in sentences."""
        amounts = counted(self.dialogues, "dialogue"), counted(self.utterances, "utterance")
        details = {
            f"Added {' and '.join(amounts)}.": True,
            self.summary(): True,
            f"Dialogues that grew: {listed(self.grown)}.": self.grown,
            f"Dialogues that were corrected: {listed(self.edited)}.": self.edited,
            f"Renamed, since other dialogues have their ids: {listed(self.renamed)}.": self.renamed,
            f"New acts: {listed(self.new_acts)}.": self.new_acts,
        }
        return [
            *(line for line in details if details[line]),
            *_list("Refused, since someone has corrected or split the turn:", self.refused),
            *_list("Labels that do not count:", self.labels_left_out),
        ]


def _list(heading: str, lines: list[str], most: int = 20) -> list[str]:
    more = [f"and {len(lines) - most:,} more"] * (len(lines) > most)
    return [heading, *(f"  {line}" for line in lines[:most] + more)] if lines else []


@dataclass(frozen=True)
class Written:
    """The `rows` of a new file.

    Attributes
    ----------
    repeated : int
        Rows of a sheet that were still unanswered on an earlier one.
    matches : int
        Rows that met a sheet's filters, written or not.
    predicted : int
        Rows of an export that have a prediction.
    """

    rows: int
    repeated: int = 0
    matches: int = 0
    predicted: int = 0


@dataclass
class Imported:
    """What became of every row of a sheet. The lists describe one row each.

    Attributes
    ----------
    added, skipped, decided, unchanged, blank : int
        New answers, new skips, review decisions, answers known already, and rows with no act.
    guessed : int
        Rows that got a guess.
    corrected : list of str
        Rows whose standing act changed.
    outvoted : list of str
        Answers that were stored, although someone else's stands.
    kept : list of str
        Answers and blanked acts that were not applied, and that `overwrite` would apply.
    ignored : list of str
        Edits that can't be applied, such as a changed text.
    """

    added: int = 0
    skipped: int = 0
    decided: int = 0
    unchanged: int = 0
    blank: int = 0
    guessed: int = 0
    new_acts: list[str] = field(default_factory=list)
    corrected: list[str] = field(default_factory=list)
    outvoted: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)
    ignored: list[str] = field(default_factory=list)
