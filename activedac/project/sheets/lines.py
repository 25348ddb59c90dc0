"""What each line of a file says: who answered, and which act they meant."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cache, partial

from activedac.project.records import EXPORT, LABELLED, REVIEW, SKIPPED
from activedac.project.sheets.layout import SKIP
from activedac.project.sheets.origins import origins
from activedac.project.sheets.reading import ANSWERS, Sheet, unmangled
from activedac.project.standing import Given
from activedac.project.store import people, sheets
from activedac.project.store.acts import ActNames
from activedac.project.store.database import Database
from activedac.project.store.sheets import Sent
from activedac.readers import resolve_act


@dataclass(frozen=True)
class Line:
    """One line of a file.

    Attributes
    ----------
    act : int or None
        The act that `typed` stood for when the file was written, if any ever had that name.
    sent : Sent or None
        The record of the sheet on which this row went out, perhaps to someone else.
    is_independent : bool
        Whether it is the annotator's own opinion even if someone else has given the same.
    had_act : bool
        Whether the export that it comes from was written with an act here.
    """

    id: str
    row: int
    typed: str
    act: int | None
    annotator: str
    sent: Sent | None
    is_decision: bool
    is_independent: bool
    had_act: bool

    @property
    def is_skip(self) -> bool:
        return not self.act and resolve_act(self.typed, [SKIP]) == SKIP

    def as_answer(self, names: ActNames) -> Given:
        today = names.counts_as(self.act) if self.act else None
        meant, acts = (frozenset([act]) if act else None for act in (self.act, today))
        sheet = self.sent.sheet.id if self.sent else None
        status = SKIPPED if self.is_skip else LABELLED
        return Given(0, status, meant, acts, self.annotator, self.is_decision, sheet)


def read_lines(
    db: Database,
    sheet: Sheet,
    logs: Mapping[int, list[Given]],
    annotator: str = "",
    fallback: str = "",
    is_strict: bool = False,
) -> list[Line]:
    """The lines are by `annotator`, else by whoever the file was for, else by `fallback`."""
    names, spelling = ActNames(db), cache(partial(people.spelling, db))
    cells = [spelling(cell) for cell in sheet.column("annotator")]
    sent = origins(db, sheet, [annotator or cell for cell in cells], logs, is_strict)
    tag_sets = {one.sheet.id: one.sheet.acts for one in sent if one}
    tag_sets[0] = _exported_tag_set(db, sheet, logs, names)

    @cache
    def meaning(typed: str, issued: int) -> int | None:
        then = tag_sets[issued]
        return names.meaning(typed, then) or names.meaning(unmangled(typed), then)

    lines, is_export = [], sheet.command == EXPORT
    columns = (sheet.acts, cells, sent, sheet.column("status"), sheet.column("kind"))
    for id_, row, typed, cell, origin, status, kind in zip(
        sheet.ids, sheet.rows, *columns, strict=True
    ):
        act = meaning(typed, origin.sheet.id if origin else 0)
        is_decision = (origin.sheet.command if origin else sheet.command) == REVIEW
        if sheet.command == ANSWERS:
            typed = typed or SKIP * (kind != "answer")
            line = Line(id_, row, typed, act, cell, None, kind == "decision", True, False)
        else:
            # An export's column `annotator` names an earlier author, not whoever edited the line.
            is_earlier = not origin and any(given.annotator == cell for given in logs[row])
            name = annotator or ("" if is_export or is_earlier else cell)
            name = name or (origin.sheet.annotator if origin else "")
            # An export from before the column `status` may have had any of its acts.
            is_own = bool(name) and not (is_export and status in (LABELLED, ""))
            had_act = is_export and status == LABELLED
            line = Line(
                id_, row, typed, act, name or fallback, origin, is_decision, is_own, had_act
            )
        lines.append(line)
    return lines


def _exported_tag_set(
    db: Database, sheet: Sheet, logs: Mapping[int, list[Given]], names: ActNames
) -> dict[str, int]:
    """For an export, the tag set in which most of its acts are ones that their rows were given."""
    exports = sheets.of(db, EXPORT)
    is_whole_export = any(export.size == len(sheet.rows) for export in exports)
    if sheet.command not in (EXPORT, ANSWERS) and not is_whole_export:
        return {}
    candidates = [*(export.acts for export in exports[-1:]), *names.versions]
    # Only a name that has stood for several acts tells the candidates apart.
    telling = {n for n in set(sheet.acts) if len({then.get(n) for then in candidates} - {None}) > 1}
    given = [
        (
            typed,
            {
                act
                for old in logs[row]
                if old.annotator == name or not name
                for act in names.shown_as(old.meant)
            },
        )
        for row, typed, name in zip(sheet.rows, sheet.acts, sheet.column("annotator"), strict=True)
        if typed in telling
    ]
    return max(candidates, key=lambda then: sum(then.get(typed) in ids for typed, ids in given))
