"""Taking in a file's answers, without letting an old file undo newer work."""

import hashlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from difflib import get_close_matches

from activedac.errors import UserError
from activedac.project.records import EXPORT, LABELLED, PENDING, SKIPPED, Imported, StoredDimension
from activedac.project.sheets.lines import Line, read_lines
from activedac.project.sheets.reading import ANSWERS, Sheet
from activedac.project.standing import DATA, Given, Standing, standing, won_a_vote
from activedac.project.store import acts, answers, dimensions, log, people, sheets, turns
from activedac.project.store.database import Database
from activedac.project.tag_set import TagSet
from activedac.readers.answers import check_applies
from activedac.scheme import split_acts
from activedac.wording import counted, listed

_NAMED_ACTS = 10


class Importer:
    """Imports one file as one entry of the log: all of it, or nothing."""

    def __init__(self, db: Database, tag_set: TagSet, add_acts: bool, overwrite: bool) -> None:
        self._db, self._tag_set, self._add_acts, self._overwrite = db, tag_set, add_acts, overwrite
        self._result = Imported()
        self._new: list[tuple[int, Given]] = []

    def take_in(self, sheet: Sheet, annotator: str, importer: str) -> Imported:
        """See `read_lines` for whose answers they are."""
        db, result = self._db, self._result
        with log.change(db, log.IMPORT, importer) as entry:
            annotator = self._recognise(sheet, annotator and people.register(db, annotator))
            self._logs, self._retired = answers.logs(db, sheet.rows), turns.retired_rows(db)
            for name in dict.fromkeys(sheet.column("annotator")):
                people.register(db, name)
            lines = read_lines(db, sheet, self._logs, annotator, importer, not self._is_repeat)
            self._check_speakers(sheet, lines)
            lines = [
                line
                for one in sheet.answers
                for line in self._with_new_acts(
                    sheet, one, [x for x in lines if x.dimension is one]
                )
            ]
            self._names = {one.id: acts.ActNames(db, one) for one in sheet.answers}
            self._spelling = acts.Spelling(db)
            for line in self._without_repeats(sheet, lines):
                self._take_line(line, sheet)
            answers.record(db, self._new)
            sheets.close(db, [line.sent for line in lines if line.typed and line.sent])
            authors = list(dict.fromkeys(given.annotator for _, given in self._new))
            entry.credited = authors[0] if len(authors) == 1 else None
            amount = counted(len({(row, given.annotator) for row, given in self._new}), "answer")
            entry.summary = f"Imported {amount} by {listed(authors)} from {sheet.path.name}."
        if annotator and result.unchanged and sheet.command == EXPORT:
            result.ignored.append(
                "acts that were exported stay their authors'. To store them as "
                f"{annotator}'s too, import only the columns id and act"
            )
        result.ignored += [f"{id_} has an edited text: see `correct`" for id_ in sheet.edited_texts]
        return result

    def _recognise(self, sheet: Sheet, annotator: str) -> str:
        """Note whether this very file was imported before. It then keeps the name that it had."""
        with sheet.path.open("rb") as file:
            digest = hashlib.file_digest(file, "sha256").hexdigest()[:20]
        earlier = sheets.imported_as(self._db, digest)
        annotator = annotator or next(reversed(earlier), "")
        self._is_repeat = annotator in earlier and not self._overwrite and not self._add_acts
        sheets.record_import(self._db, digest, annotator)
        return annotator

    def _check_speakers(self, sheet: Sheet, lines: list[Line]) -> None:
        """An act that doesn't apply is a mistake, unless it may have applied when it was given."""
        db, corrected = self._db, turns.earlier(self._db, "speaker")
        in_use = {one.id: one for one in dimensions.in_use(db)}
        for line in lines:
            is_news = not (line.applies or line.is_skip or self._logs[line.key])
            if is_news and line.row not in corrected and (one := in_use.get(line.dimension.id)):
                with _located(sheet, line):
                    check_applies(one, dimensions.role_of(db, line.row), line.typed)

    def _with_new_acts(
        self, sheet: Sheet, dimension: StoredDimension, lines: list[Line]
    ) -> list[Line]:
        """Add the acts that the project never had and, with `add_acts`, those that were removed."""
        names = acts.ActNames(self._db, dimension)

        def is_new(line: Line) -> bool:
            if line.meant is not None:
                return self._add_acts and line.applies and names.as_counted(line.meant) is None
            return bool(line.typed) and line.applies and not line.is_skip

        if not (new := list(filter(is_new, lines))):
            return lines
        for line in {line.typed: line for line in reversed(new)}.values():
            if not (self._add_acts and len(split_acts(line.typed)) == 1):
                with _located(sheet, line):
                    acts.check_placed(self._db, line.typed, dimension)
        self._check_new_acts(sheet, new, names)
        typed = dict.fromkeys(name for line in new for name in dimension.acts_in(line.typed))
        unknown = [name for name in typed if not names.counts_as(names.meaning(name) or 0)]
        self._result.new_acts += self._tag_set.of(dimension.id).extend(unknown)
        meant = acts.ActNames(self._db, dimension).meant
        return [replace(line, meant=meant(line.typed)) if is_new(line) else line for line in lines]

    def _check_new_acts(self, sheet: Sheet, new: Sequence[Line], names: acts.ActNames) -> None:
        """A new act may never replace a known one unasked, since it may be that one garbled."""
        if not names.dimension.is_fixed:
            new = [line for line in new if standing(self._logs[line.key]).status == LABELLED]
        if self._add_acts or not new:
            return
        known = list(names.versions[0])
        first_ids = {
            name: line.id
            for line in reversed(new)
            for name in line.dimension.acts_in(line.typed)
            if not names.meaning(name)
        }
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
        kept: dict[tuple[object, ...], Line] = {}
        for line in lines:
            first = kept.setdefault(key := (line.key, line.annotator, line.is_decision), line)
            if not first.typed:
                kept[key] = line
            elif line.typed and line.meant != first.meant:
                raise UserError(
                    f"{sheet.path} gives {line.id} two different acts. Keep one of its rows."
                )
        return list(kept.values())

    def _take_line(self, line: Line, sheet: Sheet) -> None:
        if not line.typed and not self._logs.get(line.key):  # Most of an export's lines.
            self._result.blank += 1
            return
        given, found = (
            line.as_answer(self._names[line.dimension.id]),
            standing(self._logs[line.key]),
        )
        if not line.typed:
            self._take_blank(line, found, "status" in sheet.table)
        elif line.is_decision and line.is_skip and sheet.command != ANSWERS:
            self._result.skipped += 1  # A reviewer passes over the row.
        elif line.row in self._retired:
            self._set_aside(line, given, found, "has been split, joined or taken out since")
        elif not line.applies:
            if not line.is_skip:
                self._set_aside(
                    line, given, found, f"is no longer asked for {line.dimension.name!r}"
                )
        elif given.is_void:
            self._set_aside(line, given, found, f"has {line.typed!r}, which was removed or split")
        else:
            (self._take_decision if line.is_decision else self._take_answer)(line, given, found)

    def _set_aside(self, line: Line, given: Given, found: Standing, reason: str) -> None:
        """Store the answer, if it displaces nothing, so that it counts once that is undone."""
        self._result.ignored.append(f"{line.id} {reason}")
        own = found.decision if line.is_decision else found.answer_of(line.annotator)
        if not (own or found.answer_of(DATA) or self._is_old(line, given)):
            self._append(line, given)

    def _is_old(self, line: Line, given: Given) -> bool:
        """Whether the log has this answer already, whatever has become of it."""
        if self._is_repeat:
            return True
        since = line.sent.after_answer if line.sent else 0
        shown_as = self._names[line.dimension.id].shown_as
        if not line.sent and not line.is_independent and won_a_vote(given, self._logs[line.key]):
            return True
        return any(
            (old.status, old.meant) == (given.status, given.meant)
            or (not line.sent and line.meant in shown_as(old.meant))
            for old in self._logs[line.key]
            if not line.is_independent
            or (old.annotator == line.annotator and old.is_decision >= given.is_decision)
            if old.id > since
        )

    def _take_blank(self, line: Line, found: Standing, has_status: bool) -> None:
        result, stands = self._result, f"{line.id} is blank, but stays {self._named(found.winner)}"
        if found.status != LABELLED or line.is_decision:
            result.blank += 1
        elif line.had_act and self._overwrite:
            self._append(line, Given(0, line.dimension, PENDING, None, None, line.annotator, True))
            result.corrected.append(f"{line.id} from {self._named(found.winner)} to unanswered")
        elif line.had_act:
            result.kept.append(stands)
        else:
            result.blank += 1
            # Without the column `status`, a blanked act looks like one that was given later.
            own = found.answer_of(line.annotator)
            if not has_status and (not line.sent or (own and own.id > line.sent.after_answer)):
                result.ignored.append(stands)

    def _take_decision(self, line: Line, given: Given, found: Standing) -> None:
        decision, since = found.decision, line.sent.after_answer if line.sent else 0
        # The reviewer did not see a decision that was made after the sheet was written.
        is_overtaken = decision is not None and decision.id > since
        if decision and decision.annotator == line.annotator and decision.sheet and given.sheet:
            is_overtaken = decision.sheet > given.sheet
        if given.agrees_with(decision):
            self._result.unchanged += 1
        elif (is_overtaken or self._is_old(line, given)) and not self._overwrite:
            self._result.kept.append(self._why_not(line, given, found))
        else:
            self._append(line, given)
            self._result.decided += 1
            self._note_correction(line, found.winner, given)

    def _take_answer(self, line: Line, given: Given, found: Standing) -> None:
        result, own = self._result, found.answer_of(line.annotator)
        is_own = own is not None and own.meant == given.meant
        is_overtaken = own and own.sheet and given.sheet and own.sheet > given.sheet
        if is_own or is_overtaken or self._is_old(line, given):
            if given.agrees_with(found.winner):
                result.unchanged += 1
                return
            if not self._overwrite:
                result.kept.append(self._why_not(line, given, found))
                return
        after = found if is_own else self._append(line, given)
        if self._overwrite and not given.agrees_with(after.winner):
            after = self._append(line, given._replace(is_decision=True))
        if given.status == LABELLED and not given.agrees_with(after.winner):
            result.outvoted.append(self._why_not(line, given, after))
        if not self._note_correction(line, found.winner, after.winner):
            result.added += given.status == LABELLED
            result.skipped += given.status == SKIPPED

    def _append(self, line: Line, given: Given) -> Standing:
        self._new.append((line.row, given))
        self._logs[line.key].append(given)
        return standing(self._logs[line.key])

    def _named(self, given: Given | None) -> str:
        if given is None or given.acts is None:
            return given.status if given else "unanswered"
        return repr(self._spelling.of(given.acts))

    def _note_correction(self, line: Line, before: Given | None, after: Given | None) -> bool:
        if not before or before.status != LABELLED or before.agrees_with(after):
            return False
        self._result.corrected.append(
            f"{line.id} from {self._named(before)} to {self._named(after)}"
        )
        return True

    def _why_not(self, line: Line, given: Given, found: Standing) -> str:
        winner, reason = found.winner, "that answer was later changed to"
        if winner and winner.annotator != line.annotator:
            did = "decided on" if winner.is_decision else "labelled it"
            reason = f"{winner.annotator or 'the data'} {did}"
        return f"{line.id} is not {self._named(given)}: {reason} {self._named(winner)}"


@contextmanager
def _located(sheet: Sheet, line: Line) -> Iterator[None]:
    try:
        yield
    except UserError as error:
        raise UserError(
            f"Nothing was imported from {sheet.path}. At {line.id}:\n{error}"
        ) from error
