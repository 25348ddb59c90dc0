"""Labelling as a user meets it: the real command, over real HTTP, with a corpus's own acts.

python experiments/labelling.py speed      the next item, and reopening, on all of Switchboard
python experiments/labelling.py scheme     the next item, with five dimensions and 20,000 answers
python experiments/labelling.py cache      a command's first run against its second
python experiments/labelling.py estimate   how often the accuracy interval holds the truth
"""

import argparse
import re
import shutil
import sqlite3
import subprocess
import sys
import tempfile
import time
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any, Self

import httpx
import numpy as np
import pandas as pd

from activedac.dialogue import Corpus
from activedac.models.estimator import DialogueActClassifier
from activedac.project import Project, read_corpus
from activedac.project.feature_cache import cache_path
from activedac.project.opening import open_database
from activedac.project.store.answers import update_items
from activedac.readers import load
from activedac.scheme import join_acts

Json = dict[str, Any]
ACTIVEDAC = [sys.executable, "-m", "activedac"]


class Served:
    """`activedac label` in a process of its own, and one tab of its page."""

    def __init__(self, project: Path, *options: str) -> None:
        command = [*ACTIVEDAC, "label", project, "--no-browser"]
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

    def answer(self, item: Json, act: str | Json | None, status: str = "labelled") -> Json:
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
    Project.create(path, blank, sorted(set(corpus.acts)), **settings).close()
    return path


def answer_offline(path: Path, gold: Any, count: int, size: int = 10) -> None:
    """Bring a project to `count` answers without HTTP, and leave a batch ready."""
    with Project.open(path, "script") as project:
        while (missing := count - project.progress()["progress"]["labelled"]) > 0:
            items = project.next_items(min(size, missing))
            with project.transaction():
                for item in items:
                    project.answer(item, gold[item.row])
        project.next_items()


def query(path: Path, sql: str) -> list[Any]:
    with closing(sqlite3.connect(path, timeout=60)) as database:
        return database.execute(sql).fetchall()


def lengthen_log(path: Path, times: int) -> None:
    """Repeat every answer's entry, as if people had given each answer this many times."""
    with closing(open_database(path, verify=False)) as db, db.transaction():
        entries, answers = db.last_id("entries"), db.last_id("answers")
        for _ in range(times - 1):
            shift = db.last_id("entries")
            db.run(
                "INSERT INTO entries (id, step, kind, summary, author, time, row) "
                "SELECT id + ?, step, kind, summary, author, time, row FROM entries "
                "WHERE id <= ? AND kind = 'answer'",
                *(shift, entries),
            )
            fields = "row, dimension, status, acts, annotator, is_decision, time, via, after_batch"
            db.run(
                f"INSERT INTO answers (entry, {fields}) "
                f"SELECT entry + ?, {fields} FROM answers WHERE id <= ?",
                *(shift, answers),
            )
        update_items(db)


