"""Finding the header, and the column that plays each role."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Self

from activedac.errors import UserError
from activedac.readers.column_names import PATH_RANK, ROLE_NAMES, column_key, name_rank, role_of
from activedac.readers.options import DIMENSION, INPUTS, ROLES, ReadOptions
from activedac.wording import listed

# How many rows that aren't empty may stand above the header.
HEADER_SEARCH_ROWS = 50


class MissingColumn(UserError):
    """The data has no column that it needs. In a folder, such a file is left out."""


def named_column(columns: Sequence[str], name: str, source: object) -> str:
    """The column that the user means by `name`."""
    alike = [name] if name in columns else [c for c in columns if column_key(c) == column_key(name)]
    if len(alike) != 1:
        raise UserError(f"{source} has no column {name!r}. Name one of: {listed(columns)}.")
    return alike[0]


@dataclass(frozen=True)
class ColumnFinder:
    """Finds a table's header and columns.

    Parameters
    ----------
    required : sequence of str
        The roles, or plain column names, that the header must have.
    named : mapping
        The column that the user named for a role.
    remembered : mapping
        The column that a role had in earlier data. It has the role again, if it is there.
    """

    required: Sequence[str] = ()
    named: Mapping[str, str] = field(default_factory=dict)
    remembered: Mapping[str, str] = field(default_factory=dict)

    @classmethod
    def of(cls, options: ReadOptions) -> Self:
        """The finder for a table of utterances."""
        return cls(["text"], options.named_columns(), options.remembered_columns())

    @property
    def chosen(self) -> dict[str, str]:
        """The named and the remembered columns, by role."""
        return {**self.remembered, **self.named}

    def rank(self, role: str, name: str) -> int | None:
        """`name_rank`, in which the remembered column comes first."""
        is_remembered = role in self.remembered and column_key(name) == column_key(
            self.remembered[role]
        )
        return -1 if is_remembered else name_rank(role, name)

    @property
    def wants_text(self) -> bool:
        """Whether utterances are being read, and not a sheet or a side table."""
        return "text" in self.required

    def role_lookup(self) -> Callable[[str], str | None]:
        """`role_of`, with the user's choices first. A named text column has no rival."""
        chosen = {column_key(name): role for role, name in self.chosen.items()}

        def role(name: str) -> str | None:
            usual = role_of(name)
            is_overruled = usual == "text" and "text" in self.named
            return chosen.get(column_key(name), None if is_overruled else usual)

        return role if chosen else role_of

    def score(self, cells: Sequence[str]) -> float:
        """How many roles a row would fill as the header: 0 if it lacks a required one.

        A sure name for the text adds a half, so that `text` beats a title such as `Transcript`.
        """
        keys = set(map(column_key, cells))
        found = {
            role
            for role in {*ROLE_NAMES, *self.required}
            if (
                column_key(self.named[role]) in keys
                if role in self.named
                else any(self.rank(role, cell) is not None for cell in cells)
            )
        }
        sure = {column_key(self.chosen.get("text", "text"))}
        sure |= set() if "text" in self.named else {"text", "utterance"}
        return len(found) + bool(keys & sure) / 2 if found.issuperset(self.required) else 0

    def header_row(self, rows: Sequence[Sequence[str]]) -> int | None:
        """Which of a file's first rows is the header. Those above it are a title."""
        widths = [sum(1 for cell in row if cell.strip()) for row in rows]
        if rows and not self.required:
            return next((index for index, width in enumerate(widths) if width > 1), 0)
        best, best_score, best_width, widest = None, 0.0, 0, 0
        for index, (row, width) in enumerate(zip(rows, widths, strict=True)):
            score = self.score(row)
            # A row as wide as those above it is data, unless several of its cells name roles.
            convincing = score >= 2 or (score > 1 and width == 1)
            if score > best_score and (width > widest or (convincing and width > best_width)):
                best, best_score, best_width = index, score, width
            widest = max(widest, width)
        return best

    def find(self, columns: Sequence[str], roles: Iterable[str], source: object) -> dict[str, str]:
        """The column for each of `roles` that has one."""
        if not self.score(columns) and self.required:
            raise self.not_found([columns], source)
        found = {role: named_column(columns, name, source) for role, name in self.named.items()}
        for role, name in found.items():
            if role not in INPUTS and list(found.values()).count(name) > 1:
                raise UserError(
                    f"The column {name!r} is named for two jobs. It can hold acts, guesses or an "
                    "input, but only one of these."
                )
        unused = {
            column_key(name): name for name in reversed(columns) if name not in found.values()
        }
        for role, name in self.remembered.items():
            if role not in ROLES and column_key(name) in unused:
                found[role] = unused[column_key(name)]
        # Once a dimension has its column, no other is taken for the act.
        has_acts = any(role.startswith(DIMENSION) for role in found)
        roles = [role for role in roles if not (role == "act" and has_acts)]
        for role in sorted(roles, key=lambda role: role not in self.remembered):
            free = [c for c in columns if c not in found.values() and role not in found]
            ranks = {c: rank for c in free if (rank := self.rank(role, c)) is not None}
            best = [column for column in ranks if ranks[column] == min(ranks.values())]
            if len(best) > 1 and ranks[best[0]] < PATH_RANK:
                option = f", or choose with `{role}_column`" if self.wants_text else ""
                raise UserError(
                    f"{source} has several columns that could be the {role}: {listed(best)}. "
                    f"Rename all but one{option}."
                )
            if best:
                found[role] = best[0]
        if not set(found).issuperset(self.required):
            raise self.not_found([columns], source)
        return found

    def not_found(self, rows: Sequence[Sequence[str]], source: object) -> MissingColumn:
        """The error for a file whose first `rows` hold no header with the required columns."""
        if not rows:
            return MissingColumn(f"{source} is empty. It needs a header row and a row of data.")
        likeliest = max(rows, key=lambda row: (ColumnFinder().score(row), sum(map(bool, row))))
        missing = [
            self.named.get(role, role)
            for role in self.required
            if not ColumnFinder([role], self.named).score(likeliest)
        ] or list(self.required)
        option = ", or name the column with `text_column`" if self.wants_text else ""
        return MissingColumn(
            f"{source} has no column {' or '.join(map(repr, missing))}; its header seems to be "
            f"{listed(likeliest)}.\nPut that name in the header row{option}."
        )
