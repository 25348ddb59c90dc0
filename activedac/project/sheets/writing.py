"""Writing items as a sheet, for people who label or review in a spreadsheet."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

import pandas as pd

from activedac.files import as_private_as, output
from activedac.project.engine import Engine
from activedac.project.ids import ID, PROJECT, marked
from activedac.project.records import BY_SEARCH, REVIEW, SUGGEST, Hits, Item, Written
from activedac.project.sheets import layout
from activedac.project.sheets.replacing import may_replace, writer_name
from activedac.project.store import acts, answers, queue, sheets, views
from activedac.project.store.database import Database
from activedac.readers import write_table


class SheetWriter:
    """Writes one person's sheet. It refuses a bad `path` at once, before any work is done."""

    def __init__(
        self, db: Database, path: Path, annotator: str, force: bool, is_review: bool = False
    ) -> None:
        self._db, self._path, self._annotator, self._is_review = db, path, annotator, is_review
        self._command = REVIEW if is_review else SUGGEST
        self._force = may_replace(db, path, self._command, force)

    def write_next(self, engine: Engine, size: int) -> Written:
        """First the items left on this person's earlier sheets, then new ones."""
        db, name = self._db, self._annotator
        repeated = queue.open_sheet_rows(db, name, size)
        missing = size - len(repeated)
        engine.fill_queue(name, missing)
        engine.rerank([*repeated, *queue.free_rows(db, name, missing)])
        engine.assess()
        with db.transaction():  # Read again, since the page may have taken some meanwhile.
            rows = [*repeated, *queue.free_rows(db, name, missing)]
            return replace(self.write(self.items(rows)), repeated=len(repeated))

    def write_picked(self, engine: Engine, found: Hits) -> Written:
        """Rows that a search chose."""
        rows = [hit.row for hit in found.hits]
        answers.enqueue(self._db, rows, BY_SEARCH)
        engine.rerank(rows)
        return self.write(self.items(rows), found.total)

    def items(self, rows: Sequence[int]) -> list[Item]:
        window = (layout.BEFORE, layout.AFTER)
        return [views.item(self._db, row, self._annotator, *window) for row in rows]

    def write(self, items: Sequence[Item], matches: int = 0) -> Written:
        db, tag_set = self._db, acts.tag_set(self._db).values()
        kinds = layout.kinds(columns := sheets.answer_columns(db))
        names = [n for n in kinds if self._is_review or kinds[n] not in layout.REVIEW_KINDS]
        table = pd.DataFrame([layout.item_cells(item, columns) for item in items], columns=names)
        table[PROJECT], table["annotator"] = db.get("identity"), self._annotator
        if codebook := layout.codebook_cells(tag_set, len(table)):
            table["codebook"] = codebook
        else:
            del table["codebook"]
        hints = (
            table.filter([n for n in names if kinds[n] in layout.HINT_KINDS]).to_numpy().tolist()
        )
        by_row = {item.row: cells for item, cells in zip(items, hints, strict=True)}
        with db.transaction(), as_private_as(db.path):
            if mark := sheets.record_sheet(db, self._command, self._annotator, by_row):
                table[ID] = [marked(item.id, mark) for item in items]
            with output(self._path, writer_name(db, self._command), self._force) as partial:
                write_table(table, partial)
                if self._path.suffix.lower() == ".xlsx":
                    layout.format_workbook(partial, items, columns, tag_set)
        return Written(len(items), matches=matches)