def speed(folder: Path, data: str, items: int) -> None:
    corpus = load(data)
    path = unlabelled_project(folder / "speed.project", corpus, overlap=0.1)
    print(f"{data}: {len(corpus):,} utterances. Each answer follows the last at once.")
    chosen = "SELECT count(*) FROM batches WHERE strategy != 'audit'"
    for count in (50, min(20_000, len(corpus) // 2)):
        answer_offline(path, corpus.acts, count, size=4000 if count > 50 else 10)
        lengthen_log(path, 10 if count > 50 else 1)
        ((entries,),) = query(path, "SELECT count(*) FROM entries")
        batches, started = query(path, chosen), time.perf_counter()
        with Served(path) as served:
            item, opening, early = served.next_item(), time.perf_counter() - started, [0.0]
            while query(path, chosen) == batches:
                item = timed_answer(served, item, corpus.acts, early)
            warm_up, waits = time.perf_counter() - started, list[float]()
            for _ in range(items):
                item = timed_answer(served, item, corpus.acts, waits)
        median, p95, p99 = np.percentile(waits, [50, 95, 99])
        print(
            f"{count:,} answers, {entries:,} entries: first item after {opening:.2f} s, model "
            f"after {warm_up:.1f} s; next item {median:.1f} ms, p95 {p95:.1f}, p99 {p99:.1f}; "
            f"slowest {max(waits):.0f} ms, or {max(early):.0f} ms while the model started",
            flush=True,
        )


def scheme(folder: Path, data: str, items: int) -> None:
    """Beside the act are the one before, the one after, the length, and a set of marks."""
    corpus, path = load(data), folder / "scheme.project"
    acts, texts = corpus.acts, corpus.utterances.text
    marks = {"asks": "?", "pauses": ",", "self": "I "}
    columns = {
        "act": acts,
        "earlier": "after_" + np.roll(acts, 1),
        "later": "before_" + np.roll(acts, -1),
        "length": [f"size_{min(len(text) // 20, 4)}" for text in texts],
        "marks": [join_acts(name for name in marks if marks[name] in text) for text in texts],
    }
    with Project.open(unlabelled_project(path, corpus)) as project:
        for name in list(columns)[1:]:
            project.acts.add_dimension(name, several=name == "marks")
            project.acts.of(name).extend(sorted(marks if name == "marks" else set(columns[name])))
    gold = pd.DataFrame(columns).to_dict("records")
    answer_offline(path, gold, count := min(20_000, len(corpus) // 2), size=4000)
    chosen = "SELECT count(*) FROM batches WHERE strategy != 'audit'"
    batches, early, waits = query(path, chosen), [0.0], list[float]()
    with Served(path) as served:
        item = served.next_item()
        while query(path, chosen) == batches:
            item = timed_answer(served, item, gold, early)
            time.sleep(0.2)  # A script would use up a small corpus before the model has started.
        for _ in range(items):
            item = timed_answer(served, item, gold, waits)
    median, p95, p99 = np.percentile(waits, [50, 95, 99])
    print(
        f"{data}, five dimensions, {count:,} answers: next item {median:.1f} ms, p95 {p95:.1f}, "
        f"p99 {p99:.1f}; slowest {max(waits):.0f} ms, or {max(early):.0f} ms while starting"
    )


def timed_answer(served: Served, item: Json, gold: Any, waits: list[float]) -> Json:
    """Answer, add the milliseconds until the next item to `waits`, and return that item."""
    started = time.perf_counter()
    item = served.next_item(served.answer(item, gold[item["row"]]))
    waits.append(1000 * (time.perf_counter() - started))
    return item


def cache(folder: Path, data: str) -> None:
    """Each command with no features cached, then again, then after more answers."""
    corpus = load(data)
    path = unlabelled_project(folder / "cache.project", corpus)
    answer_offline(path, corpus.acts, 300, size=100)

    def seconds(command: str) -> float:
        if command == "label":
            batches, started = query(path, "SELECT max(id) FROM batches"), time.perf_counter()
            chosen = f"SELECT 1 FROM batches WHERE id > {batches[0][0]} AND strategy != 'audit'"
            with Served(path) as served:
                while not query(path, chosen):
                    if item := served.post("next")["item"]:
                        served.answer(item, corpus.acts[item["row"]])
                    time.sleep(0.02)
                return time.perf_counter() - started
        started = time.perf_counter()
        line = [*ACTIVEDAC, command, path, "--out", folder / f"{command}.csv"]
        subprocess.run(line, check=True, stdout=subprocess.DEVNULL)
        return time.perf_counter() - started

    for command in ("suggest", "export", "label"):
        with Project.open(path) as project:
            shutil.rmtree(cache_path(project.identity), ignore_errors=True)
        first, second = seconds(command), seconds(command)
        with Project.open(path, "script") as project:
            for hit in project.search(status="unanswered", limit=20).hits:
                project.answer(hit.row, corpus.acts[hit.row])
        later = seconds(command)
        print(
            f"{command}: {first:.1f} s; again {second:.1f} s ({first / second:.1f} times faster); "
            f"after more answers {later:.1f} s ({first / later:.1f} times faster)"
        )


def estimate(folder: Path, data: str, trials: int, size: int = 20_000, labels: int = 1000) -> None:
    """The truth is the accuracy on every row, each predicted without its own label."""
    whole = load(data)
    rows = np.arange(min(size, len(whole)))
    parts = {"utterances": whole.utterances.take(rows), "table": whole.table.iloc[rows]}
    corpus, found = replace(whole, acts=whole.acts[rows], **parts), []
    for seed in range(trials):
        path = unlabelled_project(folder / f"{seed}.project", corpus, seed=seed)
        answer_offline(path, corpus.acts, min(labels, len(corpus) // 2), size=20)
        with Project.open(path) as project:
            shown = project.progress()["estimate"]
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
    parser.add_argument("study", choices=["speed", "scheme", "cache", "estimate"], nargs="?")
    parser.add_argument("--data", help="the corpus")
    parser.add_argument("-n", type=int, help="answers or projects")
    given = parser.parse_args()
    with tempfile.TemporaryDirectory() as name:
        if given.study == "cache":
            cache(Path(name), given.data or "switchboard")
        elif given.study == "scheme":
            scheme(Path(name), given.data or "switchboard", given.n or 1000)
        elif given.study == "estimate":
            estimate(Path(name), given.data or "demo", given.n or 40)
        else:
            speed(Path(name), given.data or "switchboard", given.n or 1000)


if __name__ == "__main__":
    main()
