"""Speed and calibration of trained models: the tables of docs/models.md, as Markdown.

python experiments/prediction.py [speed] [calibration]
"""

import subprocess
import sys
import tempfile
import time
from pathlib import Path
from string import ascii_lowercase

import numpy as np
import pandas as pd
from common import print_markdown, run_parts
from scipy import sparse

from activedac import LiveTagger, load_model
from activedac.active.history import History
from activedac.active.loop import Loop
from activedac.active.oracles import SimulatedOracle
from activedac.active.settings import LoopSettings
from activedac.dialogue import NO_ACT, Corpus, Utterances
from activedac.models.building import make_features
from activedac.models.calibration import calibration_error
from activedac.models.pool import Pool
from activedac.models.settings import ModelSettings
from activedac.models.training import train
from activedac.readers import load, write_table
from activedac.scheme import Dimension

CORPORA = ("switchboard", "mrda", "dihana", "emotyda", "meld")
BUDGETS = (300, 2000)
# Seeds 1 to 4 were used to choose the calibration's constants.
SPLIT_SEEDS = (0, 5, 6, 7)
LIVE_UTTERANCES = 5000


def speed() -> None:
    with tempfile.TemporaryDirectory() as folder:
        speed_in(Path(folder))


def speed_in(folder: Path) -> None:
    corpus = load("switchboard")
    spoken, model, data = corpus.utterances, folder / "model", folder / "data.csv"
    frame = pd.DataFrame({name: getattr(spoken, name) for name in ("dialogue", "speaker", "text")})
    write_table(frame, data)

    def timed_command(*arguments: object) -> float:
        start = time.perf_counter()
        command = [sys.executable, "-m", "activedac", *map(str, arguments)]
        subprocess.run(command, check=True, stdout=subprocess.DEVNULL)
        return time.perf_counter() - start

    training = timed_command("train", "switchboard", "--out", model)
    command = timed_command("predict", model, data, "--out", folder / "out.csv")
    classifier = load_model(model)
    tagger, waits = LiveTagger(classifier), []
    for row in range(LIVE_UTTERANCES):
        if spoken.dialogue[row] != spoken.dialogue[row - 1]:
            tagger.reset()
        start = time.perf_counter()
        tagger.tag(spoken.text[row], spoken.speaker[row])
        waits.append(1000 * (time.perf_counter() - start))
    start = time.perf_counter()
    classifier.predict_with_confidence(frame)
    python = time.perf_counter() - start

    print(f"| On Switchboard's {len(corpus):,} utterances | Measured |\n|---|---|")
    print(f"| `train`, calibration included | {training:.0f} s |")
    print(f"| Model file | {model.stat().st_size / 1e6:.0f} MB |")
    print(f"| `predict`, CSV to CSV, start-up included | {len(corpus) / command:,.0f} a second |")
    print(f"| `predict_with_confidence` | {len(corpus) / python:,.0f} a second |")
    median, slow = np.percentile(waits, [50, 99])
    print(f"| `LiveTagger.tag` | {median:.2f} ms median, {slow:.2f} ms at the 99th percentile |\n")


def held_out_rows(corpus: Corpus, seed: int) -> np.ndarray:
    dialogues = pd.factorize(corpus.utterances.dialogue)[0]
    return np.random.default_rng(seed).permutation(dialogues.max() + 1)[dialogues] % 5 == 0


def actively_chosen(
    matrix: sparse.csr_array, blocks: dict[str, slice], acts: np.ndarray, seed: int
) -> list[np.ndarray]:
    """For each budget, the acts that `margin` has asked for by then."""
    labelled = np.flatnonzero(acts != NO_ACT)
    settings = LoopSettings(batch_size=25, seed_size=50, budget=max(BUDGETS), seed=seed)
    loop = Loop(Pool(matrix[labelled], blocks), settings)
    history, oracle = History(len(labelled)), SimulatedOracle(acts[labelled])
    while batch := loop.propose(history):
        oracle.answer(batch, history)
    asked = labelled[history.labelled()[0]]
    return [np.where(np.isin(np.arange(len(acts)), asked[:n]), acts, NO_ACT) for n in BUDGETS]


def gibberish(count: int) -> Utterances:
    rng, letters = np.random.default_rng(0), list(ascii_lowercase)
    words = ["".join(word) for word in rng.choice(letters, (8 * count, 6))]
    return Utterances.of(" ".join(rng.choice(words, rng.integers(1, 9))) for _ in range(count))


def calibration_errors(name: str, seed: int) -> list[float]:
    """For each budget and for all labels; and last, the median confidence for gibberish."""
    corpus, settings = load(name), ModelSettings()
    test = held_out_rows(corpus, seed)
    pool, acts, gold = corpus.utterances.take(~test), corpus.acts[~test], corpus.acts[test]
    features = make_features(settings)
    matrix = features.fit_transform(pool)
    errors, known = [], gold != NO_ACT
    for labels in [*actively_chosen(matrix, features.block_columns, acts, seed), acts]:
        model = train(pool, {Dimension(): labels}, settings, features=features, matrix=matrix)
        predicted, confidence = model.predict(corpus.utterances.take(test))[0]
        correct, confidence = (predicted == gold)[known], confidence[known]
        errors.append(calibration_error(confidence, correct))
    return [*errors, float(np.median(model.predict(gibberish(500))[0][1]))]


def calibration() -> None:
    rows = []
    for name in CORPORA:
        *errors, nonsense = np.transpose([calibration_errors(name, seed) for seed in SPLIT_SEEDS])
        cells = [f"{each.mean():.3f} ({each.min():.3f} to {each.max():.3f})" for each in errors]
        rows.append([name, *cells, f"{nonsense.mean():.2f}"])
    header = ["Corpus", *(f"{n:,} chosen labels" for n in BUDGETS), "All labels", "Gibberish"]
    print_markdown("Calibration", header, rows)


if __name__ == "__main__":
    run_parts(speed, calibration)
