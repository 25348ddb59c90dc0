"""One learning curve by a peer, run by peers.py in the peers' own environment.

Usage: peer_curve.py modal|small-text FOLDER. The folder holds the task and gets `curve.json`.
"""

import json
import sys
import time
import warnings
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.svm import LinearSVC


def modal(folder: Path, task: dict[str, Any], gold: np.ndarray) -> Iterator[np.ndarray]:
    from modAL.models import ActiveLearner

    def margin(learner: Any, pool: Any, n_instances: int) -> tuple[np.ndarray, np.ndarray]:
        top = np.partition(learner.estimator.decision_function(pool), -2, axis=1)
        gaps = top[:, -1] - top[:, -2]
        chosen = np.argpartition(gaps, n_instances)[:n_instances]
        return chosen, gaps[chosen]  # with indices alone, modAL calls the strategy twice

    pool, test = (sparse.load_npz(folder / f"{n}.npz").astype(float) for n in ("pool", "test"))
    yield np.empty(0)
    seed = task["seed_rows"]
    learner = ActiveLearner(
        LinearSVC(C=task["cost"], random_state=0), margin, pool[seed], gold[seed]
    )
    unasked = np.setdiff1d(np.arange(len(gold)), seed)
    while True:
        yield learner.predict(test)
        chosen, _ = learner.query(pool[unasked], n_instances=task["batch_size"])
        learner.teach(pool[unasked[chosen]], gold[unasked[chosen]])
        unasked = np.delete(unasked, chosen)


def small_text(folder: Path, task: dict[str, Any], gold: np.ndarray) -> Iterator[np.ndarray]:
    import small_text as peer

    vectorizer = TfidfVectorizer(ngram_range=(1, 2), token_pattern=r"\w+|[^\w\s]")
    pool, test = (
        vectorizer.fit_transform(task["pool_text"]),
        vectorizer.transform(task["test_text"]),
    )
    yield np.empty(0)
    factory = peer.SklearnClassifierFactory(peer.ConfidenceEnhancedLinearSVC(), int(gold.max()) + 1)
    learner = peer.PoolBasedActiveLearner(
        factory, peer.BreakingTies(), peer.SklearnDataset(pool, gold)
    )
    learner.initialize_data(np.array(task["seed_rows"]), gold[task["seed_rows"]])
    while True:
        # Its own `predict` gives wrong labels while a class is unseen.
        yield learner.classifier.model.predict(test)
        learner.update(gold[learner.query(task["batch_size"])])


def main(peer: str, folder: Path) -> None:
    warnings.simplefilter("ignore")
    np.random.seed(0)  # noqa: NPY002 - small-text draws from the global generator
    task = json.loads((folder / "task.json").read_text())
    rounds = {"modal": modal, "small-text": small_text}[peer](folder, task, np.array(task["gold"]))
    next(rounds)  # loading and features are not timed, for us or for them
    started = time.process_time()
    accuracy = [float(np.mean(next(rounds) == task["test_gold"])) for _ in range(task["points"])]
    curve = {"accuracy": accuracy, "seconds": time.process_time() - started}
    (folder / "curve.json").write_text(json.dumps(curve))


if __name__ == "__main__":
    main(sys.argv[1], Path(sys.argv[2]))
