"""The project file. Nothing here imports a heavy library, so a project opens at once."""

import json
import sqlite3
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any, Self

from activedac.errors import UserError
from activedac.project.settings import Settings

FORMAT_VERSION = 1
APPLICATION_ID = int.from_bytes(b"ADAC")
_BUSY_SECONDS = 60
_ROWS_PER_READ = 2000


class Store:
    """One connection, which threads may share. Other processes may have the file open too."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._lock = threading.RLock()
        with self._explained():
            self._connection = sqlite3.connect(
                f"{path.absolute().as_uri()}?mode=rw",
                timeout=_BUSY_SECONDS,
                isolation_level=None,
                check_same_thread=False,
                uri=True,
            )
        self._connection.row_factory = sqlite3.Row
        self._connection.create_function("fold", 1, str.casefold, deterministic=True)

    @classmethod
    def open(cls, path: str | Path, verify: bool = True) -> Self:
        """Open a project. With `verify`, every page of the file is checked first."""
        path = Path(path).expanduser()
        if not path.is_file():
            raise UserError(f"There is no project {path}. Create one with init and `data`.")
        if not path.stat().st_size:
            raise UserError(f"{path} is empty, so it is no project. Delete it or name another.")
        store = cls(path)
        try:
            store._check(verify)
        except BaseException:
            store.close()
            raise
        return store

    def _check(self, verify: bool) -> None:
        self.run("PRAGMA trusted_schema = OFF")
        if self.value("PRAGMA application_id") != APPLICATION_ID:
            raise self._not_a_project()
        if (version := self.value("PRAGMA user_version")) > FORMAT_VERSION:
            raise UserError(
                f"{self.path} has format {version}, from a newer activedac than this one, which "
                f"reads up to {FORMAT_VERSION}. Upgrade activedac."
            )
        if verify and self.value("PRAGMA quick_check(1)") != "ok":
            raise self.damaged("its pages are inconsistent")
        # A rollback journal, not a write-ahead log, so that the one file holds every answer.
        self.run("PRAGMA synchronous = EXTRA")
        self.settings()

    @contextmanager
    def answering(self) -> Iterator[None]:
        """Reuse one journal file for many small writes, which halves the disk's work for each."""
        self.run("PRAGMA journal_mode = PERSIST")
        try:
            yield
        finally:
            self.run("PRAGMA journal_mode = DELETE")

    def close(self) -> None:
        self._connection.close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def damaged(self, cause: object) -> UserError:
        return UserError(f"{self.path} is damaged ({cause}). Restore it from a copy.")

    def _not_a_project(self) -> UserError:
        return UserError(
            f"{self.path} is not an activedac project, or its start is damaged. "
            "To label a file, name a new project and give the file with `data`."
        )

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.DatabaseError as error:
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            if code == sqlite3.SQLITE_NOTADB:
                raise self._not_a_project() from error
            if code in (0, sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_ERROR):
                raise self.damaged(error) from error
            raise UserError(
                f"Can't use {self.path}: {error}. Check that it and its folder are writable, "
                "that the disk has room, and that no other program is holding it."
            ) from error

    @contextmanager
    def transaction(self, write: bool = True) -> Iterator[None]:
        """All or nothing, and on disk when the outermost block ends."""
        with self._lock, self._explained():
            if self._connection.in_transaction:
                yield
                return
            self._connection.execute("BEGIN IMMEDIATE" if write else "BEGIN")
            with self._connection:
                yield

    def run(self, sql: str, *values: Any) -> list[sqlite3.Row]:
        with self._lock, self._explained():
            return self._connection.execute(sql, values).fetchall()

    def run_many(self, sql: str, rows: Any) -> None:
        with self.transaction():
            self._connection.executemany(sql, rows)

    def run_script(self, script: str) -> None:
        with self._explained():
            self._connection.executescript(script)

    def value(self, sql: str, *values: Any) -> Any:
        """The first column of the first row, or None."""
        rows = self.run(sql, *values)
        return rows[0][0] if rows else None

    def scan(self, table: str, columns: str) -> Iterator[sqlite3.Row]:
        """A table that never changes, read in pieces so that no answer waits for the reader."""
        for start in range(0, self.note("size"), _ROWS_PER_READ):
            sql = f"SELECT {columns} FROM {table} WHERE row >= ? ORDER BY row LIMIT ?"
            yield from self.run(sql, start, _ROWS_PER_READ)

    def note(self, name: str, default: Any = None) -> Any:
        stored = self.value("SELECT value FROM notes WHERE name = ?", name)
        try:
            return default if stored is None else json.loads(stored)
        except ValueError as error:
            raise self.damaged(f"its note {name!r} is not JSON") from error

    def set_note(self, name: str, value: Any) -> None:
        if self.note(name) != value:
            self.run("INSERT OR REPLACE INTO notes VALUES (?, ?)", name, json.dumps(value))

    def settings(self) -> Settings:
        try:
            return Settings(**self.note("settings"))
        except TypeError as error:
            raise self.damaged("its settings are unreadable") from error
