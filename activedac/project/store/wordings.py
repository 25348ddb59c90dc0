"""What each corrected turn said before, so that data with an earlier wording is known again."""

from collections import defaultdict

from activedac.project.store import log
from activedac.project.store.database import Database


def earlier_wordings(db: Database) -> tuple[dict[tuple[int, str], list[str]], set[int]]:
    """The earlier values by row and field, and the rows that a person corrected.

    The fields are "text" and "speaker". Corrections that were undone don't count.
    """
    found = db.run(
        "SELECT key, field, before, kind FROM edits JOIN entries ON entries.id = entry "
        "WHERE target = 'utterances' AND field IN ('text', 'speaker') AND before != after "
        "AND step = ? AND NOT is_undone ORDER BY edits.id",
        log.DO,
    )
    values = defaultdict(list)
    for row, field, before, _ in found:
        values[row, field].append(before)
    return dict(values), {row for row, _, _, kind in found if kind != log.ADD}
