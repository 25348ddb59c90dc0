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
        The record of the sheet on which this row went out.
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
    is_independent: bool
    had_act: bool

    @property
    def is_skip(self) -> bool:
        return not self.meanings and resolve_act(self.typed, [SKIP]) == SKIP


def is_review(db: Database, sheet: Sheet) -> bool:
    """Whether the acts are decisions. Only `id` and `act` of a review sheet need come back."""
    if sheet.command is not None:
        return sheet.command == REVIEW
    sent = assignments.of_rows(db, sheet.rows)
    reviews, others = ({a.row for a in sent if a.is_open and a.is_review == r} for r in (1, 0))
    return reviews == set(sheet.rows) != others


def read_lines(db: Database, sheet: Sheet, annotator: str = "", fallback: str = "") -> list[Line]:
    """The lines are by `annotator`, else by whoever the sheet was for, else by `fallback`."""
    names, review = ActNames(db), is_review(db, sheet)
    sent = [found for found in assignments.of_rows(db, sheet.rows) if found.is_review == review]
    by_row, coverage = defaultdict(list), Counter(found.annotator for found in sent)
    for found in sent:
        by_row[found.row].append(found)

    @cache
    def meanings(typed: str, version: int | None) -> list[int]:
        return names.meanings(typed, version) or names.meanings(unmangled(typed), version)

    is_export, lines = sheet.command == EXPORT, []
    # An export's column `annotator` names earlier authors, not the person who edited it.
    cells = [""] * len(sheet.rows) if is_export else map(annotator_name, sheet.column("annotator"))
    for id_, row, typed, cell, status in zip(
        sheet.ids, sheet.rows, sheet.acts, cells, sheet.column("status"), strict=True
    ):
        candidates = [found for found in by_row[row] if found.is_open or not is_export]
        if is_export and status == LABELLED:
            candidates = []
        own = _assignment(candidates, cell or annotator, coverage, must_be_sure=bool(typed))
        if own is None and annotator and not cell and len(candidates) == 1 and sheet.command:
            own = candidates[0]  # A format 1 sheet that someone else filled in.
        is_copy = is_export and (status == LABELLED or "status" not in sheet.table)
        is_named = bool(annotator or (own.is_open if own else cell))
        lines.append(
            Line(
                *(id_, row, typed),
                meanings(typed, own.acts_version if own and not is_export else None),
                annotator or cell or (own.annotator if own else fallback),
                own,
                is_independent=is_named and not is_copy,
                had_act=is_export and status == LABELLED,
            )
        )
    return lines


def _assignment(
    candidates: list[Assignment], name: str, coverage: Counter[str], must_be_sure: bool
) -> Assignment | None:
    """The named person's or, of several, that of the person whose sheets the file matches best."""
    if name or not candidates:
        return next((found for found in candidates if found.annotator == name), None)
    most = max(coverage[found.annotator] for found in candidates)
    best = [found for found in candidates if coverage[found.annotator] == most]
    if len(best) > 1 and must_be_sure:
        people = listed(found.annotator for found in best)
        raise UserError(f"These rows went out to each of {people}. Say who with `annotator`.")
    return best[0]
