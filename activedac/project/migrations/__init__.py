"""Bringing a project file up to the present format, one numbered step at a time."""

import filecmp
import shutil
from contextlib import closing
from itertools import count

from activedac.project.migrations import format2, format3
from activedac.project.store.database import Database

# Each step takes a file of the format before its number.
STEPS = {2: format2.upgrade, 3: format3.upgrade}
FORMAT_VERSION = max(STEPS)


def migrate(db: Database, keep_copy: bool = True) -> None:
    """Run the missing steps in one transaction, after putting a copy beside the file."""
    with db.transaction():
        # Read under the lock, since another process may have migrated the file meanwhile.
        version = db.value("PRAGMA user_version")
        if keep_copy and version < FORMAT_VERSION:
            _keep_copy(db, version)
        for step in range(version + 1, FORMAT_VERSION + 1):
            STEPS[step](db)
            db.run(f"PRAGMA user_version = {step}")


def _keep_copy(db: Database, version: int) -> None:
    """Save `NAME.format1`, or `NAME.format1-2` if a different file has that name."""
    name = f"{db.path.name}.format{version}"
    partial = db.path.with_name(f".partial-{name}")
    try:
        partial.write_bytes(b"")
        shutil.copymode(db.path, partial)
        # SQLite can't copy through a connection that is in a write transaction.
        with closing(Database(db.path)) as reader, closing(Database(partial)) as copy:
            reader.copy_into(copy)
        paths = (db.path.with_name(f"{name}-{n}".removesuffix("-1")) for n in count(1))
        partial.replace(next(p for p in paths if not p.exists() or filecmp.cmp(p, partial, False)))
    finally:
        partial.unlink(missing_ok=True)
