"""This checkout beside an earlier release, whose checkout is in the folder ACTIVEDAC_EARLIER.

Both run with this environment's libraries. Run `times` alone. `curves` resumes from results/.
"""

import os
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import pandas as pd
from common import RESULTS, print_markdown, run_measured, run_parts

CHECKOUTS = {"earlier": os.environ["ACTIVEDAC_EARLIER"], "now": str(Path(__file__).parents[1])}
# -P keeps the current folder, which may hold the package, off the path.
PYTHON = [sys.executable, "-P"]
CORPORA, SEEDS = ("switchboard", "mrda", "dihana", "emotyda"), (1, 2)
LABELS = [500, 1000, 2000, 5000, 20_000]
ANSWER = """
import dataclasses, pathlib, sys, activedac
corpus, path = activedac.load_corpus("switchboard"), pathlib.Path(sys.argv[1])
if not path.exists():
    blank = dataclasses.replace(corpus, acts=corpus.acts * 0)
    activedac.Project.create(path, blank, sorted(set(corpus.acts))).close()
with activedac.Project.open(path) as project:
    for item in project.next_items(int(sys.argv[2])):
        project.answer(item.row, corpus.acts[item.row])
"""


def environment(version: str) -> dict[str, str]:
    return {**os.environ, "PYTHONPATH": CHECKOUTS[version]}


def command(version: str, *arguments: object) -> tuple[float, float]:
    return run_measured(*PYTHON, "-m", "activedac", *arguments, env=environment(version))


def export(version: str, folder: Path, answers: int) -> tuple[float, float]:
    project = folder / f"{version}.project"
    line = [*PYTHON, "-c", ANSWER, project, str(answers)]
    subprocess.run(line, env=environment(version), check=True)
    return command(version, "export", project, "--out", folder / f"{version}.csv")


def times() -> None:
    """The versions take turns, and a short command's figure is the median of three."""
    with tempfile.TemporaryDirectory() as name:
        folder, rows = Path(name), []
        for version in CHECKOUTS:  # compiles, and fills the cache of features
            command(version, "run", "demo", "--max-folds", 1, "--out", tempfile.mkdtemp(dir=name))
            export(version, folder, 280)

        def run(corpus: str, version: str) -> tuple[float, float]:
            return command(version, "run", corpus, "--out", tempfile.mkdtemp(dir=name))

        jobs = {
            "`--help`": (3, lambda version: command(version, "--help")),
            "`run demo`": (3, lambda version: run("demo", version)),
            "`export` after new answers": (3, lambda version: export(version, folder, 10)),
            "`run switchboard`": (1, lambda version: run("switchboard", version)),
        }
        for title, (repeats, job) in jobs.items():
            earlier, now = np.median([[job(v) for v in CHECKOUTS] for _ in range(repeats)], axis=0)
            cells = [f"{seconds:.1f} s, {size:.2f} GB" for seconds, size in (earlier, now)]
            rows.append([title, *cells, f"{now[0] / earlier[0]:.2f}"])
    print_markdown("Time and memory", ["", *CHECKOUTS, "Ratio of times"], rows)


def accuracies(version: str, corpus: str) -> pd.DataFrame:
    """Strategies by numbers of labels, as means over folds and seeds."""
    curves = []
    for seed in SEEDS:
        folder = RESULTS / version / f"{corpus}-{seed}"
        if not (folder / "full.csv").exists():
            command(version, "run", corpus, "--seed", seed, "--out", folder)
        curves.append(pd.read_csv(folder / "curves.csv").query("labels in @LABELS"))
        curves.append(pd.read_csv(folder / "full.csv").assign(strategy="margin", labels="all"))
    return 100 * pd.concat(curves).pivot_table("accuracy", "strategy", "labels", sort=False)


def curves() -> None:
    rows = []
    for corpus in CORPORA:
        change = accuracies("now", corpus) - accuracies("earlier", corpus)
        for strategy, points in change.reindex(columns=[*LABELS, "all"]).iterrows():
            rows.append([corpus, strategy, *("" if np.isnan(x) else f"{x:+.2f}" for x in points)])
    print_markdown("Change in accuracy, in points", ["Corpus", "", *LABELS, "Whole pool"], rows)


if __name__ == "__main__":
    run_parts(times, curves)
