"""Finding utterances by their words, their act or who answered them."""

import json
import sqlite3
import unicodedata
from collections.abc import Sequence

from activedac.errors import UserError
from activedac.project.records import Hit, Hits
from activedac.project.store.acts import Spelling
from activedac.project.store.database import Database
from activedac.project.store.views import SEEN, as_hit

_STATUSES = {
    "labelled": "status = 'labelled'",
    "skipped": "status = 'skipped'",
    "answered": "status IN ('labelled', 'skipped')",
    "unanswered": "status IN ('pending', 'unasked')",
}
# Latin, Greek and Cyrillic accents. The marks of other scripts are letters in their own right.
_PLAIN = dict.fromkeys(range(0x300, 0x370)) | str.maketrans("’‘øłđı", "''oldi")
# :act is an act's id, or 0 for the empty set.
_HAS_ACT = """EXISTS (
    SELECT 1 FROM json_each(labels) answer LEFT JOIN json_each(answer.value) one
    WHERE answer.key = CAST(:dimension AS TEXT) AND iif(:act, one.value = :act, answer.value = '[]')
)"""
# One person's answers in place of the standing ones. Their decision replaces their answer.
_BY_PERSON = f"""(
    SELECT row, number, dialogue, speaker, text, folded, min(own.status) AS status,
        json_group_object(dimension, acts) AS labels, own.annotator, max(own.id) AS answer
    FROM current_answers own CROSS JOIN {SEEN} seen USING (row)
    WHERE own.annotator = :by AND seen.answer > 0 AND (own.stands > '' OR NOT EXISTS (
        SELECT 1 FROM counted WHERE (row, dimension, +annotator) = (own.row, own.dimension, :by)
            AND stands > ''
    ))
    GROUP BY row
)"""


def fold(text: str) -> str:
    """The text without case or accents."""
    return unicodedata.normalize("NFKD", text).casefold().translate(_PLAIN)


def stored_fold(text: str) -> str | None:
    """The value of the column `folded`. SQLite can fold ASCII itself."""
    return None if text.isascii() else fold(text)


def search(
    db: Database,
    viewer: str,
    text: str = "",
    act: tuple[int, int] | None = None,
    by: str | None = None,
    status: str | None = None,
    limit: int | None = None,
    offset: int = 0,
) -> Hits:
    """The utterances that meet every filter given. Answers come newest first.

    `act` is the id of a dimension, and that of an act or 0 for none.
    """
    if status and status not in _STATUSES:
        raise UserError(f"`status` must be one of {', '.join(_STATUSES)}.")
    words = fold(text.strip())
    conditions = [
        "instr(coalesce(folded, lower(text)), :words)" if words else "1",
        _HAS_ACT if act else "1",
        _STATUSES[status] if status else "1",
    ]
    are_answers = act or by or status not in (None, "", "unanswered")
    if are_answers and not by:  # The items are far fewer than the utterances.
        conditions.append("row IN (SELECT row FROM items)")
    matching = f"{_BY_PERSON if by else SEEN} WHERE {' AND '.join(conditions)}"
    values: dict[str, object] = {"viewer": viewer, "words": words, "by": by}
    values |= dict(zip(("dimension", "act"), act or (), strict=False))
    with db.transaction(write=False):
        found = db.run(
            f"SELECT * FROM {matching} ORDER BY {'answer DESC' if are_answers else 'place, start'} "
            "LIMIT :limit OFFSET :offset",
            **values,
            limit=-1 if limit is None else limit,
            offset=offset,
        )
        is_all = not offset and len(found) != limit
        total = len(found) if is_all else db.value(f"SELECT count(*) FROM {matching}", **values)
        return Hits(total, _as_hits(db, found))


def hits_at(db: Database, rows: Sequence[int], viewer: str) -> list[Hit]:
    """These rows in this order, less any that have been split or joined."""
    found = db.run(
        f"SELECT seen.* FROM json_each(:rows) CROSS JOIN {SEEN} seen ON row = value ORDER BY key",
        rows=json.dumps(rows),
        viewer=viewer,
    )
    return _as_hits(db, found)


def _as_hits(db: Database, found: list[sqlite3.Row]) -> list[Hit]:
    fingerprint, spelling = db.get("fingerprint"), Spelling(db)
    return [as_hit(hit, fingerprint, spelling) for hit in found]
