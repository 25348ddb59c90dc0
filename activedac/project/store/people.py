"""The people of a project. Names that differ only in letter case are one person."""

from activedac.project.ids import annotator_name
from activedac.project.store.database import Database


def spelling(db: Database, typed: str | None) -> str:
    """A name as the project first saw it, or "" if none is given."""
    name = annotator_name(typed)
    return db.value("SELECT name FROM people WHERE folded = ?", name.casefold()) or name


def register(db: Database, typed: str) -> str:
    """The same for a name that is about to be stored."""
    name = spelling(db, typed)
    db.run("INSERT OR IGNORE INTO people VALUES (?, ?)", name.casefold(), name)
    return name


def names(db: Database) -> list[str]:
    return db.column("SELECT name FROM people")
