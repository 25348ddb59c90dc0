"""The connection to a project file. Nothing here imports a heavy library, so it opens at once."""

import json
import sqlite3
import threading
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from datetime import UTC, datetime
from importlib.resources import files
from pathlib import Path
from typing import Any

from activedac.errors import UserError
from activedac.project.settings import Settings

IN_ROWS = "IN (SELECT value FROM json_each(?))"
_BUSY_SECONDS = 60
_ROWS_PER_READ = 4000
_CANNOT_USE = {
    sqlite3.SQLITE_BUSY,
    sqlite3.SQLITE_CANTOPEN,
    sqlite3.SQLITE_FULL,
    sqlite3.SQLITE_IOERR,
    sqlite3.SQLITE_PERM,
    sqlite3.SQLITE_READONLY,
}


def now() -> str:
    return datetime.now(UTC).isoformat(timespec="milliseconds")


def schema() -> str:
    return (files(__package__) / "schema.sql").read_text("utf-8")


@dataclass
class Entry:
    """The entry of the log that is being written. Its writer fills in what it is about."""

    id: int
    summary: str = ""
    row: int | None = None
    credited: str | None = None


class Database:
    """One connection, which threads may share. Other processes may have the file open too."""

    def __init__(self, path: Path, in_memory: bool = False) -> None:
        self.path = path
        self._lock = threading.RLock()
        self._entry: Entry | None = None
        with self._explained():
            self._connection = sqlite3.connect(
                ":memory:" if in_memory else f"{path.absolute().as_uri()}?mode=rw",
                timeout=_BUSY_SECONDS,
                isolation_level=None,
                check_same_thread=False,
                uri=True,
            )
        self._connection.row_factory = sqlite3.Row

    def close(self) -> None:
        with self._lock:  # Closing under another thread's query would crash the process.
            self._connection.close()

    def damaged(self, cause: object) -> UserError:
        return UserError(f"{self.path} is damaged ({cause}). Restore it from a copy.")

    def not_a_project(self) -> UserError:
        return UserError(
            f"{self.path} is not an activedac project, or its start is damaged. "
            "To label a file, name a new project and give the file with `data`."
        )

    @contextmanager
    def _explained(self) -> Iterator[None]:
        """Explain what the user can mend. Any other error is a mistake in our SQL, and passes."""
        try:
            yield
        except UnicodeEncodeError as error:
            raise UserError("The text has half of a character. Type it again.") from error
        except sqlite3.DatabaseError as error:
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            if code == sqlite3.SQLITE_NOTADB:
                raise self.not_a_project() from error
            if code == sqlite3.SQLITE_CORRUPT or str(error).startswith("Could not decode"):
                raise self.damaged(str(error)[:60]) from error
            if code in _CANNOT_USE:
                raise UserError(
                    f"Can't use {self.path}: {error}. Check that it and its folder are writable, "
                    "that the disk has room, and that no other program is holding it."
                ) from error
            raise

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

    @contextmanager
    def savepoint(self) -> Iterator[None]:
        """All or nothing within a transaction, whose owner may catch the error and go on."""
        self.run("SAVEPOINT block")
        try:
            yield
        except BaseException:
            if self._connection.in_transaction:  # A full disk ends the whole transaction.
                self.run("ROLLBACK TO block")
            raise
        finally:
            if self._connection.in_transaction:
                self.run("RELEASE block")

    @contextmanager
    def writing(self, entry: Entry) -> Iterator[Entry]:
        """Let the answers and edits of this block belong to `entry`."""
        self._entry = entry
        try:
            yield entry
        finally:
            self._entry = None

    @property
    def is_in_entry(self) -> bool:
        return self._entry is not None

    @property
    def entry(self) -> Entry:
        assert self._entry, "Every change must be made inside `log.change`."
        return self._entry

    @contextmanager
    def reusing_journal(self) -> Iterator[None]:
        """Keep one journal file for many small writes, which halves the disk's work for each."""
        self.run("PRAGMA journal_mode = PERSIST")
        try:
            yield
        finally:
            self.run("PRAGMA journal_mode = DELETE")

    def run(self, sql: str, *values: Any, **named: Any) -> list[sqlite3.Row]:
        with self._lock, self._explained():
            return self._connection.execute(sql, named or values).fetchall()

    def run_many(self, sql: str, rows: Iterable[Sequence[Any]]) -> None:
        with self.transaction():
            self._connection.executemany(sql, rows)

    def run_script(self, script: str) -> None:
        """Unlike sqlite3's `executescript`, this leaves the open transaction open."""
        statement = ""
        for line in script.splitlines(keepends=True):
            if sqlite3.complete_statement(statement := statement + line):
                self.run(statement)
                statement = ""

    def column(self, sql: str, *values: Any, **named: Any) -> list[Any]:
        """The first column of every row."""
        return [row[0] for row in self.run(sql, *values, **named)]

    def mapping(self, sql: str) -> dict[Any, Any]:
        """The second column by the first."""
        return {row[0]: row[1] for row in self.run(sql)}

    def value(self, sql: str, *values: Any, **named: Any) -> Any:
        """The first column of the first row, or None."""
        return next(iter(self.column(sql, *values, **named)), None)

    def last_id(self, table: str) -> int:
        return self.value(f"SELECT max(rowid) FROM {table}") or 0

    def scan(self, table: str, fields: Sequence[str], last: int) -> list[list[Any]]:
        """Columns up to the row `last`, read in pieces so that no answer waits for the reader.

        They come as JSON, which is faster than making a tuple of each row.
        """
        arrays = ", ".join(f"json_group_array({field})" for field in fields)
        piece = f"SELECT * FROM {table} WHERE row BETWEEN ? AND ? ORDER BY row"
        columns: list[list[Any]] = [[] for _ in fields]
        for start in range(0, last + 1, _ROWS_PER_READ):
            end = min(start + _ROWS_PER_READ - 1, last)
            (found,) = self.run(f"SELECT {arrays} FROM ({piece})", start, end)
            for column, array in zip(columns, found, strict=True):
                column += json.loads(array)
        return columns

    def copy_into(self, other: Database) -> None:
        """Make a sound copy, even while another process writes."""
        with self._lock, other._explained():
            self._connection.backup(other._connection)

    def get(self, name: str, default: Any = None) -> Any:
        """One of the project's properties."""
        stored = self.value("SELECT value FROM properties WHERE name = ?", name)
        try:
            return default if stored is None else json.loads(stored)
        except ValueError as error:
            raise self.damaged(f"its property {name!r} is not JSON") from error

    def set(self, **properties: Any) -> None:
        for name, value in properties.items():
            if self.get(name) != value:
                self.run("INSERT OR REPLACE INTO properties VALUES (?, ?)", name, json.dumps(value))

    def settings(self) -> Settings:
        try:
            return Settings(**self.get("settings"))
        except TypeError as error:
            raise self.damaged("its settings are unreadable") from error
