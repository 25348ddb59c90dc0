"""Single columns of a project's utterances and of its data, for every stored row."""

from activedac.project.store.database import Database


def rows_by_number(db: Database) -> dict[int, int]:
    """The row that each id's number stands for, retired ones too."""
    numbers, rows = db.scan("utterances", ("number", "row"), db.last_id("utterances"))
    return dict(zip(numbers, rows, strict=True))


def texts_by_row(db: Database) -> list[str]:
    return db.scan("utterances", ["text"], db.last_id("utterances"))[0]


def source_cells(db: Database, column: str) -> dict[int, str]:
    """One of the data's own columns, by row."""
    cell = f"coalesce(json_extract(cells, '$[{db.get('header').index(column)}]'), '')"
    return dict(zip(*db.scan("source", ("row", cell), db.last_id("source")), strict=True))
