"""Keeping the model's process alive. It is a process so that the page never waits for Python."""

import multiprocessing
import os
import signal
import sys
import threading
import time
from collections.abc import Callable
from contextlib import closing, suppress
from multiprocessing.connection import Connection
from pathlib import Path
from queue import SimpleQueue
from typing import Self

from activedac.errors import UserError
from activedac.project.opening import open_database
from activedac.runtime import collect_garbage_seldom, starting_children
lazy from activedac.project.worker import Worker

_POLL_SECONDS = 0.02
_FIRST_PAUSE, _LONGEST_PAUSE = 1, 60


class Supervisor:
    """Runs the model's process for the length of a `with` block, and restarts it if it ends.

    Attributes
    ----------
    is_running : bool
        False while it waits to restart the process.
    problem : str or None
        Why the process last ended.
    restarts : int
    """

    def __init__(self, path: Path, report: Callable[[str], object]) -> None:
        self._path, self._report = path, report
        self.is_running, self.restarts = True, 0
        self.problem: str | None = None
        self._stopping = threading.Event()
        self._thread = threading.Thread(target=self._supervise, daemon=True)

    def __enter__(self) -> Self:
        try:
            self._thread.start()
        except KeyboardInterrupt:  # `__exit__` will not be called.
            self._stopping.set()
            raise
        return self

    def __exit__(self, *_: object) -> None:
        self._stopping.set()
        self._thread.join()

    def _supervise(self) -> None:
        pause = _FIRST_PAUSE
        while True:
            started = time.monotonic()
            try:
                problem = self._run_process()
            except OSError as error:
                problem = f"It could not be started: {error}."
            if self._stopping.is_set():
                return
            if time.monotonic() - started > _LONGEST_PAUSE:
                pause = _FIRST_PAUSE
            self.is_running, self.problem = False, problem
            with suppress(OSError):  # The terminal's log may be on the disk that is full.
                self._report(f"The model stopped, and restarts in {pause} s. {problem}")
            if self._stopping.wait(pause):
                return
            self.is_running, self.restarts = True, self.restarts + 1
            pause = min(2 * pause, _LONGEST_PAUSE)

    def _run_process(self) -> str:
        """Wait until the process ends, or end it when the block does. Return why it ended."""
        context = multiprocessing.get_context("spawn")
        reasons, sender = context.Pipe(duplex=False)
        process = context.Process(target=_work, args=(self._path, sender), daemon=True)
        with reasons:
            with sender, starting_children():
                process.start()
            while process.is_alive() and not self._stopping.wait(0.1):
                pass
            process.terminate()
            process.join()
            with suppress(EOFError):
                return reasons.recv_bytes().decode()
        if process.exitcode == -9:
            return "It was killed, perhaps because memory ran out."
        return f"It ended with status {process.exitcode}."


def _work(path: Path, reasons: Connection) -> None:
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Windows can't block it from the start.
    collect_garbage_seldom()
    # Choosing often hands the interpreter to the other thread, and must get it back soon.
    sys.setswitchinterval(0.0005)
    threading.Thread(target=_end_with_parent, daemon=True).start()
    try:
        with closing(open_database(path, verify=False)) as db, db.reusing_journal():
            worker, failures = Worker(db), SimpleQueue[Exception]()
            for job in (worker.choose, worker.refresh):
                threading.Thread(target=_repeat, args=(job, failures), daemon=True).start()
            raise failures.get()
    except (UserError, OSError) as error:
        reasons.send_bytes(str(error)[:1000].encode(errors="replace"))
    except MemoryError:
        reasons.send_bytes(b"There was not enough memory.")


def _repeat(job: Callable[[], bool], failures: SimpleQueue[Exception]) -> None:
    try:
        while True:
            if not job():
                time.sleep(_POLL_SECONDS)
    except Exception as error:
        failures.put(error)


def _end_with_parent() -> None:
    if parent := multiprocessing.parent_process():
        parent.join()
        os._exit(0)
