"""A project's log as the `History` that the active learning loop reads."""

import json
import sqlite3

from activedac.active.history import VALIDATION, Batch, History
from activedac.project.store import acts, log
from activedac.project.store.audit import AUDIT
from activedac.project.store.corpus import ABSENT, Pool
from activedac.project.store.database import Database
from activedac.project.store.views import LABELS
from activedac.scheme import join_acts


class Replay:
    """A history over the positions of a pool, which reads only what is new on each request."""

    def __init__(self, db: Database, pool: Pool, hold_out_audit: bool = False) -> None:
        self._db, self._pool, self._hold_out_audit = db, pool, hold_out_audit
        self._start(acts_version=-1)

    def _start(self, acts_version: int) -> None:
        self._history, self._acts_version = (
            History(len(self._pool), len(self._pool.dimensions)),
            acts_version,
        )
        self._batch = self._answer = self._item = self._entry = 0

    def catch_up(self) -> History:
        db = self._db
        with db.transaction(write=False):
            if (version := acts.version(db)) != self._acts_version:
                self._start(version)
            names = db.mapping("SELECT a.id, b.name FROM acts a JOIN acts b ON b.id = a.counts_as")
            self._spelling = acts.Spelling(db)
            batches = db.run("SELECT * FROM batches WHERE id > ? ORDER BY id DESC", self._batch)
            # Whoever answered, the model learns the act that stands.
            answers = db.run(
                f"SELECT max(id), row, {LABELS}, after_batch FROM answers u NOT INDEXED "
                "WHERE id > ? GROUP BY entry, row ORDER BY 1",
                self._answer,
            )
            # An undo or a redo changes the act of rows whose answers have been read already.
            revised = db.run(
                f"SELECT DISTINCT u.row, {LABELS} FROM entries CROSS JOIN answers u "
                "ON u.entry = change WHERE entries.id > ? AND u.id <= ?",
                *(self._entry, self._answer),
            )
            self._entry = log.revision(db)
            queued = db.column("SELECT row FROM items WHERE position > ?", self._item)
            self._item = db.last_id("items")
        try:
            positions = self._pool.positions([answer["row"] for answer in answers]).tolist()
            for position, (self._answer, _, labels, after_batch) in zip(
                positions, answers, strict=True
            ):
                while batches and batches[-1]["id"] <= after_batch:
                    self._ask(batches.pop(), names)
                if position != ABSENT:
                    self._tell(position, labels)
            while batches:
                self._ask(batches.pop(), names)
        except (ValueError, IndexError, TypeError, AttributeError) as error:
            raise db.damaged("its batches are inconsistent") from error
        for row, labels in revised:
            if (position := int(self._pool.positions(row))) != ABSENT:
                self._tell(position, labels)
        # Parts of turns and rows that were picked by hand are queued without a batch.
        for position in self._pool.present(queued).tolist():
            if not self._history.is_asked[position]:
                self._history.answer(position, None)
        return self._history

    def _tell(self, position: int, labels: str) -> None:
        stands = json.loads(labels)
        if set(stands.values()) == {"null"}:
            self._history.skip(position)
            return
        for number, one in enumerate(self._pool.dimensions):
            self._history.answer(position, self._spelling.of_json(stands.get(str(one.id))), number)

    def _guess(self, stored: dict[str, list[int]], names: dict[int, str]) -> str:
        answers = []
        for one in self._pool.dimensions:
            known = [names[act] for act in stored.get(str(one.id), ()) if act in names]
            answers.append(join_acts(known) if known or stored.get(str(one.id)) == [] else "")
        return "\t".join(answers)

    def _ask(self, batch: sqlite3.Row, names: dict[int, str]) -> None:
        self._batch, strategy = batch["id"], batch["strategy"]
        if self._hold_out_audit and strategy == AUDIT:
            strategy = VALIDATION
        positions = self._pool.positions(json.loads(batch["rows"])).tolist()
        guesses = zip(positions, json.loads(batch["guesses"]), strict=False)
        self._history.ask(
            Batch(
                tuple(position for position in positions if position != ABSENT),
                strategy,
                tuple(self._guess(ids, names) for position, ids in guesses if position != ABSENT),
                batch["validation_score"],
            )
        )
