"""Spreading trials over processes or a Dask cluster, through joblib."""

import os
import pickle
import threading
import time
import uuid
import warnings
from collections.abc import Generator, Iterator
from concurrent.futures import BrokenExecutor
from contextlib import ExitStack, contextmanager
from itertools import groupby
from pathlib import Path

import numpy as np
lazy import psutil
lazy from distributed import Client, KilledWorker
lazy from joblib import Parallel, cpu_count, delayed, parallel_config

from activedac.active.plugins import pack
from activedac.errors import UserError
from activedac.runtime import collect_garbage_seldom, starting_children
from activedac.studies.folder import ResultsFolder
from activedac.studies.options import RunOptions
from activedac.studies.study import Study, Trial, TrialResult

_TRIALS_PER_TASK = 6
_IDLE_WORKER_BYTES = 400_000_000
# With less work than this in all, starting processes costs more than it saves.
_WORTH_PROCESSES = 60_000
_CONNECT_SECONDS, _WATCH_SECONDS = 10, 0.5

# A worker unpickles a study once, so that the study's last matrices serve its next task.
_studies: dict[str, Study] = {}


def run_on_workers(
    study: Study, trials: list[Trial], options: RunOptions, folder: ResultsFolder | None
) -> Generator[TrialResult]:
    """Yield each trial's result, in any order. Each is saved in `folder` as early as can be."""
    processes, scheduler = process_count(study, len(trials), options.jobs), options.scheduler
    if processes == 1 and not scheduler:
        yield from (_saved(study.run_trial(trial), folder) for trial in trials)
        return
    token, pickled = uuid.uuid4().hex, np.frombuffer(pack(study, study.own_parts), dtype=np.uint8)
    # A cluster shares no disk with us, so each of its trials comes back before it is saved.
    their_folder, our_folder = (None, folder) if scheduler else (folder, None)
    task_size = 1 if scheduler else min(_TRIALS_PER_TASK, -(-len(trials) // processes))
    directory = None if scheduler else Path.cwd()
    with ExitStack() as stack:
        stack.enter_context(_cluster(scheduler, pickled) if scheduler else _processes(processes))
        with starting_children():
            finished = Parallel(batch_size=1, return_as="generator_unordered")(
                delayed(_run_task)(token, pickled, task, their_folder, directory)
                for task in _tasks(study, trials, task_size)
            )
            stack.callback(_cancel, finished)
        for results in finished:
            yield from (_saved(result, our_folder) for result in results)


def _cancel(tasks: Generator[list[TrialResult]]) -> None:
    with warnings.catch_warnings(action="ignore"):  # joblib warns of the tasks that it cancels.
        tasks.close()


def process_count(study: Study, trial_count: int, jobs: int | None) -> int:
    """As many processes as `jobs` asks for, or else as pay off and fit in memory."""
    if jobs is not None and jobs != -1:
        return min(jobs, trial_count)
    if study.work * trial_count < _WORTH_PROCESSES:
        return 1
    fitting = psutil.virtual_memory().available // (_IDLE_WORKER_BYTES + study.worker_bytes)
    return max(1, min(cpu_count(), fitting, trial_count))


def _tasks(study: Study, trials: list[Trial], size: int) -> Iterator[list[Trial]]:
    """Trials that share a feature matrix go to a worker together, so that it is built once."""
    for _, group in groupby(trials, study.features_key):
        sharing = np.array(list(group))
        yield from (task.tolist() for task in np.array_split(sharing, -(-len(sharing) // size)))


def _run_task(
    token: str,
    pickled: np.ndarray,
    trials: list[Trial],
    folder: ResultsFolder | None,
    directory: Path | None,
) -> list[TrialResult]:
    if directory:  # Processes are reused between calls, and paths may be relative.
        os.chdir(directory)
    if (study := _studies.get(token)) is None:
        _studies.clear()
        study = _studies[token] = pickle.loads(pickled.data)
    return [_saved(study.run_trial(trial), folder) for trial in trials]


def _saved(result: TrialResult, folder: ResultsFolder | None) -> TrialResult:
    if folder:
        folder.save_trial(result)
    return result


@contextmanager
def _processes(count: int) -> Iterator[None]:
    try:
        with parallel_config(
            "loky", n_jobs=count, initializer=_start_worker, initargs=(os.getpid(),)
        ):
            yield
    except BrokenExecutor as error:
        raise UserError(
            "A worker process was killed or crashed, perhaps for lack of memory.\n"
            "Try fewer `jobs`. A study with a results folder resumes where it stopped."
        ) from error


def _start_worker(parent: int) -> None:
    """Make a worker end when its parent has, even if that was killed and could not clean up."""

    def watch() -> None:
        while (present := psutil.Process().parent()) and present.pid == parent:
            time.sleep(_WATCH_SECONDS)
        os._exit(1)

    collect_garbage_seldom()
    threading.Thread(target=watch, daemon=True).start()


@contextmanager
def _cluster(address: str, pickled: np.ndarray) -> Iterator[None]:
    try:
        client = Client(address, timeout=_CONNECT_SECONDS)
    except ImportError as error:
        raise UserError('`scheduler` needs Dask. Install it: pip install ".[dask]"') from error
    except (OSError, ValueError) as error:
        raise UserError(
            f"No Dask scheduler answers at {address}. Start one, or check the address."
        ) from error
    with client:
        try:
            client.wait_for_workers(1, timeout=6 * _CONNECT_SECONDS)
        except TimeoutError as error:
            raise UserError(f"The scheduler at {address} has no workers. Start some.") from error
        try:
            with parallel_config(backend="dask", n_jobs=-1, scatter=[pickled]):
                yield
        except KilledWorker as error:
            raise UserError(
                f"A trial killed several workers of {address}. Give the workers more memory."
            ) from error
