"""What the model's process does while the page is open."""

import time
from collections import deque

from activedac.project.engine import Engine
from activedac.project.store import answers, log, queue
from activedac.project.store.database import Database

# Items kept ready: enough to label while the model warms up after a restart.
AHEAD = 6
_MOST_AHEAD = 200
_EXPLAINED = 12


class _Pause:
    """Keeps a slow job from using the processor all the time."""

    def __init__(self, seconds: float, factor: float) -> None:
        self._seconds, self._factor, self._end = seconds, factor, 0.0

    @property
    def is_over(self) -> bool:
        return time.monotonic() >= self._end

    def begin(self, job_started: float) -> None:
        """Wait for `seconds` plus `factor` times the job's own time, but at most half a minute."""
        now = time.monotonic()
        self._end = now + min(self._seconds + self._factor * (now - job_started), 30)


class Worker:
    """Decides what the engine does next. It talks to the server only through the file.

    `choose` and `refresh` run in a thread each, so that no slow job holds up the next batch. Both
    return False if they had nothing to do.
    """

    def __init__(self, db: Database) -> None:
        self._db, self._answers_per_batch = db, deque([0], maxlen=20)
        self._after_ranking = _Pause(seconds=0.5, factor=1)
        self._after_assessing, self._after_building = (_Pause(1, factor=10) for _ in range(2))
        self._ranked: tuple[object, ...] = ()
        self._assessed: tuple[object, ...] = ()
        self._build_engine()

    def _build_engine(self) -> None:
        started, engine = time.monotonic(), Engine(self._db)
        engine.rerank()
        self._engine, self._is_spent = engine, False
        self._after_building.begin(started)

    def choose(self) -> bool:
        """Queue a batch if one is needed."""
        engine, revision = self._engine, log.revision(self._db)
        # A team, or a script, empties the queue faster than one person does.
        demand = min(3 * max(self._answers_per_batch), _MOST_AHEAD)
        if not self._needs_batch(demand):
            return False
        is_behind = engine.settings.works_ahead and demand > engine.settings.batch_size + AHEAD
        self._is_spent = not engine.propose(demand if is_behind else None)
        self._answers_per_batch.append(answers.page_answers_since(self._db, revision))
        return not self._is_spent

    def _needs_batch(self, demand: int) -> bool:
        db = self._db
        with db.transaction(write=False):
            if not queue.unasked_count(db):
                return False
            if not self._engine.settings.works_ahead:
                return queue.is_awaited(db) and not queue.ready_count(db)
            return queue.ready_count(db) < AHEAD + demand

    def refresh(self) -> bool:
        """Bring the features, the suggestions or the accuracy estimate up to date."""
        db, engine, started = self._db, self._engine, time.monotonic()
        labels = (engine.pool.version, engine.settings, log.revision(db), db.last_id("guesses"))
        items = (*labels, db.last_id("items"))
        if engine.is_stale and (self._is_spent or self._after_building.is_over):
            self._build_engine()
        elif items != self._ranked and self._after_ranking.is_over:
            engine.rerank(explained=_EXPLAINED)
            self._ranked = items
            self._after_ranking.begin(started)
        elif labels != self._assessed and self._after_assessing.is_over:
            engine.assess()
            self._assessed = labels
            self._after_assessing.begin(started)
        else:
            return False
        return True
