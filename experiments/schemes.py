"""Coding schemes: several acts on NLU++ and CaSiNo, and two dimensions on TalkMoves.

The corpora are read from `files/` in the folder that ACTIVEDAC_DATA names. Run `cost` alone.
"""

import tempfile
from itertools import product

import numpy as np
import pandas as pd
from common import (
    ACTIVEDAC,
    MAX_FOLDS,
    SEEDS,
    data_file,
    print_markdown,
    run_measured,
    run_parts,
    with_interval,
)
from peer_encoders import ENCODER
from sklearn.linear_model import LogisticRegression

import activedac
from activedac.api import run_curves
from activedac.dialogue import Corpus
from activedac.features.pretrained import Encoder
from activedac.models.labels import Labels
from activedac.report.tables import percent
from activedac.studies import metrics
from activedac.studies.curves.series import Series
from activedac.studies.curves.study import CurveStudy
from activedac.studies.options import RunOptions

BUDGETS = np.array([300, 1000])
HEADER = [f"{count:,} labels" for count in BUDGETS]
SETTINGS = {"strategy": "margin", "budget": 1000, "max_folds": MAX_FOLDS}
F1 = ("micro_f1", "macro_f1")
PEER_COSTS = (10, 100)
MOVES = ["teacher_move", "student_move"]


def nlupp() -> dict[str, Corpus]:
    table = pd.read_csv(data_file("nlupp.csv"))
    parts = {"NLU++ without `none`": table[table["act"] != "none"], "NLU++ whole": table}
    return {name: activedac.load_corpus(part, multi_label=True) for name, part in parts.items()}


def f1_cells(series: Series) -> list[str]:
    scores = np.transpose([series.at(BUDGETS, metric).mean(axis=0) for metric in F1])
    return [" / ".join(map(percent, pair)) for pair in scores]


def several_acts() -> None:
    corpora = nlupp() | {"CaSiNo": activedac.load_corpus(data_file("casino.csv"), multi_label=True)}
    rows = []
    for name, corpus in corpora.items():
        results = activedac.compare(corpus, **SETTINGS | {"strategy": ["margin", "random"]})
        whole = " / ".join(percent(results.full[metric].mean()) for metric in F1)
        rows += [[name, one.name, *f1_cells(one), whole] for one in results.series]
    print_markdown("Micro-F1 / macro-F1", ["Corpus", "Strategy", *HEADER, "Whole pool"], rows)


def regression_scores(
    vectors: np.ndarray, gold: np.ndarray, labelled: np.ndarray, test: np.ndarray, cost: float
) -> list[float]:
    """Of one balanced logistic regression an act."""
    predicted = np.zeros_like(gold[test])
    for act in np.flatnonzero(gold[labelled].any(axis=0)):
        model = LogisticRegression(alpha=1 / cost, class_weight="balanced", max_iter=300)
        predicted[:, act] = model.fit(vectors[labelled], gold[labelled, act]).predict(vectors[test])
    scores = metrics.scores(metrics.confusion(gold[test], predicted, gold.shape[1]))
    return [scores[metric] for metric in F1]


def encoder() -> None:
    """The peer gets whichever is best on the test rows: our rows or random ones, and each C."""
    rows = []
    for name, corpus in nlupp().items():
        study = CurveStudy(corpus, encoder=ENCODER, **SETTINGS)
        results, fold_of = run_curves(study, RunOptions(), command=""), study.division.fold_of
        vectors = Encoder.find(ENCODER).vectors(corpus.utterances.text.tolist())
        gold, cells = Labels.of(corpus.acts, several=True).classes, []
        rng, by_fold = np.random.default_rng(0), results.asked.groupby("fold")["row"]
        ours = {fold: corpus.table.index.get_indexer(asked) for fold, asked in by_fold}
        random = {fold: rng.permutation(np.flatnonzero(fold_of != fold)) for fold in ours}
        for count in BUDGETS:
            scores = [
                [regression_scores(vectors, gold, asked[n][:count], fold_of == n, c) for n in asked]
                for asked, c in product((ours, random), PEER_COSTS)
            ]
            cells.append(" / ".join(map(percent, np.mean(scores, axis=1).max(axis=0))))
        rows += [[name, "activedac", *f1_cells(results.best)], [name, "regressions", *cells]]
    print_markdown("With MiniLM: micro-F1 / macro-F1", ["Corpus", "Model", *HEADER], rows)


def two_dimensions() -> None:
    """One run beside a run for each column. Those have the same folds, and half of the answers."""
    path = data_file("talkmoves.csv")
    both = activedac.load_corpus(path, act_column=MOVES)
    apart = {name: activedac.load_corpus(path, act_column=name) for name in MOVES}
    halved = {"budget": 500, "seed_size": 50, "batch_size": 50}
    scores: dict[str, list[list[np.ndarray]]] = {name: [] for name in MOVES}
    for seed in SEEDS:
        study = CurveStudy(both, seed=seed, **SETTINGS)
        for name, joint in run_curves(study, RunOptions(), command="").dimensions.items():
            alone = CurveStudy(apart[name], seed=seed, **SETTINGS | halved)
            alone.builder.fold_of[:] = study.builder.fold_of
            separate = run_curves(alone, RunOptions(), command="")
            scores[name].append([joint.best.at(BUDGETS), separate.best.at(BUDGETS // 2)])
    rows = []
    for name, (place, count) in product(MOVES, enumerate(BUDGETS)):
        one, two = np.swapaxes(scores[name], 0, 1)[..., place].reshape(2, -1)
        means = percent(one.mean()), percent(two.mean())
        rows.append([name, f"{count:,}", *means, with_interval(one - two, "+")])
    header = ["Dimension", "Answers in all", "One run", "Two runs", "Difference"]
    print_markdown("TalkMoves: accuracy", header, rows)


def cost() -> None:
    """The commands with the teachers' column, and with both."""
    path, rows = data_file("talkmoves.csv"), []
    commands = {"run": ["--budget", 2000, "--max-folds", MAX_FOLDS, "--jobs", 1], "train": []}
    for command, options in commands.items():
        measured = []
        for columns in (MOVES[:1], MOVES):
            with tempfile.TemporaryDirectory() as folder:
                named = [f"--act-column={name}" for name in columns]
                line = [*ACTIVEDAC, command, path, *named, *options, "--out", f"{folder}/out"]
                measured.append(run_measured(*line))
        for measure, (one, two) in zip(("seconds", "peak GB"), np.transpose(measured), strict=True):
            rows.append([f"`{command}`, {measure}", f"{one:.2f}", f"{two:.2f}", f"{two / one:.2f}"])
    print_markdown("TalkMoves: cost", ["", "One dimension", "Two", "Ratio"], rows)


if __name__ == "__main__":
    run_parts(several_acts, two_dimensions, encoder, cost)
