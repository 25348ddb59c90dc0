"""Kill -9 inside a migration, `add`, an undo and a merge, and while the server takes answers.

python experiments/crashes.py [-n 50] [--data demo]
"""

import argparse
import multiprocessing
import os
import random
import shutil
import signal
import sqlite3
import tempfile
import threading
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from itertools import cycle, islice
from pathlib import Path
from typing import Any
from unittest.mock import patch

import httpx
import numpy as np
from labelling import Served, query, unlabelled_project

from activedac.dialogue import Corpus
from activedac.project import Project
from activedac.readers import load

STORED = Path(__file__).parents[1] / "tests/stored"
type Change = Callable[[Project], object]
chance = random.Random(0)


def contents(path: Path) -> Any:
    """What a user can see of a project, once it has passed the checks of `Project.open`."""
    with Project.open(path) as project:
        corpus, counts = project.corpus(), project.progress()["progress"]
        assert counts.pop("total") == sum(counts.values()) == len(corpus)
        assert +Counter({a.name: a.count for a in project.acts}) == Counter(
            filter(None, corpus.acts)
        )
        answers = project.answers().drop(columns="time").to_numpy().tolist()
        history = [(change.step, change.summary) for change in project.history(limit=None)]
        return corpus.digest(), project.acts.names(), answers, counts, history


def kill_server(path: Path, corpus: Corpus) -> int:
    """Return how many answers were acknowledged. Raises if one is lost."""
    acknowledged = {}
    with Project.open(path) as project:
        project.next_items(500)  # so that answers flow while the model is still starting
    with Served(path) as served:
        item = served.next_item()
        killer = threading.Timer(chance.uniform(0, 3), served.process.kill)
        killer.start()
        with suppress(httpx.TransportError):
            while True:
                reply = served.answer(item, corpus.acts[item["row"]])
                acknowledged[item["row"]] = corpus.acts[item["row"]]
                item = served.next_item(reply)
        killer.join()
        assert served.process.wait() == -9
    contents(path)
    with Project.open(path) as project:
        assert all(project.item(row).act == act for row, act in acknowledged.items())
    return len(acknowledged)


def work_until(statement: int, change: Change, path: Path, count: Any) -> None:
    """Open and change a project, and die at this SQL statement of the write, if it has so many.

    `count` is shared with the parent. Statements count from the first changed row to the commit.
    """
    connect = sqlite3.connect

    def watched(*arguments: Any, **options: Any) -> sqlite3.Connection:
        connection = connect(*arguments, **options)
        # With a small cache, changed pages reach the file before the commit, as in a large write.
        connection.execute("PRAGMA cache_size = 5")

        def before_statement(_: str) -> None:
            if connection.in_transaction and journal_of(path).exists():
                count.value += 1
                if count.value == statement:
                    os.kill(os.getpid(), signal.SIGKILL)

        connection.set_trace_callback(before_statement)
        return connection

    with patch("sqlite3.connect", watched):
        change(Project.open(path))


def journal_of(path: Path) -> Path:
    return path.with_name(f"{path.name}-journal")


def run_on_copy(change: Change, original: Path, path: Path, statement: int = 0) -> int:
    """Change a copy in another process. Return how many statements of the write it began."""
    shutil.copy(original, path)
    fork = multiprocessing.get_context("fork")  # A fork has its imports done.
    count = fork.RawValue("q")
    process = fork.Process(target=work_until, args=(statement, change, path, count))
    process.start()
    process.join()
    assert process.exitcode == (-signal.SIGKILL if statement else 0)
    return count.value


def kill_during(change: Change, original: Path, folder: Path, kills: int) -> int:
    """Kill a change at random statements. Return how often the file was left half written."""
    statements, torn = run_on_copy(change, original, folder / "finished.project"), 0
    before = contents(Path(shutil.copy(original, folder / "untouched.project")))
    after = contents(folder / "finished.project")
    for kill in range(kills):
        path = folder / f"killed{kill}.project"
        run_on_copy(change, original, path, chance.randint(1, statements))
        assert journal_of(path).exists(), "The kill missed the write."
        torn += path.read_bytes() != original.read_bytes()
        assert contents(path) == before
        for copy in folder.glob(f"{path.name}.format*"):
            assert query(copy, "SELECT * FROM answers") == query(original, "SELECT * FROM answers")
        with Project.open(path) as project:
            change(project)
        assert contents(path) == after
    return torn


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-n", type=int, default=50, help="kills")
    parser.add_argument("--data", default="demo", help="the corpus")
    given = parser.parse_args()
    corpus = load(given.data)
    common, rarer = (act for act, _ in Counter(corpus.acts).most_common(2))
    # The first data lacks some dialogues and some turns, and has mistakes in others.
    table, rows = corpus.table, np.arange(len(corpus))
    first = table.assign(text=np.where(rows % 7, table["text"], table["text"] + ","))
    first = first[(rows % 10 != 5) & (rows < len(rows) // 2)]
    with tempfile.TemporaryDirectory() as name:
        small, grown = Path(name, "small.project"), Path(name, "grown.project")
        Project.create(small, first).close()
        with Project.open(shutil.copy(small, grown)) as project:
            project.add(corpus)
        changes: dict[str, tuple[Change, Path]] = {
            "the migration from format 1": (lambda _: None, STORED / "version1/team/team.project"),
            "the migration from format 2": (lambda _: None, STORED / "version2/calls.project"),
            "add": (lambda project: project.add(corpus), small),
            "the undo of an add": (lambda project: project.undo(), grown),
            "a merge": (lambda project: project.acts.rename(common, rarer), grown),
        }
        kills = Counter(islice(cycle([*changes, "server", "add", "the undo of an add"]), given.n))
        for what, (change, original) in changes.items():
            folder = Path(tempfile.mkdtemp(dir=name))
            torn = kill_during(change, original, folder, kills[what])
            print(f"{kills[what]:4} kills inside {what}; {torn} left the file half written")
        paths = (Path(name, f"served{kill}.project") for kill in range(kills["server"]))
        answers = sum(kill_server(unlabelled_project(path, corpus), corpus) for path in paths)
        print(f"{kills['server']:4} kills of the server, after {answers:,} acknowledged answers")
    print("Nothing was lost or half done.")


if __name__ == "__main__":
    main()
