"""Labelling as a user meets it: the real command, over real HTTP, with a corpus's own acts.

python experiments/labelling.py speed      the next item, and reopening, on all of Switchboard
python experiments/labelling.py crashes    kill -9 at 50 random moments
python experiments/labelling.py estimate   how often the accuracy interval holds the truth
"""

import argparse
import random
import re
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import closing, suppress
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

import httpx
import numpy as np
from activedac.project.corpus import create

from activedac.dialogue import Corpus
from activedac.models.estimator import DialogueActClassifier
from activedac.project import Settings, Store, answers, queue, read_corpus
from activedac.project.engine import Engine
from activedac.readers import load

Json = dict[str, Any]


class Served:
    """`activedac label` in a process of its own, and one tab of its page."""

    def __init__(self, project: Path, *options: str) -> None:
        command = [sys.executable, "-m", "activedac", "label", project, "--no-browser"]
        self.process = subprocess.Popen(
            [*command, "--port", "0", *options], stdout=subprocess.PIPE, text=True
        )
        links = (re.search(r"http://\S+", line) for line in self.process.stdout)
        self.url = next(filter(None, links))[0]
        self.client = httpx.Client(base_url=self.url.split("#")[0], timeout=120, trust_env=False)

    def post(self, path: str, **body: Any) -> Json:
        return self.client.post(f"api/{path}", json={"tab": "t", **body}).raise_for_status().json()

    def next_item(self, reply: Json | None = None, pause: float = 0.01) -> Json:
        """The item in `reply`, or else the next that comes."""
        reply, deadline = reply or self.post("next"), time.monotonic() + 300
        while reply["item"] is None:
            assert reply["status"]["model_running"] and time.monotonic() < deadline
            time.sleep(pause)
            reply = self.post("next")
        return reply["item"]

    def answer(self, item: Json, act: str | None, status: str = "labelled") -> Json:
        given = {"row": item["row"], "replaces": item["answer"], "status": status, "act": act}
        return self.post("answer", annotator="script", **given)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.client.close()
        self.process.terminate()
        self.process.communicate(timeout=60)  # The pipe closes once the model's process ends too.


def unlabelled_project(path: Path, corpus: Corpus, **settings: Any) -> Path:
    blank = replace(corpus, acts=np.full(len(corpus), "", dtype=object))
    create(path, blank, sorted(set(corpus.acts)), Settings(**settings))
    return path


def answer_offline(path: Path, gold: np.ndarray, count: int, size: int | None = None) -> None:
    """Bring a project to `count` answers without HTTP, and leave a batch ready."""
    with Store.open(path) as store:
        engine = Engine(store)
        while (missing := count - answers.progress(store)["labelled"]) > 0:
            engine.propose(size)
            with store.transaction():
                for row in queue.sheet_rows(store, "script", missing):
                    answers.record(store, row, "labelled", gold[row], "script", "page")
        engine.assess()
        engine.propose()


