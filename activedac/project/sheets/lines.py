"""What each line of a file says: who answered, and which act they meant."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, partial

from activedac.project.records import EXPORT, LABELLED, PENDING, REVIEW, SKIPPED, StoredDimension
from activedac.project.sheets.layout import SKIP
from activedac.project.sheets.origins import origins
from activedac.project.sheets.reading import ANSWERS, Sheet, unmangled
from activedac.project.standing import ActIds, Given
from activedac.project.store import dimensions, people, sheets
from activedac.project.store.acts import ActNames
from activedac.project.store.answers import Logs
from activedac.project.store.database import Database
from activedac.project.store.sheets import Sent
from activedac.readers import resolve_act
from activedac.readers.acts import act_spellings
from activedac.readers.answers import acts_in_cell


@dataclass(frozen=True)
class Line:
    """One line of a file, in one dimension.

    Attributes
    ----------
    meant : frozenset of int, or None
        The acts that `typed` stood for when the file was written, if all of its names are known.
    applies : bool
        Whether the dimension is in use, and for this speaker.
    sent : Sent or None
        The record of the sheet on which this row went out, perhaps to someone else.
    is_independent : bool
        Whether it is the annotator's own opinion even if someone else has given the same.
    had_act : bool
        Whether the export that it comes from was written with an act here.
    """

    id: str
    row: int
    dimension: StoredDimension
    typed: str
    meant: ActIds | None
    applies: bool
    annotator: str
    sent: Sent | None
    is_decision: bool
    is_independent: bool
    had_act: bool

    @property
    def key(self) -> tuple[int, int]:
        """Its place in `Logs`."""
        return self.row, self.dimension.id

    @property
    def is_skip(self) -> bool:
        return self.meant is None and resolve_act(self.typed, [SKIP]) == SKIP

    def as_answer(self, names: ActNames) -> Given:
        status, acts = SKIPPED if self.is_skip else LABELLED, names.as_counted(self.meant)
        sheet = self.sent.sheet.id if self.sent else None
        return Given(
            0, self.dimension, status, self.meant, acts, self.annotator, self.is_decision, sheet
        )


def read_lines(
    db: Database,
    sheet: Sheet,
    logs: Logs,
    annotator: str = "",
    fallback: str = "",
    is_strict: bool = False,
) -> list[Line]:
    """The lines are by `annotator`, else by whoever the file was for, else by `fallback`."""
    spelling = cache(partial(people.spelling, db))
    cells = [spelling(cell) for cell in sheet.column("annotator")]
    sent = origins(db, sheet, [annotator or cell for cell in cells], logs, is_strict)
    lines, is_export = [], sheet.command == EXPORT
    columns = (sheet.ids, sheet.rows, cells, sent, sheet.column("status"), sheet.column("kind"))
    for dimension in sheet.answers:
        answers = _answers(db, sheet, dimension, sent, logs)
        for answer, id_, row, cell, origin, status, kind in zip(answers, *columns, strict=True):
            typed, meant, applies = answer
            if not typed and not applies:
                continue
            is_decision = (origin.sheet.command if origin else sheet.command) == REVIEW
            if sheet.command == ANSWERS:
                typed = typed or SKIP * (kind != "answer" and len(sheet.columns) == 1)
                who = (cell, None, kind == "decision", True, False)
            else:
                # An export's column `annotator` names an earlier author, not whoever edited it.
                log = logs[row, dimension.id]
                is_earlier = not origin and any(given.annotator == cell for given in log)
                name = annotator or ("" if is_export or is_earlier else cell)
                name = name or (origin.sheet.annotator if origin else "")
                # An export from before the column `status` may have had any of its acts, and so
                # may a row that still lacked a dimension.
                could_have = status in (LABELLED, "") or (status == PENDING and bool(cell))
                is_own = bool(name) and not (is_export and could_have)
                who = (
                    name or fallback,
                    origin,
                    is_decision,
                    is_own,
                    is_export and status == LABELLED,
                )
            lines.append(Line(id_, row, dimension, typed, meant, applies, *who))
    return lines


def _answers(
    db: Database, sheet: Sheet, dimension: StoredDimension, sent: list[Sent | None], logs: Logs
) -> Iterator[tuple[str, ActIds | None, bool]]:
    """Each line's `typed`, `meant` and `applies` in one dimension."""
    names = ActNames(db, dimension)
    tag_sets = {one.sheet.id: one.sheet.acts.get(dimension.id) for one in sent if one}
    tag_sets[0] = _exported_tag_set(db, sheet, logs, names)
    today = next((one for one in dimensions.in_use(db) if one.id == dimension.id), None)
    roles = dimensions.roles_by_row(db) if today and today.speakers else {}
    is_for = cache(lambda role: today is not None and today.is_for(role))

    @cache
    def read(typed: str, issued: int, applies: bool) -> tuple[str, ActIds | None, bool]:
        if typed and dimension.several:
            typed = "+".join(acts_in_cell(typed))
        meant = names.meant(typed, tag_sets[issued])
        if meant is None:
            meant = names.meant(unmangled(typed), tag_sets[issued])
        is_filler = meant is None and not applies and not act_spellings({typed: 1})[typed]
        return "" if is_filler else typed, meant, applies

    for row, typed, origin in zip(sheet.rows, sheet.answers[dimension], sent, strict=True):
        yield read(typed, origin.sheet.id if origin else 0, is_for(roles.get(row, "")))


def _exported_tag_set(db: Database, sheet: Sheet, logs: Logs, names: ActNames) -> dict[str, int]:
    """For an export, the tag set in which most of its acts are ones that their rows were given."""
    exports, dimension = sheets.of(db, EXPORT), names.dimension
    is_whole_export = any(export.size == len(sheet.rows) for export in exports)
    if sheet.command not in (EXPORT, ANSWERS) and not is_whole_export:
        return {}
    candidates = [*(one.acts.get(dimension.id, {}) for one in exports[-1:]), *names.versions]
    # Only a name that has stood for several acts tells the candidates apart.
    telling = {
        cell: [
            n for n in dimension.acts_in(cell) if len({t.get(n) for t in candidates} - {None}) > 1
        ]
        for cell in set(sheet.answers[dimension])
    }

    def shown(row: int, person: str) -> set[int]:
        given = (old for old in logs[row, dimension.id] if old.annotator == person or not person)
        return {act for old in given for acts in names.shown_as(old.meant) for act in acts}

    lines = zip(sheet.rows, sheet.answers[dimension], sheet.column("annotator"), strict=True)
    given = [(name, shown(row, person)) for row, cell, person in lines for name in telling[cell]]
    return max(candidates, key=lambda then: sum(then.get(name) in ids for name, ids in given))
