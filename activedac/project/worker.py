"""What the model's process does while the page is open."""

import time
from collections import deque

from activedac.project.engine import Engine
from activedac.project.store import answers, queue
from activedac.project.store.database import Database

# Items kept ready: enough to label while the model warms up after a restart.
AHEAD = 6
_MOST_AHEAD = 200
_EXPLAINED = 12
# Each write makes an answer wait, and nobody reads faster than this.
_RERANK_SECONDS = 0.5
# Assessing and rebuilding rest this many times as long as they ran, since batches matter more.
_REST = 10
_LONGEST_REST_SECONDS = 30


def _after_rest(started: float) -> float:
    now = time.monotonic()
    return now + min(1 + _REST * (now - started), _LONGEST_REST_SECONDS)


class Worker:
    """Decides what the engine does next. It talks to the server only through the file."""

    def __init__(self, db: Database) -> None:
        self._db, self._assess_at, self._rerank_at = db, 0.0, 0.0
        self._answers_per_step = deque([0], maxlen=20)
        self._build_engine()

    def _build_engine(self) -> None:
        started = time.monotonic()
        self._engine = Engine(self._db)
        self._engine.rerank()
        self._rebuild_at = _after_rest(started)
        self._ranked = self._assessed = (-1, -1)

    def step(self) -> bool:
        """Do the most urgent job. False if there was none."""
        engine, started = self._engine, time.monotonic()
        state = (self._db.last_id("answers"), self._db.last_id("act_changes"))
        # A team, or a script, empties the queue faster than one person does.
        demand = min(3 * max(self._answers_per_step), _MOST_AHEAD)
        if engine.is_stale and started >= self._rebuild_at:
            if engine.settings.works_ahead and queue.ready_count(self._db) < 2 * AHEAD + demand:
                engine.propose()  # something to label while the features are built
            self._build_engine()
        elif self._needs_batch(demand):
            is_behind = engine.settings.works_ahead and demand > engine.settings.batch_size + AHEAD
            if not engine.propose(demand if is_behind else None):
                self._rebuild_at = started  # Only new data is left.
            self._ranked = (-1, -1)
        elif state != self._assessed and started >= self._assess_at:
            engine.assess()
            self._assessed, self._assess_at = state, _after_rest(started)
        elif state != self._ranked and started >= self._rerank_at:
            engine.rerank(explained=_EXPLAINED)
            self._ranked, self._rerank_at = state, time.monotonic() + _RERANK_SECONDS
        else:
            return False
        self._answers_per_step.append(answers.page_answers_since(self._db, state[0]))
        return True

    def _needs_batch(self, demand: int) -> bool:
        db = self._db
        with db.transaction(write=False):
            if not queue.unasked_count(db):
                return False
            if not self._engine.settings.works_ahead:
                return queue.is_awaited(db) and not queue.ready_count(db)
            return queue.ready_count(db) < AHEAD + demand