def speed(folder: Path, data: str, items: int) -> None:
    corpus = load(data)
    path = unlabelled_project(folder / "speed.project", corpus)
    print(f"{data}: {len(corpus):,} utterances. Each answer follows the last at once.")
    for count in (50, min(20_000, len(corpus) // 2)):
        answer_offline(path, corpus.acts, count, size=100 if count > 50 else None)
        openings = []
        for _ in range(5):
            started = time.perf_counter()
            with Served(path) as served:
                served.client.get("").raise_for_status()
                served.next_item()
                openings.append(time.perf_counter() - started)
        started = time.perf_counter()
        with Served(path) as served, Store.open(path) as store:
            first_batch, item = answers.last_batch(store), served.next_item()
            chosen = "SELECT count(*) FROM batches WHERE id > ? AND strategy != 'audit'"
            while not store.value(chosen, first_batch):  # until the model has warmed up
                item = served.next_item(served.answer(item, corpus.acts[item["row"]]))
            warm_up, waits = time.perf_counter() - started, []
            for _ in range(items):
                started = time.perf_counter()
                item = served.next_item(served.answer(item, corpus.acts[item["row"]]))
                waits.append(1000 * (time.perf_counter() - started))
            batches = store.value(chosen, first_batch)
        median, p95, p99 = np.percentile(waits, [50, 95, 99])
        print(
            f"{count:,} answers: reopens in {np.median(openings):.2f} s (slowest of 5: "
            f"{max(openings):.2f}); model warm after {warm_up:.1f} s; next item {median:.1f} ms, "
            f"p95 {p95:.1f}, p99 {p99:.1f}, max {max(waits):.0f} over {items:,} answers and "
            f"{batches} new batches",
            flush=True,
        )


def crashes(folder: Path, data: str, kills: int, longest: float = 5.0) -> int:
    """Return how many answers were acknowledged. Raises if one is lost or the counts are off."""
    corpus, chance, acknowledged, earlier = load(data), random.Random(0), {}, 0
    for kill in range(kills):
        # A fast machine would otherwise label the whole pool before the last kill.
        if not kill or len(acknowledged) > len(corpus) // 2:
            earlier, acknowledged = earlier + len(acknowledged), {}
            path = unlabelled_project(folder / f"crashes{kill}.project", corpus)
            answer_offline(path, corpus.acts, 30)
        with Served(path) as served:
            item = served.next_item()
            killer = threading.Timer(chance.uniform(0, longest), served.process.kill)
            killer.start()
            with suppress(httpx.TransportError):
                while True:
                    status = "skipped" if chance.random() < 0.1 else "labelled"
                    act = corpus.acts[item["row"]] if status == "labelled" else None
                    reply = served.answer(item, act, status)
                    acknowledged[reply["answer"]] = (item["row"], status, act)
                    if chance.random() < 0.1:
                        reply = served.answer(item | {"answer": reply["answer"]}, None, "pending")
                        acknowledged[reply["answer"]] = (item["row"], "pending", None)
                    item = served.next_item(reply)
            killer.join()
            assert served.process.wait() == -9
        # A copy is checked, so that the server itself is the next to open what the crash left.
        copy = shutil.copytree(folder, folder.with_name(f"{folder.name}-copy"))
        check_after_crash(copy / path.name, acknowledged, len(corpus))
        shutil.rmtree(copy)
    return earlier + len(acknowledged)


def check_after_crash(path: Path, acknowledged: dict[int, tuple[Any, ...]], size: int) -> None:
    with Store.open(path) as store:
        reported = answers.progress(store)
    with closing(sqlite3.connect(path)) as database:
        assert database.execute("PRAGMA integrity_check").fetchall() == [("ok",)]
        found = database.execute("SELECT id, row, status, act FROM answers ORDER BY id")
        log = {id_: tuple(answer) for id_, *answer in found}
        asked = database.execute("SELECT value FROM batches, json_each(rows)").fetchall()
    assert acknowledged.items() <= log.items()
    # Counted from the two logs alone, which the reported counts don't read.
    states = dict.fromkeys(range(size), "unasked") | {row: "pending" for (row,) in asked}
    states |= {row: status for row, status, _ in log.values()}
    counts = {name: list(states.values()).count(name) for name in reported if name != "total"}
    assert reported == counts | {"total": size} and sum(counts.values()) == size


def estimate(folder: Path, data: str, trials: int, size: int = 20_000, labels: int = 1000) -> None:
    """The truth is the accuracy on every row, each predicted without its own label."""
    whole = load(data)
    rows = np.arange(min(size, len(whole)))
    parts = {"utterances": whole.utterances.take(rows), "table": whole.table.iloc[rows]}
    corpus, found = replace(whole, acts=whole.acts[rows], **parts), []
    for seed in range(trials):
        path = unlabelled_project(folder / f"{seed}.project", corpus, seed=seed)
        answer_offline(path, corpus.acts, min(labels, len(corpus) // 2))
        with Store.open(path) as store:
            shown = store.note("estimate")
        given, right = read_corpus(path).acts, 0
        for fold in range(10):
            held_out = rows % 10 == fold
            model = DialogueActClassifier().fit(corpus.utterances, np.where(held_out, "", given))
            right += np.sum(model.predict(corpus.utterances)[held_out] == corpus.acts[held_out])
        found.append((shown["accuracy"], shown["low"], shown["high"], right / len(rows)))
    shown, low, high, truth = np.array(found).T
    print(
        f"{data}: mean estimate {shown.mean():.3f}, mean truth {truth.mean():.3f}; the interval "
        f"held the truth in {np.sum((low <= truth) & (truth <= high))} of {trials} projects"
    )


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawTextHelpFormatter
    )
    parser.add_argument("study", choices=["speed", "crashes", "estimate"], nargs="?")
    parser.add_argument("--data", help="the corpus")
    parser.add_argument("-n", type=int, help="answers, kills or projects")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        if given.study == "crashes":
            kills = given.n or 50
            count = crashes(Path(name), given.data or "dihana", kills)
            print(f"{kills} kills, {count:,} acknowledged answers, none lost; the counts added up")
        elif given.study == "estimate":
            estimate(Path(name), given.data or "demo", given.n or 40)
        else:
            speed(Path(name), given.data or "switchboard", given.n or 1000)


if __name__ == "__main__":
    main()
