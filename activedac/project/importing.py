"""Taking in a sheet's answers, without letting an old sheet undo newer work."""

import sqlite3
from dataclasses import dataclass, field
from difflib import get_close_matches
from pathlib import Path

from activedac.errors import UserError
from activedac.project import answers
from activedac.project.answers import LABELLED, PENDING, VIA_DATA, VIA_SHEET
from activedac.project.sheet_reading import Entry, Sheet, read_sheet
from activedac.project.store import Store
from activedac.readers.columns import listed


@dataclass
class Imported:
    """What became of every row. `kept` describes those whose stored answer was left standing."""

    blank: int
    new_acts: list[str] = field(default_factory=list)
    added: int = 0
    skipped: int = 0
    unchanged: int = 0
    corrected: list[str] = field(default_factory=list)
    kept: list[str] = field(default_factory=list)


def import_sheet(
    store: Store,
    path: Path,
    annotator: str | None = None,
    add_acts: bool = False,
    overwrite: bool = False,
) -> Imported:
    """Import all of a sheet or nothing. By default, an answer is by whoever the sheet was for."""
    sheet = read_sheet(store, path)
    if sheet.new_acts and store.note("fixed_acts") and not add_acts:
        raise _unknown_acts(store, sheet, path)
    result, usual_name = Imported(sheet.blank), answers.default_annotator()
    with store.transaction():
        for entry in sheet.entries:
            item = answers.item_at(store, entry.row)
            name = annotator or (item and item["sheet"]) or usual_name
            if item and (item["status"], item["act"]) == (entry.status, entry.act):
                result.unchanged += 1
            elif item and not overwrite and (reason := _reason_to_keep(store, entry, item, name)):
                result.kept.append(f"{entry.id} is not {entry.act or 'skipped'!r}: {reason}")
            else:
                _apply(store, entry, item, name, result, entry.act in sheet.new_acts)
    return result


def _apply(
    store: Store, entry: Entry, item: sqlite3.Row | None, name: str, result: Imported, is_new: bool
) -> None:
    if entry.act and is_new and entry.act not in result.new_acts:
        answers.add_acts(store, [entry.act])
        result.new_acts.append(entry.act)
    answers.record(store, entry.row, entry.status, entry.act, name, VIA_SHEET)
    if item and item["status"] == LABELLED:
        result.corrected.append(f"{entry.id} from {item['act']!r} to {entry.act or 'skipped'!r}")
    elif entry.act:
        result.added += 1
    else:
        result.skipped += 1


def _reason_to_keep(store: Store, entry: Entry, item: sqlite3.Row, annotator: str) -> str | None:
    # An answer that was undone on the page may be given again on a later sheet.
    asked_again = item["status"] == PENDING and item["sheet"] is not None
    if not asked_again and answers.was_given(store, entry.row, entry.status, entry.act):
        now = repr(item["act"]) if item["act"] else item["status"]
        return f"that answer was later changed to {now}"
    if item["status"] == LABELLED and item["via"] != VIA_DATA and item["annotator"] != annotator:
        return f"{item['annotator']} labelled it {item['act']!r}"
    return None


def _unknown_acts(store: Store, sheet: Sheet, path: Path) -> UserError:
    known = list(answers.act_counts(store))
    described = []
    for act in sheet.new_acts[:10]:
        first = next(entry.id for entry in sheet.entries if entry.act == act)
        alike = get_close_matches(act, known, 1)
        described.append(f"{act!r} at {first}" + (f" (for {alike[0]!r}?)" if alike else ""))
    more = f" and {len(sheet.new_acts) - 10} more" if len(sheet.new_acts) > 10 else ""
    return UserError(
        f"{path} has unknown acts: {', '.join(described)}{more}. Nothing was imported.\n"
        f"Use {listed(known)}, or add the new ones with `add_acts=True`."
    )
