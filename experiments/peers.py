"""activedac beside modAL, small-text and pretrained encoders, on one fold with one thread each.

Installs modAL and small-text in an environment of their own under results/, which needs
`python3.14`. The peers' accuracies are kept there too, and not measured twice. Run `speed` alone.
"""

import json
import subprocess
import tempfile
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import peer_encoders
from common import ONE_THREAD, RESULTS, data_file, print_markdown, run_parts
from defaults import FOR_CONTENT, FOR_CONVERSATION
from scipy import sparse
from threadpoolctl import threadpool_limits

import activedac
from activedac.active.history import History
from activedac.active.loop import Loop
from activedac.active.oracles import SimulatedOracle
from activedac.active.settings import LoopSettings
from activedac.dialogue import Corpus
from activedac.models.fitting import fit
from activedac.models.labels import Labels
from activedac.models.settings import ModelSettings
from activedac.report.tables import percent
from activedac.studies.curves.folds import Fold, FoldBuilder
from activedac.studies.curves.simulation import learning_curve
from activedac.studies.splits import assign_folds

# modAL's ActiveLearner fails on later versions of scikit-learn, and this one needs Python 3.14.
PEERS = ("scikit-learn==1.7.2", "modAL-python==0.4.2.1", "small-text==1.4.1")
ENVIRONMENT = RESULTS / "peers-env"
LABELS = np.arange(100, 20_001, 100)
SHOWN = np.searchsorted(LABELS, [1000, 2000, 5000, 20_000])
Curve = dict[str, Any]
FEW_LABELS, VALIDATION_ROWS, TEST_ROWS = 1000, 500, 3000


def kept(name: str, measure: Callable[..., Any], *arguments: Any, **options: Any) -> Any:
    path = RESULTS / "peers" / f"{name}.json"
    if not path.exists():
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(json.dumps(measure(*arguments, **options)))
    return json.loads(path.read_text())


def install_peers() -> Path:
    python = ENVIRONMENT / "bin" / "python"
    if not python.exists():
        subprocess.run(["python3.14", "-m", "venv", ENVIRONMENT], check=True)
    subprocess.run([python, "-m", "pip", "install", "--quiet", *PEERS], check=True)
    return python


def ours(fold: Fold, features: str, cost: float | None = None) -> Curve:
    started = time.process_time()
    loop = Loop(fold.pool, LoopSettings(budget=int(LABELS[-1])), ModelSettings(features, cost=cost))
    result = learning_curve(fold, loop, [SimulatedOracle(fold.pool_acts[0])])
    return {
        "seconds": time.process_time() - started,
        "accuracy": [point["accuracy"] for point in result["dimensions"][0]["points"]],
        "asked": fold.pool_rows.searchsorted(np.concatenate(result["asked"])),
    }


def theirs(python: Path, peer: str, fold: Fold, matrix: sparse.csr_array, **given: Any) -> Curve:
    """`matrix` has the rows of `fold.whole`."""
    size, tested = len(fold.pool), fold.scorers[0].gold
    seed = Loop(fold.pool, LoopSettings()).propose(History(size))
    assert seed is not None
    task = {
        "seed_rows": seed.rows,
        "batch_size": 100,
        "points": len(LABELS),
        "gold": pd.Index(tested.acts).get_indexer(fold.pool_acts[0]).tolist(),
        "test_gold": tested.classes.tolist(),
    }
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        (folder / "task.json").write_text(json.dumps(task | given))
        for part, rows in (("pool", matrix[:size]), ("test", matrix[size:])):
            sparse.save_npz(folder / f"{part}.npz", rows.sorted_indices(), compressed=False)
        script = Path(__file__).with_name("peer_curve.py")
        subprocess.run([python, script, peer, folder], check=True, env=ONE_THREAD)
        return json.loads((folder / "curve.json").read_text())


def switchboard() -> FoldBuilder:
    corpus = activedac.load_corpus("switchboard")
    fold_of = assign_folds(corpus.utterances, np.ones(len(corpus)), "dialogue", 10, seed=0)
    return FoldBuilder(corpus, fold_of)


