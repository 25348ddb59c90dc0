"""Finding utterances by their words, their act or who answered them."""

import json
import unicodedata
from collections.abc import Sequence

from activedac.errors import UserError
from activedac.project.records import Hit, Hits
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
_WITH_ACT = "SELECT counted.id FROM counted, json_each(acts) WHERE value = :act"
# One person's answers in place of the standing ones. Their decision replaces their answer.
_BY_PERSON = f"""(
    SELECT row, number, dialogue, speaker, text, folded,
        own.status, own.name AS act, own.annotator, own.id AS answer
    FROM current_answers own CROSS JOIN {SEEN} seen USING (row)
    WHERE own.annotator = :by AND seen.answer > 0
        AND (own.id = seen.answer OR seen.annotator != :by)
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
    act: int | None = None,
    by: str | None = None,
    status: str | None = None,
    limit: int | None = None,
    offset: int = 0,
) -> Hits:
    """The utterances that meet every filter given. Answers come newest first."""
    if status and status not in _STATUSES:
        raise UserError(f"`status` must be one of {', '.join(_STATUSES)}.")
    words = fold(text.strip())
    conditions = [
        "instr(coalesce(folded, lower(text)), :words)" if words else "1",
        f"answer IN ({_WITH_ACT})" if act else "1",
        _STATUSES[status] if status else "1",
    ]
    are_answers = act or by or status not in (None, "", "unanswered")
    if are_answers and not by:  # The items are far fewer than the utterances.
        conditions.append("row IN (SELECT row FROM items)")
    matching = f"{_BY_PERSON if by else SEEN} WHERE {' AND '.join(conditions)}"
    values = {"viewer": viewer, "words": words, "act": act, "by": by}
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
        fingerprint = db.get("fingerprint")
    return Hits(total, [as_hit(hit, fingerprint) for hit in found])


def hits_at(db: Database, rows: Sequence[int], viewer: str) -> list[Hit]:
    """These rows in this order, less any that have been split or joined."""
    found = db.run(
        f"SELECT seen.* FROM json_each(:rows) CROSS JOIN {SEEN} seen ON row = value ORDER BY key",
        rows=json.dumps(rows),
        viewer=viewer,
    )
    fingerprint = db.get("fingerprint")
    return [as_hit(hit, fingerprint) for hit in found]
