"""Taking in a sheet's answers, without letting an old sheet undo newer work."""

import hashlib
from collections import defaultdict
from collections.abc import Sequence
from difflib import get_close_matches

from activedac.errors import UserError
from activedac.project.records import LABELLED, PENDING, SKIPPED, VIA_SHEET, Imported
from activedac.project.sheets.lines import Line, read_lines
from activedac.project.sheets.reading import EXPORT, Sheet
from activedac.project.standing import Entry, Standing, standing
from activedac.project.store import acts, answers, assignments, turns
from activedac.project.store.database import Database
from activedac.project.tag_set import TagSet
from activedac.wording import listed

_NAMED_ACTS = 10


class Importer:
    """Imports one sheet: all of it, or nothing."""

    def __init__(self, db: Database, tag_set: TagSet, add_acts: bool, overwrite: bool) -> None:
        self._db, self._tag_set, self._add_acts, self._overwrite = db, tag_set, add_acts, overwrite
        self._result = Imported()
        # The entries to append, apart by whether they are decisions.
        self._new = defaultdict[bool, list[tuple[int, str, int | None, str]]](list)

    def take_in(self, sheet: Sheet, annotator: str, fallback: str) -> Imported:
        """See `read_lines` for whose answers they are."""
        db, result = self._db, self._result
        with db.transaction():
            annotator = self._annotator_of(sheet, annotator)
            self._logs, self._retired = answers.logs(db, sheet.rows), turns.retired_rows(db)
            lines = read_lines(db, sheet, annotator, fallback)
            self._names, self._last_old_act = acts.ActNames(db), db.last_id("acts")
            if new := [line for line in lines if self._is_new_act(line)]:
                self._check_new_acts(sheet, new)
                result.new_acts = self._tag_set.extend(dict.fromkeys(line.typed for line in new))
                lines = read_lines(db, sheet, annotator, fallback)
                self._names = acts.ActNames(db)
            for line in self._without_repeats(sheet, lines):
                self._take_line(line, sheet.command == EXPORT, "status" in sheet.table)
            for is_decision in (False, True):
                answers.record(db, self._new[is_decision], VIA_SHEET, is_decision)
            assignments.close(db, [li.assignment for li in lines if li.typed and li.assignment])
        if annotator and result.unchanged and sheet.command == EXPORT:
            result.ignored.append(
                "acts that were exported stay their authors'. To store them as "
                f"{annotator}'s too, import only the columns id and act"
            )
        result.ignored += [f"{id_} has an edited text" for id_ in sheet.edited_texts]
        return result

    def _annotator_of(self, sheet: Sheet, given: str) -> str:
        """A file that was once imported under a name keeps it, so that it never counts twice."""
        with sheet.path.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()[:20]
        named = self._db.get("imported_as", {})
        if given:
            self._db.set(imported_as=named | {digest: given})
        return given or named.get(digest, "")

    def _is_new_act(self, line: Line) -> bool:
        """With `add_acts`, an act that was removed is added again."""
        if line.meanings:
            return self._add_acts and self._act(line) is None
        return bool(line.typed) and not line.is_skip

    def _check_new_acts(self, sheet: Sheet, new: Sequence[Line]) -> None:
        """A new act may never replace a known one unasked, since it may be that one garbled."""
        if not self._db.get("fixed_acts"):
            new = [line for line in new if standing(self._logs[line.row]).status == LABELLED]
        if self._add_acts or not new:
            return
        known, first_ids = self._tag_set.names(), {line.typed: line.id for line in reversed(new)}
        described = [
            f"{act!r} at {id_}"
            + "".join(f" (for {a!r}?)" for a in get_close_matches(act, known, 1))
            for act, id_ in list(first_ids.items())[:_NAMED_ACTS]
        ]
        more = f" and {len(first_ids) - _NAMED_ACTS} more" if len(first_ids) > _NAMED_ACTS else ""
        raise UserError(
            f"{sheet.path} has unknown acts: {', '.join(described)}{more}. Nothing was imported.\n"
            f"Use {listed(known)}, or add the new ones with `add_acts=True`."
        )

    def _without_repeats(self, sheet: Sheet, lines: Sequence[Line]) -> list[Line]:
        """One line for each row and person. A filled line beats a blank one."""
        kept: dict[tuple[int, str], Line] = {}
        for line in lines:
            first = kept.setdefault((line.row, line.annotator), line)
            if not first.typed:
                kept[line.row, line.annotator] = line
            elif line.typed and self._act(line) != self._act(first):
                raise UserError(
                    f"{sheet.path} gives {line.id} two different acts. Keep one of its rows."
                )
        return list(kept.values())

    def _act(self, line: Line) -> int | None:
        if not line.meanings:
            return None
        added = (act for act in line.meanings if act > self._last_old_act)
        return self._names.counts_as(line.meanings[0]) or next(added, None)

    def _named(self, entry: Entry | None) -> str:
        if entry is None or entry.act is None:
            return entry.status if entry else "unanswered"
        return repr(self._names.name_of(entry.act))

    def _take_line(self, line: Line, is_export: bool, has_status: bool) -> None:
        if not line.typed and not self._logs.get(line.row):  # Most of an export's lines.
            self._result.blank += 1
            return
        result, act, found = self._result, self._act(line), standing(self._logs[line.row])
        if not line.typed:
            self._take_blank(line, found, has_status)
        elif line.row in self._retired:
            result.ignored.append(f"{line.id} has been split or joined since")
        elif line.meanings and act is None:
            result.ignored.append(f"{line.id} has {line.typed!r}, which was removed or split")
        elif is_export and self._is_older_name(line) and not self._overwrite:
            result.kept.append(f"{line.id} has {line.typed!r}, which now names another act")
        else:
            entry = Entry(0, LABELLED if act else SKIPPED, act, line.annotator, line.is_decision)
            (self._take_decision if line.is_decision else self._take_answer)(line, entry, found)

    def _is_older_name(self, line: Line) -> bool:
        """Whether an export may be from the time when this name stood for the row's own act."""
        if len(line.meanings) < 2:
            return False
        given = acts.ids_given(self._db, line.row)
        older = (act for act in line.meanings[1:] if act in given)
        return line.meanings[0] not in given and any(
            self._names.counts_as(act) != self._act(line) for act in older
        )

    def _take_blank(self, line: Line, found: Standing, has_status: bool) -> None:
        result, stands = self._result, f"{line.id} is blank, but stays {self._named(found.winner)}"
        if found.status != LABELLED or line.is_decision:
            result.blank += 1
        elif line.had_act and self._overwrite:
            self._append(line, Entry(0, PENDING, None, line.annotator, is_decision=True))
            result.corrected.append(f"{line.id} from {self._named(found.winner)} to unanswered")
        elif line.had_act:
            result.kept.append(stands)
        else:
            result.blank += 1
            # Without the column `status`, a blanked act looks like one that was given later.
            if not has_status and (found.answer_of(line.annotator) or not line.assignment):
                result.ignored.append(stands)

    def _take_decision(self, line: Line, entry: Entry, found: Standing) -> None:
        decision, result = found.decision, self._result
        is_old = any(e.is_decision and _agree(e, entry) for e in self._logs[line.row])
        is_anothers = decision is not None and decision.annotator != line.annotator
        if _agree(decision, entry):
            result.unchanged += 1
        elif (is_anothers or (is_old and not line.is_awaited)) and not self._overwrite:
            result.kept.append(self._why_not(line, entry, found))
        else:
            self._append(line, entry)
            result.decided += 1
            self._note_correction(line, found.winner, entry)

    def _take_answer(self, line: Line, entry: Entry, found: Standing) -> None:
        result = self._result
        authors = {e.annotator for e in self._logs[line.row] if _agree(e, entry)}
        is_own = _agree(found.answer_of(line.annotator), entry)
        # An answer that was undone may be given again on a later sheet.
        is_old = line.annotator in authors and not line.is_awaited
        if is_own or is_old or (authors and not line.is_independent):
            if _agree(found.winner, entry):
                result.unchanged += 1
                return
            if not self._overwrite:
                result.kept.append(self._why_not(line, entry, found))
                return
        after = found if is_own else self._append(line, entry)
        if self._overwrite and not _agree(after.winner, entry):
            after = self._append(line, entry._replace(is_decision=True))
        if entry.act and not _agree(after.winner, entry):
            result.outvoted.append(self._why_not(line, entry, after))
        if not self._note_correction(line, found.winner, after.winner):
            result.added += entry.status == LABELLED
            result.skipped += entry.status == SKIPPED

    def _append(self, line: Line, entry: Entry) -> Standing:
        self._new[entry.is_decision].append((line.row, entry.status, entry.act, entry.annotator))
        self._logs[line.row].append(entry)
        return standing(self._logs[line.row])

    def _note_correction(self, line: Line, before: Entry | None, after: Entry | None) -> bool:
        if is_changed := bool(before and before.act and not _agree(after, before)):
            change = f"from {self._named(before)} to {self._named(after)}"
            self._result.corrected.append(f"{line.id} {change}")
        return is_changed

    def _why_not(self, line: Line, entry: Entry, found: Standing) -> str:
        winner, reason = found.winner, "that answer was later changed to"
        if winner and winner.annotator != line.annotator:
            did = "decided on" if winner.is_decision else "labelled it"
            reason = f"{winner.annotator or 'the data'} {did}"
        return f"{line.id} is not {self._named(entry)}: {reason} {self._named(winner)}"


def _agree(first: Entry | None, second: Entry) -> bool:
    return first is not None and (first.status, first.act) == (second.status, second.act)
