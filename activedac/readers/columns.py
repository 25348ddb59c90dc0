"""Finding the header, and the column that plays each role."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field

from activedac.errors import UserError
from activedac.wording import listed

# How many rows that aren't empty may stand above the header.
HEADER_SEARCH_ROWS = 50

# Names by rank, the surest first. Case, accents, spaces, punctuation and a plural don't count.
_SYNONYMS = {
    "text": [
        "text",
        "utterance utterancetext uttext",
        "transcript transcription sentence message content messagetext turntext texto texte",
        "utt body",
    ],
    "dialogue": [
        "dialogue",
        "dialog dialogueid dialogid conversation conversationid conversationno convid convoid "
        "dialogueno dialoguenumber conversationnumber dialogo",
        "callid chatid meetingid interviewid sessionid threadid transcriptid ticketid",
        "call chat meeting interview session thread conv",
    ],
    "speaker": [
        "speaker",
        "speakerid speakername hablante locuteur sprecher",
        "role speakerrole",
        "caller participant participantid author sender who from character spk",
    ],
    "act": [
        "act",
        "dialogueact dialogact da speechact acttag actlabel datag dalabel dialogueactlabel "
        "dialogueacttag acto acte",
        "label etiqueta",
        "tag",
        "intent class category",
    ],
}
_RANKS = {
    role: {name: rank for rank, names in enumerate(ranks) for name in names.split()}
    for role, ranks in _SYNONYMS.items()
}


def _key(name: str) -> str:
    """A name as it is compared. `text.1` is what a second `text` column is called."""
    plain = unicodedata.normalize("NFKD", re.sub(r"\.\d+$", "", name[:200]))
    return re.sub(r"[\W_]+", "", plain).casefold() or name


def _rank(role: str, key: str) -> int | None:
    ranks = _RANKS.get(role) or {_key(role): 0}
    return ranks.get(key, ranks.get(key.removesuffix("s")))


def role_of(name: str) -> str | None:
    key = _key(name)
    return next((role for role in _RANKS if _rank(role, key) is not None), None)


def named_column(columns: Sequence[str], name: str, source: object) -> str:
    """The column that the user means by `name`."""
    alike = [name] if name in columns else [c for c in columns if _key(c) == _key(name)]
    if len(alike) != 1:
        raise UserError(f"{source} has no column {name!r}. Name one of: {listed(columns)}.")
    return alike[0]


@dataclass(frozen=True)
class ColumnFinder:
    """The roles (or plain names) that a header must have, and columns that the user named."""

    required: Sequence[str] = ()
    named: Mapping[str, str] = field(default_factory=dict)

    def score(self, cells: Sequence[str]) -> float:
        """How many roles a row would fill as the header: 0 if it lacks a required one.

        A sure name for the text adds a half, so that `text` beats a title such as `Transcript`.
        """
        keys = {_key(cell) for cell in cells}
        found = {
            role
            for role in {*_RANKS, *self.required}
            if (
                _key(self.named[role]) in keys
                if role in self.named
                else any(_rank(role, key) is not None for key in keys)
            )
        }
        sure = {_key(self.named["text"])} if "text" in self.named else {"text", "utterance"}
        return len(found) + bool(keys & sure) / 2 if found.issuperset(self.required) else 0

    def header_row(self, rows: Sequence[Sequence[str]]) -> int | None:
        """Which of a file's first rows is the header. Those above it are a title."""
        best, best_score, best_width, widest = None, 0.0, 0, 0
        widths = [sum(1 for cell in row if cell.strip()) for row in rows]
        for index, (row, width) in enumerate(zip(rows, widths, strict=True)):
            score = self.score(row)
            # One telling word in a row as wide as those above it is only data.
            convincing = score >= 2 or (score > 1 and width == 1)
            if score > best_score and (width > widest or (convincing and width > best_width)):
                best, best_score, best_width = index, score, width
            widest = max(widest, width)
        if best is None and not self.required and rows:
            return next((i for i, width in enumerate(widths) if width > 1), 0)
        return best

    def find(self, columns: Sequence[str], roles: Iterable[str], source: object) -> dict[str, str]:
        """The column for each of `roles` that has one."""
        found = {role: named_column(columns, name, source) for role, name in self.named.items()}
        if found.get("act", 0) in [name for role, name in found.items() if role != "act"]:
            raise UserError(f"The column {found['act']!r} is named as the act and as an input.")
        for role in roles:
            free = [c for c in columns if c not in found.values() and role not in found]
            ranks = {c: rank for c in free if (rank := _rank(role, _key(c))) is not None}
            best = [column for column in ranks if ranks[column] == min(ranks.values())]
            if len(best) > 1:
                option = f", or choose with `{role}_column`" if "text" in self.required else ""
                raise UserError(
                    f"{source} has several columns that could be the {role}: {listed(best)}. "
                    f"Rename all but one{option}."
                )
            if best:
                found[role] = best[0]
        if not set(found).issuperset(self.required):
            raise self.not_found([columns], source)
        return found

    def not_found(self, rows: Sequence[Sequence[str]], source: object) -> UserError:
        if not rows:
            return UserError(f"{source} is empty. It needs a header row and a row of data.")
        likeliest = max(rows, key=lambda row: (ColumnFinder().score(row), sum(map(bool, row))))
        missing = [
            self.named.get(role, role)
            for role in self.required
            if not ColumnFinder([role], self.named).score(likeliest)
        ] or list(self.required)
        option = ", or name the column with `text_column`" if "text" in self.required else ""
        return UserError(
            f"{source} has no column {' or '.join(map(repr, missing))}; its header seems to be "
            f"{listed(likeliest)}.\nPut that name in the header row{option}."
        )


Wanted = ColumnFinder
