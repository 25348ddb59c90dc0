"""The time from an answer to the next item, with one dimension and with five.

python experiments/dimension_speed.py

Each project has 60,000 invented utterances, of which 20,000 are answered in every dimension.
It takes the CPU time of the calls behind one reply of the page, with no server and no model.
"""

import tempfile
import time
from pathlib import Path

import numpy as np
import pandas as pd

from activedac.project import Project
from activedac.project.store import queue
from activedac.readers.codebook import Codebook, Entry
from activedac.scheme import Dimension

ROWS, ANSWERED, TIMED, ACTS = 60_000, 20_000, 200, 40


def answered_project(path: Path, count: int) -> Project:
    """The fourth and fifth dimensions take several acts."""
    rows, rng = np.arange(ROWS), np.random.default_rng(0)
    talk = pd.DataFrame({"dialogue": rows // 100, "text": [f"utterance {row}" for row in rows]})
    dimensions = tuple(Dimension(f"code_{n}", several=n > 2) for n in range(count))
    acts = [f"act_{n}" for n in range(ACTS)]
    for one in dimensions:
        given = ["+".join(rng.choice(acts, 1 + one.several)) for _ in range(ANSWERED)]
        talk[one.name] = given + [""] * (ROWS - ANSWERED)
    return Project.create(path, talk, Codebook(dimensions, tuple(map(Entry, acts))), "script")


def waits(project: Project) -> list[float]:
    queue.add_batch(project._db, list(range(ANSWERED, ANSWERED + 2 * TIMED)), "margin")
    item, found = project.claim("tab"), []
    for _ in range(TIMED):
        started = time.process_time()
        with project.transaction():
            project.answer(item, {one.dimension: one.acts[0] for one in item.questions}, tab="tab")
            item = project.claim("tab")
        project.progress(), project.next_undo(tab="tab"), project.next_redo(tab="tab")
        found.append(1000 * (time.process_time() - started))
    return found


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        for count in (1, 5):
            with answered_project(Path(folder, f"{count}.project"), count) as project:
                median, p95 = np.percentile(waits(project), [50, 95])
            print(f"{count} dimensions: median {median:.1f} ms, 95th percentile {p95:.1f} ms")
