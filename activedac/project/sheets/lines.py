"""What each line of a sheet says: who answered, and which act they meant."""

from collections import Counter, defaultdict
from dataclasses import dataclass
from functools import cache

from activedac.errors import UserError
from activedac.project.ids import annotator_name
from activedac.project.records import LABELLED
from activedac.project.sheets.layout import SKIP
from activedac.project.sheets.reading import EXPORT, REVIEW, Sheet, unmangled
from activedac.project.store import assignments
from activedac.project.store.acts import ActNames
from activedac.project.store.assignments import Assignment
from activedac.project.store.database import Database
from activedac.readers import resolve_act
from activedac.wording import listed


@dataclass(frozen=True)
class Line:
    """One line of a sheet.

    Attributes
    ----------
    meanings : list of int
        The acts that have had the name `typed`, the one that was meant first.
    assignment : Assignment or None
        The record of the sheet on which this row went out, perhaps to someone else.
    is_independent : bool
        Whether it is the annotator's own opinion even if someone else has given the same.
    had_act : bool
        Whether the export that it comes from was written with an act here.
    """

    id: str
    row: int
    typed: str
    meanings: list[int]
    annotator: str
    assignment: Assignment | None
    is_decision: bool
    is_independent: bool
    had_act: bool

    @property
    def is_skip(self) -> bool:
        return not self.meanings and resolve_act(self.typed, [SKIP]) == SKIP

    @property
    def is_awaited(self) -> bool:
        """Whether the row was sent to this person, and has not come back since."""
        sent = self.assignment
        return sent is not None and sent.is_open and sent.annotator == self.annotator


def read_lines(db: Database, sheet: Sheet, annotator: str = "", fallback: str = "") -> list[Line]:
    """The lines are by `annotator`, else by whoever the sheet was for, else by `fallback`."""
    is_export = sheet.command == EXPORT
    sent = [] if is_export else assignments.of_rows(db, sheet.rows)
    is_review = _is_review(sheet, sent, annotator)
    sent = [found for found in sent if found.is_review == is_review]
    by_row, coverage = defaultdict(list), Counter(found.annotator for found in sent)
    for found in sent:
        by_row[found.row].append(found)
    names = ActNames(db)

    @cache
    def meanings(typed: str, version: int | None) -> list[int]:
        return names.meanings(typed, version) or names.meanings(unmangled(typed), version)

    lines, statuses = [], sheet.column("status")
    # An export's column `annotator` names earlier authors, not the person who edited it.
    cells = [""] * len(sheet.rows) if is_export else map(annotator_name, sheet.column("annotator"))
    for id_, row, typed, cell, status in zip(
        sheet.ids, sheet.rows, sheet.acts, cells, statuses, strict=True
    ):
        origins = _likeliest(by_row[row], cell or annotator, coverage) if row in by_row else []
        if len(origins) > 1 and typed and not (cell or annotator):
            people = listed(found.annotator for found in origins)
            raise UserError(f"{id_} went out to each of {people}. Say who with `annotator`.")
        origin = origins[0] if origins else None
        name = annotator or cell or (origin.annotator if origin else "")
        had_act = is_export and status == LABELLED
        lines.append(
            Line(
                *(id_, row, typed, meanings(typed, origin.acts_version if origin else None)),
                annotator=name or fallback,
                assignment=origin,
                is_decision=is_review,
                # An export from before the column `status` may have had any of its acts.
                is_independent=bool(name) and not (is_export and status in (LABELLED, "")),
                had_act=had_act,
            )
        )
    return lines


def _is_review(sheet: Sheet, sent: list[Assignment], annotator: str) -> bool:
    """Whether the acts are decisions. Only `id` and `act` of a review sheet need come back."""
    if sheet.command is not None:
        return sheet.command == REVIEW
    in_review = {a.row for a in sent if a.is_review and annotator in ("", a.annotator)}
    to_label = {a.row for a in sent if a.is_open and not a.is_review}
    return in_review == set(sheet.rows) != to_label


def _likeliest(sent: list[Assignment], name: str, coverage: Counter[str]) -> list[Assignment]:
    """The named person's, or else those of the people whose sheets the file matches best."""
    if own := [found for found in sent if found.annotator == name]:
        return own
    most = max((coverage[found.annotator] for found in sent), default=0)
    return [found for found in sent if coverage[found.annotator] == most]
