"""What the user's cache remembers of a project's exports. It holds no text of theirs."""

import hashlib
import json
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from activedac.files import atomic_path, cache_folder
from activedac.project.store.database import Database

_REMEMBERED = 50


class ExportMemo(NamedTuple):
    """An export's `predictions_digest`, its number of predictions, and the state that it shows."""

    digest: str
    predicted: int
    state: str


def predictions_digest(ids: Iterable[str], predicted: Iterable[str]) -> str:
    """A hash that tells whether an export's predictions were edited. Sorting does not change it."""
    lines = sorted(f"{id_} {act}" for id_, act in zip(ids, predicted, strict=True))
    return hashlib.sha256("\n".join(lines).encode()).hexdigest()


def _memo_file(db: Database) -> Path:
    return cache_folder() / "exports" / hashlib.sha256(db.get("identity").encode()).hexdigest()


def recall(db: Database) -> dict[str, ExportMemo]:
    """The project's latest exports, by their resolved paths."""
    try:
        stored = json.loads(_memo_file(db).read_text())
        return {path: ExportMemo(*fields) for path, fields in stored.items()}
    except OSError, ValueError, TypeError:
        return {}


def remember(db: Database, path: Path, memo: ExportMemo) -> None:
    memos = [*recall(db).items(), (str(path.resolve()), memo)][-_REMEMBERED:]
    with suppress(OSError), atomic_path(_memo_file(db)) as partial:
        partial.write_text(json.dumps(dict(memos)))
