"""Finding the sheet on which each line of a returned file went out.

A sheet that could be mistaken for an earlier one has its number in its ids. Any other is known by
its rows, and by its columns if they came back.
"""

from collections import Counter, defaultdict
from collections.abc import Sequence

from activedac.errors import UserError
from activedac.project.records import EXPORT, REVIEW, SUGGEST, VIA_SHEET
from activedac.project.sheets.reading import Sheet
from activedac.project.store import acts, sheets
from activedac.project.store.answers import Logs
from activedac.project.store.database import Database
from activedac.project.store.sheets import Issued, Sent
from activedac.wording import listed


def origins(
    db: Database,
    sheet: Sheet,
    people: Sequence[str],
    logs: Logs,
    is_strict: bool,
) -> list[Sent | None]:
    """Each line's record, or None in a file that is no sheet. `people` are the lines' names.

    If `is_strict`, a filled line that could be from either of two people's sheets is an error.
    """
    if sheet.command not in (None, SUGGEST, REVIEW):
        return [None] * len(sheet.rows)
    records = defaultdict[int, list[Sent]](list)
    for sent in sheets.of_rows(db, sheet.rows):
        records[sent.row].append(sent)
    coverage = Counter(sent.sheet.id for of_row in records.values() for sent in of_row)
    size, resent = len(set(sheet.rows)), _resent(db, sheet, logs, coverage)

    def fit(sent: Sent, person: str) -> tuple[int, ...]:
        issued, is_whole = sent.sheet, sent.sheet.size == size
        is_own, is_plain = issued.annotator == person, not issued.is_marked
        # Format 2 marked no ids, so two of its sheets can have the very same rows.
        is_awaited = is_whole and sent.is_open
        return is_own, coverage[issued.id], is_plain, issued.id in resent, is_whole, is_awaited

    found: list[Sent | None] = []
    for id_, row, mark, typed, person in zip(
        sheet.ids, sheet.rows, sheet.marks, sheet.typed, people, strict=True
    ):
        possible = [s for s in records[row] if _is_possible(s.sheet, sheet.command, mark, person)]
        if mark and not possible:
            raise UserError(f"{sheet.path} has {id_} from a sheet that this project did not write.")
        best = max((fit(sent, person) for sent in possible), default=None)
        likeliest = [sent for sent in possible if fit(sent, person) == best]
        owners = dict.fromkeys(sent.sheet.annotator for sent in likeliest)
        if is_strict and typed and not person and len(owners) > 1:
            raise UserError(
                f"{id_} went out to each of {listed(owners)}. Say who with `annotator`."
            )
        found.append(likeliest[-1] if likeliest else None)
    if sheet.command or _is_a_sheet(db, sheet, found):
        return found
    return [sent if mark else None for sent, mark in zip(found, sheet.marks, strict=True)]


def _is_possible(issued: Issued, command: str | None, mark: int, person: str) -> bool:
    if mark:
        return issued.id == mark
    if issued.annotator == person:
        return command in (None, issued.command)
    # Someone else's answers become decisions only if the file shows that it is a review.
    return not issued.is_marked and issued.command == (
        command or (SUGGEST if person else issued.command)
    )


def _resent(db: Database, sheet: Sheet, logs: Logs, coverage: Counter[int]) -> set[int]:
    """The annotators' sheets that have brought all of this file's answers before."""
    names = {one.id: acts.ActNames(db, one) for one in sheet.answers}

    def has_brought(issued: Issued, row: int, dimension: int, typed: str) -> bool:
        meant = names[dimension].meant(typed, issued.acts.get(dimension))
        answer = (issued.annotator, meant, VIA_SHEET)
        return any((a.annotator, a.meant, a.via) == answer for a in logs[row, dimension])

    filled = [
        (row, one.id, typed)
        for one, cells in sheet.answers.items()
        for row, typed in zip(sheet.rows, cells, strict=True)
        if typed
    ]
    return {
        issued.id
        for issued in sheets.of(db, SUGGEST)
        if coverage[issued.id] and all(has_brought(issued, *line) for line in filled)
    }


def _is_a_sheet(db: Database, sheet: Sheet, found: list[Sent | None]) -> bool:
    """Whether a file of ids and acts is what is left of a sheet, rather than of an export."""
    sent = [one for one in found if one]
    if len(sent) < len(found):
        return False
    size, exported = len(set(sheet.rows)), {export.size for export in sheets.of(db, EXPORT)}
    is_one_sheet = len({one.sheet.id for one in sent}) == 1
    is_whole_sheet = is_one_sheet and sent[0].sheet.size == size
    if any(one.is_open for one, typed in zip(sent, sheet.typed, strict=True) if typed):
        return is_whole_sheet or size not in exported
    return is_whole_sheet and size not in exported if exported else is_one_sheet