def best_paper_cost(folds: FoldBuilder) -> float:
    """Chosen with the second fold as validation, and without the first, which is reported."""
    rest = np.flatnonzero(folds.fold_of != 0)
    inner = FoldBuilder(folds.corpus.take(rest), folds.fold_of[rest])
    fold = inner.fold(1, ModelSettings("paper"))
    return max((0.01, 0.03, 0.1), key=lambda c: np.mean(ours(fold, "paper", cost=c)["accuracy"]))


def speed() -> None:
    python, fold = install_peers(), switchboard().fold(0, ModelSettings())
    activedac.compare("demo", max_folds=1)  # compiles
    with threadpool_limits(1):
        warm = sorted((ours(fold, "default") for _ in range(3)), key=lambda run: run["seconds"])[1]
    # modAL gets the block weights and the C that we end with, and none of the unused columns.
    classes, acts = pd.factorize(fold.pool_acts[0][warm["asked"]])
    learner = fit(fold.pool, Labels(warm["asked"], classes, acts.tolist()), ModelSettings()).learner
    weighting = sparse.diags_array(learner.scales).tocsc()[:, learner.scales > 0]
    modal = theirs(python, "modal", fold, fold.whole.matrix @ weighting, cost=learner.cost)
    curves = {"activedac": warm, "modAL, LinearSVC": modal}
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
    python, folds = install_peers(), switchboard()
    cost = kept("modal-cost", best_paper_cost, folds)
    curves = {"activedac": ours(folds.fold(0, ModelSettings()), "default")}
    fold, texts = folds.fold(0, ModelSettings("paper")), folds.corpus.utterances.text
    words = {
        "pool_text": texts[folds.fold_of != 0].tolist(),
        "test_text": texts[folds.fold_of == 0].tolist(),
    }
    curves[f"modAL, the paper's features, C {cost}"] = kept(
        "modal", theirs, python, "modal", fold, fold.whole.matrix, cost=cost
    )
    curves["small-text, TF-IDF, breaking ties"] = kept(
        "small-text", theirs, python, "small-text", fold, fold.whole.matrix, **words
    )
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


def first_fold_rows(corpus: Corpus) -> list[np.ndarray]:
    """Random labelled and validation rows of the first fold's pool, and test rows of the fold."""
    fold_of = assign_folds(corpus.utterances, np.ones(len(corpus)), "dialogue", 10, seed=0)
    rng = np.random.default_rng(0)
    pool, test = (rng.permutation(np.flatnonzero((fold_of == 0) == side)) for side in (0, 1))
    return [pool[:FEW_LABELS], pool[-VALIDATION_ROWS:], test[:TEST_ROWS]]


def encoders() -> None:
    """Everyone learns from the same random labels. The peers get more, to choose settings on."""
    scores: dict[str, list[str]] = {}
    corpora = ["switchboard", data_file("maptask.csv"), data_file("banking77.csv")]
    for corpus in map(activedac.load_corpus, corpora):
        labelled, _, test = parts = first_fold_rows(corpus)
        acts = np.where(np.isin(np.arange(len(corpus)), labelled), corpus.acts, "")
        row = {}
        for peer in (peer_encoders.embeddings_and_linear_model, peer_encoders.fine_tuned):
            row[peer.__name__] = kept(f"{peer.__name__}-{corpus.name}", peer, corpus, *parts)
        recommended = FOR_CONTENT if "banking" in corpus.name else FOR_CONVERSATION
        for name, encoder in (("activedac", None), ("with the recommended encoder", recommended)):
            model = activedac.DialogueActClassifier(encoder=encoder).fit(corpus.utterances, acts)
            row[name] = np.mean(model.predict(corpus.utterances)[test] == corpus.acts[test])
        for name, accuracy in row.items():
            scores.setdefault(name, []).append(percent(accuracy))
    rows = [[name, *cells] for name, cells in scores.items()]
    print_markdown("1,000 labels", ["", "Switchboard", "Map Task", "Banking77"], rows)


if __name__ == "__main__":
    run_parts(speed, labels, encoders)
