"""Spreading trials over processes or a Dask cluster, through joblib."""

import pickle
import uuid
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from itertools import groupby
from typing import Any

import numpy as np
import psutil
from joblib import Parallel, cpu_count, delayed, parallel_config

from activedac.active.plugins import pack
from activedac.errors import UserError
from activedac.studies.trials import Bench, Job

Result = dict[str, Any]

_JOBS_A_TASK = 6
_BYTES_A_ROW, _BYTES_A_WORKER = 2500, 400_000_000
# Below this many rows times trials, starting processes costs more than it saves.
_WORTH_PROCESSES = 60_000
_CONNECT_SECONDS = 10

# A worker unpacks a study once, and keeps its last fold's matrices for the next task.
_unpacked: dict[str, tuple[Bench, list[Job]]] = {}


def _work(
    token: str, parcel: np.ndarray, numbers: list[int], save: Callable[[Result], None] | None
) -> list[Result]:
    study = _unpacked.get(token)
    if study is None:
        _unpacked.clear()
        study = _unpacked[token] = pickle.loads(parcel.data)
    results = []
    for number in numbers:
        results.append(study[1][number].run(study[0]))
        if save:
            save(results[-1])
    return results


def run_jobs(
    bench: Bench,
    jobs: list[Job],
    own_parts: list[Any],
    save: Callable[[Result], None],
    processes: int | None,
    scheduler: str | None,
) -> Iterator[Result]:
    """Yield each job's result, which `save` has been given as soon as could be."""
    processes = _process_count(processes, len(bench.acts), len(jobs))
    if processes == 1 and not scheduler:
        for job in jobs:
            save(result := job.run(bench))
            yield result
        return
    token = uuid.uuid4().hex
    parcel = np.frombuffer(pack((bench, jobs), own_parts), dtype=np.uint8)
    # A cluster shares no disk with us, so each of its trials comes back before it is saved.
    tasks = _tasks(jobs, 1 if scheduler else min(_JOBS_A_TASK, -(-len(jobs) // processes)))
    with _cluster(scheduler, parcel) if scheduler else parallel_config(n_jobs=processes):
        for results in Parallel(batch_size=1, return_as="generator_unordered")(
            delayed(_work)(token, parcel, task, None if scheduler else save) for task in tasks
        ):
            for result in results:
                if scheduler:
                    save(result)
                yield result


def check_jobs(wanted: int | None) -> None:
    if wanted is not None and wanted < 1 and wanted != -1:
        raise UserError("`jobs` must be at least 1, or -1 for every core.")


def _process_count(wanted: int | None, rows: int, job_count: int) -> int:
    check_jobs(wanted)
    if wanted is not None and wanted != -1:
        return min(wanted, job_count)
    if rows * job_count < _WORTH_PROCESSES:
        return 1
    fitting = psutil.virtual_memory().available // (_BYTES_A_WORKER + _BYTES_A_ROW * rows)
    return max(1, min(cpu_count(), fitting, job_count))


def _tasks(jobs: list[Job], most: int) -> list[list[int]]:
    """Jobs that share a feature matrix go to a worker together, so that it is built once."""
    tasks = []
    for _, group in groupby(range(len(jobs)), lambda n: (jobs[n].trial.fold, jobs[n].trial.before)):
        numbers = list(group)
        tasks += [part.tolist() for part in np.array_split(numbers, -(-len(numbers) // most))]
    return tasks


@contextmanager
def _cluster(address: str, parcel: np.ndarray) -> Iterator[None]:
    try:
        from distributed import Client
    except ImportError as error:
        raise UserError('`scheduler` needs Dask. Install it: pip install ".[dask]"') from error
    try:
        client = Client(address, timeout=_CONNECT_SECONDS)
    except (OSError, ValueError) as error:
        raise UserError(
            f"No Dask scheduler answers at {address}. Start one, or check the address."
        ) from error
    with client:
        try:
            client.wait_for_workers(1, timeout=6 * _CONNECT_SECONDS)
        except TimeoutError as error:
            raise UserError(f"The scheduler at {address} has no workers. Start some.") from error
        with parallel_config(backend="dask", n_jobs=-1, scatter=[parcel]):
            yield
