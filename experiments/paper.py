"""Gambäck, Olsson and Täckström's experiments, with their features and their strategy.

Set DIHANA_DIA to the three-level Dihana corpus to add its 72 and 248 labels.
"""

import os
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pycrfsuite
from common import IMAGES, RESULTS, print_markdown, run_parts, with_interval
from scipy import sparse

import activedac
from activedac.api import Comparison
from activedac.models.fitting import fit
from activedac.models.labels import Labels
from activedac.models.settings import ModelSettings
from activedac.report.tables import percent
from activedac.studies.curves.folds import FoldBuilder
from activedac.studies.splits import SPLITS, assign_folds

TAGSETS = {"switchboard": "43", "dihana": "16"}
STRUCTURED_DIALOGUES = {"switchboard": 200, "dihana": 900}


def as_in_the_paper(data: str, tagset: str, name: str, **settings: Any) -> Comparison:
    out = (
        RESULTS / "paper" / f"{name}-{Path(data).name}-{tagset}-{settings.get('split', 'dialogue')}"
    )
    return activedac.compare(
        data, tagset=tagset, features="paper", out=out, **{"before": 1} | settings
    )


def whole_pool(data: str, tagset: str, name: str, **settings: Any) -> list[str]:
    results = as_in_the_paper(data, tagset, name, strategy="random", budget=100, **settings)
    return [with_interval(series.final("accuracy")) for series in results.whole_pool]


def figures() -> None:
    """Figures 1 and 2, with both readings of "closest to the decision boundaries"."""
    budgets, rows = np.array([4000, 10_000, 20_000]), []
    strategies = ["hyperplane", "random", "margin"]
    for name, tagset in TAGSETS.items():
        for split in SPLITS:
            results = as_in_the_paper(name, tagset, "curves", strategy=strategies, split=split)
            passive = results.series[1].at(budgets).mean(axis=0)
            whole = results.whole_pool[0].final("accuracy").mean()
            for series in results.series:
                scores = series.at(budgets).mean(axis=0)
                cut = percent(((scores - passive) / (1 - passive)).mean())
                reach = f"{series.labels_to_reach(whole - 0.001)[0]:,.0f}"
                rows.append([name, split, series.name, *map(percent, scores), cut, reach])
            if split == "utterance":
                results.plot().savefig(IMAGES / f"paper_{name}.png", dpi=110)
    header = ["Corpus", "Folds by", "Strategy", *budgets, "Error cut", "Labels to the whole pool's"]
    print_markdown("Learning curves", header, rows)


def windows() -> None:
    """Sections 4.2 and 4.3."""
    cases = [("switchboard", "43", 1), ("switchboard", "43", 2), ("switchboard", "42", 2)]
    cases += [("dihana", "16", 1), ("dihana", "16", 3)]
    if three_levels := os.environ.get("DIHANA_DIA"):
        cases += [(three_levels, "2", 1), (three_levels, "2", 3), (three_levels, "3", 3)]
    rows = [
        [data, tagset, before]
        + [whole_pool(data, tagset, f"before{before}", before=before, split=s)[0] for s in SPLITS]
        for data, tagset, before in cases
    ]
    print_markdown("Context and tag sets", ["Corpus", "Tags", "Before", *SPLITS], rows)


def single_instance() -> None:
    """Section 4.4, up to 2,100 labels."""
    rows = []
    for split in SPLITS:
        settings = {"strategy": "hyperplane", "batch_size": [1, 100, 1000], "budget": 2100}
        results = as_in_the_paper("switchboard", "43", "batches", split=split, **settings)
        rows.append([split, *(with_interval(one.final("accuracy")) for one in results.series)])
    print_markdown("Accuracy at 2,100 labels by batch size", ["Folds by", 1, 100, 1000], rows)


def costs() -> None:
    """Section 5. A high C is slow to converge, so Switchboard gets two folds."""
    values, rows = [0.003, 0.01, 0.03, 0.1, 1.0], []
    for name, tagset in TAGSETS.items():
        for split in SPLITS:
            folds = 2 if name == "switchboard" else 10
            cells = whole_pool(name, tagset, "costs", cost=values, split=split, max_folds=folds)
            rows.append([name, split, *(cell.split()[0] for cell in cells)])
    print_markdown("Whole pool by C", ["Corpus", "Folds by", *values], rows)


def _sequences(matrix: sparse.csr_array, dialogues: np.ndarray) -> Iterator[tuple[Any, Any]]:
    for rows in pd.Series(dialogues).groupby(dialogues, sort=False).indices.values():
        spans = zip(matrix.indptr[rows], matrix.indptr[rows + 1], strict=True)
        yield rows, [list(map(str, matrix.indices[start:end].tolist())) for start, end in spans]


def _structured_fold(builder: FoldBuilder, number: int) -> list[float]:
    """Accuracy and exact match, for the SVM and then for the structured perceptron."""
    settings = ModelSettings("paper", before=1)
    fold, dialogues = builder.fold(number, settings), builder.corpus.utterances.dialogue
    (acts,), gold = fold.pool_acts, builder.corpus.acts[fold.test_rows]
    test, tested = np.arange(len(fold.pool), len(fold.whole)), dialogues[fold.test_rows]
    svm = fit(fold.whole, Labels.of(acts), settings)
    trainer = pycrfsuite.Trainer("ap", {"max_iterations": 10}, verbose=False)
    for rows, items in _sequences(fold.pool.matrix, dialogues[fold.pool_rows]):
        trainer.append(items, acts[rows].tolist())
    tagged, tagger = np.empty_like(gold), pycrfsuite.Tagger()
    with tempfile.TemporaryDirectory() as folder:
        trainer.train(f"{folder}/model")
        tagger.open(f"{folder}/model")
        for rows, items in _sequences(fold.whole.matrix[test], tested):
            tagged[rows] = tagger.tag(items)
    scores = []
    for predicted in (svm.answers(test), tagged):
        right = pd.Series(predicted == gold)
        scores += [right.mean(), right.groupby(tested).all().mean()]
    return scores


def structured() -> None:
    """Section 4.5, with folds by dialogue: a sequence model needs whole dialogues."""
    rows = []
    for name, tagset in TAGSETS.items():
        corpus = activedac.load_corpus(name, tagset=tagset)
        count = np.sum(pd.factorize(corpus.utterances.dialogue)[0] < STRUCTURED_DIALOGUES[name])
        corpus = corpus.take(np.arange(count))
        fold_of = assign_folds(corpus.utterances, np.ones(count), "dialogue", 10, seed=0)
        builder = FoldBuilder(corpus, fold_of)
        scores = np.array([_structured_fold(builder, number) for number in range(10)])
        rows.append([name, *map(with_interval, scores.T)])
    header = ["Corpus", "SVM accuracy", "SVM exact", "Perceptron accuracy", "Perceptron exact"]
    print_markdown("Structured against unstructured", header, rows)


if __name__ == "__main__":
    run_parts(figures, windows, single_instance, structured, costs)
