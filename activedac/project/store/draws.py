"""Reading from a project how its random sample was drawn."""

import json

import numpy as np

from activedac.project.quality.sample import Sample
from activedac.project.records import BY_CHANCE, PENDING, VIA_PICKED
from activedac.project.store import audit
from activedac.project.store.corpus import Pool
from activedac.project.store.database import Database


def read_sample(db: Database, pool: Pool) -> Sample:
    """The chances of the pool's rows. The parts of a split turn have the turn's."""
    with db.transaction(write=False):
        size, periods = db.last_id("utterances") + 1, audit.periods(db)
        fields = ("row", "coalesce(level, place)", "stratum")
        arrays = ", ".join(f"json_group_array({field})" for field in fields)
        (found,) = db.run(f"SELECT {arrays} FROM audit_order")
        listed, listed_levels, listed_strata = map(json.loads, found)
        queued = db.column("SELECT row FROM items ORDER BY position")
        # Only a row that was answered in its turn shows how far people have got.
        draws = db.run(
            "SELECT row, status != ? AND ? IS NOT (SELECT via FROM answers WHERE row = i.row) "
            "FROM items i WHERE asked_by = ? ORDER BY position",
            *(PENDING, VIA_PICKED, BY_CHANCE),
        )
    reached = max((count for count, (_, in_turn) in enumerate(draws, 1) if in_turn), default=0)
    levels, asked, strata = *np.full((2, size), np.inf), np.full(size, -1)
    levels[listed], strata[listed] = listed_levels, listed_strata
    asked[queued] = np.arange(1, len(queued) + 1)
    turns = pool.turns
    levels, is_drawn = levels[turns], np.isin(turns, [row for row, _ in draws[:reached]])
    levels[pool.is_context] = np.inf
    return Sample.of(levels, strata[turns], periods, asked[turns], is_drawn, turns)
