"""Kill -9 at random moments: the server while it takes answers, a migration, `add` and a merge.

python experiments/crashes.py [-n 50] [--data demo]
"""

import argparse
import multiprocessing
import random
import shutil
import tempfile
import threading
import time
from collections import Counter
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any

import httpx
from labelling import Served, query, unlabelled_project

from activedac.dialogue import Corpus
from activedac.project import Project
from activedac.readers import load

FORMAT_1 = Path(__file__).parents[1] / "tests/stored/version1/team/team.project"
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
        return corpus.digest(), project.acts.names(), answers, counts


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


def kill_during(change: Callable[[Project], object], original: Path, folder: Path) -> str:
    """Kill a process that opens and changes a project. Return the state that it left."""

    def run(name: str, seconds: float | None) -> tuple[Path, float]:
        path, started = Path(shutil.copy(original, folder / name)), time.perf_counter()
        # A fork has its imports done, so the kill lands in the work itself.
        fork = multiprocessing.get_context("fork")
        process = fork.Process(target=lambda: change(Project.open(path)))
        process.start()
        process.join(seconds)
        process.kill()
        process.join()
        return path, time.perf_counter() - started

    finished, seconds = run("finished.project", None)
    killed, _ = run("killed.project", chance.uniform(0.3, 1.1) * seconds)
    was_writing = killed.with_name(f"{killed.name}-journal").exists()
    before = contents(Path(shutil.copy(original, folder / "untouched.project")))
    assert contents(killed) in (before, contents(finished))
    for copy in folder.glob("killed.project.format1*"):
        assert query(copy, "SELECT * FROM answers") == query(original, "SELECT * FROM answers")
    return "in mid-write" if was_writing else "before or after the write"


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("-n", type=int, default=50, help="kills")
    parser.add_argument("--data", default="demo", help="the corpus")
    given = parser.parse_args()
    corpus, outcomes, answers = load(given.data), Counter[str](), 0
    more = load(corpus.table.assign(dialogue=[f"new {id_}" for id_ in corpus.utterances.dialogue]))
    common, rarer = (act for act, _ in Counter(corpus.acts).most_common(2))
    with tempfile.TemporaryDirectory() as name:
        labelled = Path(name, "labelled.project")
        Project.create(labelled, corpus).close()
        changes = [
            ("migration", lambda project: None, FORMAT_1),
            ("add", lambda project: project.add(more), labelled),
            ("merge", lambda project: project.acts.rename(common, rarer), labelled),
        ]
        for kill in range(given.n):
            (folder := Path(name, str(kill))).mkdir()
            if kill % 4 == 3:
                answers += kill_server(unlabelled_project(folder / "p.project", corpus), corpus)
                outcomes["server"] += 1
            else:
                what, change, original = changes[kill % 4]
                outcomes[f"{what}, {kill_during(change, original, folder)}"] += 1
    print(f"{given.n} kills, {answers:,} acknowledged answers. Nothing was lost or half done.")
    for outcome, count in sorted(outcomes.items()):
        print(f"{count:4}  {outcome}")


if __name__ == "__main__":
    main()
