"""Creating, checking and copying project files."""

import os
from collections.abc import Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import cache
from pathlib import Path

from activedac.errors import UserError
from activedac.files import atomic_path
from activedac.project.migrations import FORMAT_VERSION, migrate
from activedac.project.store.database import Database, schema

APPLICATION_ID = int.from_bytes(b"ADAC")


@contextmanager
def new_file(path: Path) -> Iterator[Database]:
    """An empty database, which appears at `path` only if the block succeeds."""
    with atomic_path(path) as partial:
        partial.touch()
        with closing(Database(partial)) as db:
            yield db
        # SQLite would apply the journal of a deleted project to the new one.
        path.with_name(f"{path.name}-journal").unlink(missing_ok=True)


def create_tables(db: Database) -> None:
    db.run(f"PRAGMA application_id = {APPLICATION_ID}")
    db.run(f"PRAGMA user_version = {FORMAT_VERSION}")
    db.run_script(schema())


def open_database(path: Path, verify: bool) -> Database:
    """Open a project in the present format. With `verify`, all of the file is checked first."""
    if not path.is_file():
        raise UserError(f"There is no project {path}. Create one with init and `data`.")
    if not path.stat().st_size:
        raise UserError(f"{path} is empty, so it is no project. Delete it or name another.")
    with ExitStack() as on_failure:
        db = on_failure.enter_context(closing(Database(path)))
        if _checked_version(db, verify) < FORMAT_VERSION:
            if os.access(path, os.W_OK) and os.access(path.parent, os.W_OK):
                migrate(db)
            else:
                db = _migrated_in_memory(db)
        if not _columns(db) >= _expected_columns():
            raise db.damaged("tables are missing")
        db.settings()
        on_failure.pop_all()
    return db


def _checked_version(db: Database, verify: bool) -> int:
    db.run("PRAGMA trusted_schema = OFF")
    version = db.value("PRAGMA user_version")
    if db.value("PRAGMA application_id") != APPLICATION_ID or version < 1:
        raise db.not_a_project()
    if version > FORMAT_VERSION:
        raise UserError(
            f"{db.path} has format {version}, from a newer activedac than this one, which "
            f"reads up to {FORMAT_VERSION}. Upgrade activedac."
        )
    if (verify or version < FORMAT_VERSION) and db.value("PRAGMA integrity_check(1)") != "ok":
        raise db.damaged("it fails SQLite's integrity check")
    # A rollback journal, not a write-ahead log, so that the one file holds every answer.
    db.run("PRAGMA synchronous = EXTRA")
    return version


def _migrated_in_memory(db: Database) -> Database:
    """An old project that can't be written can still be read."""
    with closing(db):
        db.copy_into(copy := Database(db.path, in_memory=True))
    migrate(copy, keep_copy=False)
    copy.run("PRAGMA query_only = ON")
    return copy


def _columns(db: Database) -> set[tuple[str, str]]:
    tables = "SELECT name FROM sqlite_master WHERE type = 'table'"
    found = db.run(f"SELECT t.name, c.name FROM ({tables}) t, pragma_table_info(t.name) c")
    return set(map(tuple, found))


@cache
def _expected_columns() -> set[tuple[str, str]]:
    with closing(Database(Path(), in_memory=True)) as db:
        create_tables(db)
        return _columns(db)


def save_copy(db: Database, path: Path) -> None:
    """Write a sound copy of the project to a new file."""
    with new_file(path) as copy:
        db.copy_into(copy)
