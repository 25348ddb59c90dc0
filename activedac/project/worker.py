"""Retraining in a process of its own, so that the page never waits for the interpreter."""

import multiprocessing
import os
import signal
import sys
import threading
import time
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from multiprocessing.process import BaseProcess
from pathlib import Path

from activedac.errors import UserError
from activedac.project import queue
from activedac.project.answers import VIA_PAGE, asked_count
from activedac.project.store import Store

# Items kept ready: enough to label while the model warms up after a restart.
AHEAD = 6
_MOST_AHEAD = 200
_POLL_SECONDS = 0.02
# Each write makes an answer wait, and nobody reads faster than this.
_RERANK_SECONDS = 0.5
# Assessing rests this many times as long as it ran, since choosing batches matters more.
_REST = 10


class Worker:
    """Decides what the engine does next. It talks to the server only through the store."""

    def __init__(self, store: Store) -> None:
        from activedac.project.engine import Engine

        self._store, self._engine = store, Engine(store)
        self._settings, self._size = store.settings(), store.note("size")
        self._ranked = self._assessed = -1
        self._assess_at = self._rerank_at = 0.0
        self._answers_per_step = deque([0], maxlen=20)

    def step(self) -> bool:
        """Do the most urgent job. False if there was none."""
        answers = self._last_answer()
        # A team, or a script, empties the queue faster than one person does.
        demand = min(3 * max(self._answers_per_step), _MOST_AHEAD)
        if self._needs_batch(demand):
            is_behind = self._settings.works_ahead and demand > self._settings.batch_size + AHEAD
            self._engine.propose(demand if is_behind else None)
            self._ranked = answers
        elif answers != self._assessed and time.monotonic() >= self._assess_at:
            started = time.monotonic()
            self._engine.assess()
            self._assessed = answers
            self._assess_at = time.monotonic() + min(1 + _REST * (time.monotonic() - started), 30)
        elif answers != self._ranked and time.monotonic() >= self._rerank_at:
            self._engine.rerank()
            self._ranked, self._rerank_at = answers, time.monotonic() + _RERANK_SECONDS
        else:
            return False
        given_meanwhile = "SELECT count(*) FROM answers WHERE id > ? AND via = ?"
        self._answers_per_step.append(self._store.value(given_meanwhile, answers, VIA_PAGE))
        return True

    def _last_answer(self) -> int:
        return self._store.value("SELECT max(id) FROM answers") or 0

    def _needs_batch(self, demand: int) -> bool:
        store = self._store
        with store.transaction(write=False):
            if asked_count(store) == self._size:
                return False
            if not self._settings.works_ahead:
                return queue.is_awaited(store) and not queue.free_count(store)
            return queue.free_count(store) < AHEAD + demand


@contextmanager
def working(path: Path) -> Iterator[BaseProcess]:
    """Keep a project's model up to date for as long as the block runs."""
    process = multiprocessing.get_context("spawn").Process(target=_work, args=(path,), daemon=True)
    process.start()
    try:
        yield process
    finally:
        process.terminate()
        process.join()
        # It may have been in the middle of a write. Opening the file rolls that back.
        if path.exists():
            Store.open(path, verify=False).close()


def _work(path: Path) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    try:
        with Store.open(path, verify=False) as store, store.answering():
            worker = Worker(store)
            while True:
                if not worker.step():
                    time.sleep(_POLL_SECONDS)
    except UserError as error:
        sys.exit(f"Error: the model stopped. {error}")


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)
