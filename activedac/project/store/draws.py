"""Reading from a project how its random sample was drawn."""

import numpy as np

from activedac.project.quality.sample import Sample
from activedac.project.records import BY_CHANCE, PENDING, VIA_PICKED
from activedac.project.store.corpus import Pool
from activedac.project.store.database import Database


def note_arrival(db: Database) -> None:
    """Record, before rows are added, how many were asked without them."""
    arrival = [db.last_id("utterances") + 1, db.last_id("items")]
    db.set(arrivals=[*db.get("arrivals", []), arrival])


def read_sample(db: Database, pool: Pool) -> Sample:
    """The chances of the pool's rows. The parts of a split turn have the turn's."""
    with db.transaction(write=False):
        size, arrivals = db.last_id("utterances") + 1, db.get("arrivals", [])
        shuffled = db.column("SELECT row FROM audit_order ORDER BY place")
        queued = db.column("SELECT row FROM items ORDER BY position")
        # Only a row that was answered in its turn shows how far people have got.
        draws = db.run(
            "SELECT row, status != ? AND ? IS NOT (SELECT via FROM answers WHERE row = i.row) "
            "FROM items i WHERE asked_by = ? ORDER BY position",
            *(PENDING, VIA_PICKED, BY_CHANCE),
        )
    reached = max((count for count, (_, in_turn) in enumerate(draws, 1) if in_turn), default=0)
    lots, asked, arrived = np.ones(size), np.full(size, np.inf), np.zeros(size)
    lots[shuffled] = np.arange(1, len(shuffled) + 1) / max(len(shuffled), 1)
    asked[queued] = np.arange(1, len(queued) + 1)
    if arrivals:
        first_rows, counts = np.transpose([[0, 0], *arrivals])
        arrived = counts[np.searchsorted(first_rows, np.arange(size), side="right") - 1]
    is_drawn = np.isin(pool.turns, [row for row, _ in draws[:reached]])
    return Sample.of(lots[pool.turns], arrived[pool.turns], asked[pool.turns], is_drawn)
