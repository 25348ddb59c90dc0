"""activedac beside modAL and small-text on Switchboard's first fold, one thread each.

Installs the peers in an environment of their own under results/. Run it alone.
"""

import json
import subprocess
import tempfile
import time
import venv
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from typing import Any

import numpy as np
from common import IMAGES, ONE_THREAD, RESULTS, print_markdown, run_parts
from matplotlib.figure import Figure
from matplotlib.ticker import NullLocator
from scipy import sparse
from threadpoolctl import threadpool_limits

import activedac
from activedac.active.history import History
from activedac.active.loop import Loop
from activedac.active.settings import LoopSettings
from activedac.models.learner import Learner, default_cost
from activedac.models.settings import ModelSettings
from activedac.report.style import line_style, save_figure, styled
from activedac.report.tables import percent
from activedac.studies.splits import assign_folds
from activedac.studies.trials import Bench, Fold, learning_curve

# modAL's ActiveLearner fails on later versions of scikit-learn.
PEERS = ("scikit-learn==1.7.2", "modAL-python==0.4.2.1", "small-text==1.4.1")
ENVIRONMENT = RESULTS / "peers-env"
LABELS = np.arange(100, 20_001, 100)
SHOWN = np.searchsorted(LABELS, [1000, 2000, 5000, 20_000])
Curve = dict[str, Any]


def install_peers() -> Path:
    builder = venv.EnvBuilder(with_pip=True)
    python = Path(builder.ensure_directories(ENVIRONMENT).env_exe)
    if not python.exists():
        builder.create(ENVIRONMENT)
    subprocess.run([python, "-m", "pip", "install", "--quiet", *PEERS], check=True)
    return python


def ours(fold: Fold, features: str, solver: str = "warm", cost: float | None = None) -> Curve:
    started = time.perf_counter()
    loop = Loop(
        Learner(fold.pool, ModelSettings(features, cost=cost, solver=solver), fold.blocks),
        LoopSettings(budget=int(LABELS[-1])),
    )
    accuracy = [point["accuracy"] for point in learning_curve(fold, loop)["points"]]
    return {"accuracy": accuracy, "seconds": time.perf_counter() - started}


def theirs(python: Path, peer: str, fold: Fold, **given: Any) -> Curve:
    seed = Loop(Learner(fold.pool), LoopSettings()).propose(History(len(fold.pool_acts)))
    assert seed is not None
    task = {
        "seed_rows": seed.rows,
        "batch_size": 100,
        "points": len(LABELS),
        "gold": fold.acts.get_indexer(fold.pool_acts).tolist(),
        "test_gold": fold.test_classes.tolist(),
    }
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "task.json").write_text(json.dumps(task | given))
        for part in ("pool", "test"):
            matrix = getattr(fold, part).sorted_indices()
            sparse.save_npz(folder / f"{part}.npz", matrix, compressed=False)
        script = Path(__file__).with_name("peer_curve.py")
        subprocess.run([python, script, peer, folder], check=True, env=ONE_THREAD)
        return json.loads((folder / "curve.json").read_text())


def switchboard(features: str) -> Bench:
    corpus = activedac.load_corpus("switchboard")
    fold_of = assign_folds(corpus.utterances, np.ones(len(corpus)), "dialogue", 10, seed=0)
    return Bench(corpus.utterances, corpus.acts, fold_of, features)


def best_paper_cost(bench: Bench) -> float:
    """Chosen with the second fold as validation, and without the first, which is reported."""
    rest = np.flatnonzero(bench.fold_of != 0)
    inner = Bench(bench.utterances.take(rest), bench.acts[rest], bench.fold_of[rest], "paper")
    fold = inner.fold(1, before=2)
    return max((0.01, 0.03, 0.1), key=lambda c: np.mean(ours(fold, "paper", cost=c)["accuracy"]))


def speed() -> None:
    python, fold = install_peers(), switchboard("default").fold(0, before=2)
    activedac.compare("demo", max_folds=1)  # compiles
    with threadpool_limits(1):
        warm = sorted((ours(fold, "default") for _ in range(3)), key=lambda run: run["seconds"])[1]
        curves = {"activedac": warm, "activedac, liblinear": ours(fold, "default", "liblinear")}
    cost = default_cost("default", LABELS[-1])
    curves["modAL, LinearSVC"] = theirs(python, "modal", fold, cost=cost)
    rows = [
        [
            name,
            f"{curve['seconds']:.1f}",
            f"{curve['seconds'] / warm['seconds']:.0f}",
            percent(np.mean(curve["accuracy"]), digits=2),
        ]
        for name, curve in curves.items()
    ]
    print_markdown("Speed", ["", "Seconds", "Times ours", "Mean accuracy"], rows)


def labels() -> None:
    python, paper = install_peers(), switchboard("paper")
    cost, fold = best_paper_cost(paper), paper.fold(0, before=2)
    texts = paper.utterances.text
    words = {
        "pool_text": texts[paper.fold_of != 0].tolist(),
        "test_text": texts[paper.fold_of == 0].tolist(),
    }
    curves = {"activedac": ours(switchboard("default").fold(0, before=2), "default")}
    with ThreadPoolExecutor() as both:  # nothing is timed here
        modal = both.submit(theirs, python, "modal", fold, cost=cost)
        small_text = both.submit(theirs, python, "small-text", fold, **words)
    curves[f"modAL, the paper's features, C {cost}"] = modal.result()
    curves["small-text, TF-IDF, breaking ties"] = small_text.result()
    own = np.array(curves["activedac"]["accuracy"])
    rows = [
        [
            name,
            *(percent(curve["accuracy"][point]) for point in SHOWN),
            f"{LABELS[np.argmax(own >= curve['accuracy'][-1])]:,}",
        ]
        for name, curve in curves.items()
    ]
    print_markdown("Labels", ["", *LABELS[SHOWN], "Our labels to match its last"], rows)
    save_figure(labels_figure(curves), IMAGES / "peers.png", dpi=130)


@styled
def labels_figure(curves: dict[str, Curve]) -> Figure:
    figure = Figure(figsize=(6.5, 4))
    axes = figure.subplots()
    for index, (name, curve) in enumerate(curves.items()):
        accuracy = 100 * np.array(curve["accuracy"])
        axes.plot(LABELS[1:], accuracy[1:], label=name, markevery=0.12, **line_style(index))
    axes.set(xscale="log", xlabel="Labelled utterances (log scale)", ylabel="Accuracy (%)")
    axes.set_title("Switchboard, 43 acts, one fold", loc="left", fontsize=10)
    ticks = [200, 500, 1000, 2000, 5000, 10_000, 20_000]
    axes.set_xticks(ticks, [f"{tick:,}" for tick in ticks])
    axes.xaxis.set_minor_locator(NullLocator())
    axes.legend(loc="lower right")
    return figure


if __name__ == "__main__":
    run_parts(speed, labels)
