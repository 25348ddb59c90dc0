"""Learning curves that start from a language model's guesses, or from poor ones.

The corpora are read from `files/guessed/` in the folder that ACTIVEDAC_DATA names.
"""

from dataclasses import replace
from itertools import product

import numpy as np
import pandas as pd
from common import MAX_FOLDS, SEEDS, data_file, print_markdown, run_parts, with_interval

import activedac
from activedac.api import run_curves
from activedac.dialogue import NO_ACT, Corpus
from activedac.guesses import Guesses
from activedac.models.fitting import fit
from activedac.models.labels import Labels
from activedac.models.settings import ModelSettings
from activedac.report.tables import percent
from activedac.studies import metrics
from activedac.studies.curves.study import CurveStudy
from activedac.studies.options import RunOptions

CORPORA = ("maptask", "switchboard", "banking77")
BUDGETS = np.array([0, 100, 500])
SETTINGS = {"strategy": "margin", "max_folds": MAX_FOLDS}


def guessed(name: str) -> Corpus:
    return activedac.load_corpus(data_file(f"guessed/{name}.csv"), guess_column="guess")


def curve_figures(corpus: Corpus, size: int, seed: int) -> list[float]:
    """Means over folds: the columns of `accuracy`, then the whole curve."""
    sizes = {"seed_size": size, "batch_size": size, "budget": 600}
    study = CurveStudy(corpus, seed=seed, **sizes, **SETTINGS)
    results = run_curves(study, RunOptions(), command="")
    is_wrong, found = corpus.table["guess"] != corpus.acts, []
    for fold, asked in results.asked.groupby("fold")["row"]:
        pool = is_wrong[study.division.fold_of != fold]
        found.append(pool[asked[: len(pool) // 5]].sum() / pool.sum())
    return [
        results.guesses["accuracy"].mean(),
        *results.best.at(BUDGETS).mean(axis=0),
        results.full["accuracy"].mean(),
        np.mean(found),
        *results.best.at(results.best.labels).mean(axis=0),
    ]


def accuracy() -> None:
    """With the default batches, and with small ones that show the start of the curve."""
    rows = []
    for name, size in product(CORPORA, (100, 20)):
        corpus = guessed(name)
        means = np.mean([curve_figures(corpus, size, seed) for seed in SEEDS], axis=0)
        figures, curve = np.split(means, [len(BUDGETS) + 3])
        rows.append([name, size, *map(percent, figures), percent(curve.min())])
    header = ["Corpus", "Batch", "Guesses alone", *BUDGETS, "Whole pool"]
    header += ["Wrong guesses in the first fifth", "Lowest point"]
    print_markdown("Accuracy with guesses", header, rows)


def poor_guesses(corpus: Corpus, seed: int) -> dict[str, Corpus]:
    rng, (classes, acts) = np.random.default_rng(seed), pd.factorize(corpus.acts)
    shifts = rng.integers(1, len(acts), len(corpus)) * (rng.random(len(corpus)) < 0.5)
    half_right = Guesses.of("guess", corpus.dimensions[0], acts[(classes + shifts) % len(acts)])
    shuffled = corpus.guesses[0].take(rng.permutation(len(corpus)))
    kinds = {"none": (), "shuffled": (shuffled,), "half right": (half_right,)}
    return {kind: replace(corpus, guesses=guesses) for kind, guesses in kinds.items()}


def poor() -> None:
    """Shuffled guesses, and guesses that are right half the time, beside none."""
    rows = []
    for name in CORPORA:
        corpus, scores = guessed(name), {}
        for seed in SEEDS:
            for kind, changed in poor_guesses(corpus, seed).items():
                results = activedac.compare(changed, seed=seed, budget=500, **SETTINGS)
                curve = results.best.at(BUDGETS[1:]).mean(axis=0)
                scores.setdefault(kind, []).append([results.sources["accuracy"].mean(), *curve])
        rows += [[name, kind, *map(percent, np.mean(s, axis=0))] for kind, s in scores.items()]
    print_markdown("Poor guesses", ["Corpus", "Guesses", "Alone", *BUDGETS[1:]], rows)


def taught() -> None:
    """A model taught by the pool's guesses or by its true labels, and tested without guesses."""
    rows, settings = [], ModelSettings()
    for name in CORPORA:
        corpus, scores = guessed(name), []
        for seed in SEEDS:
            builder = CurveStudy(corpus, seed=seed).builder
            for number in range(MAX_FOLDS):
                fold = builder.fold(number, settings)
                nothing = Labels.of(np.full(len(fold.pool), NO_ACT, dtype=object))
                models = (
                    fit(fold.pool, nothing, settings, guesses=fold.dimensions[0].guesses),
                    fit(fold.pool, Labels.of(fold.pool_acts[0]), settings),
                )
                scorer = replace(fold.scorers[0], guesses=())
                scores.append([metrics.scores(scorer.counts(m))["accuracy"] for m in models])
        by_guesses, by_labels = np.transpose(scores)
        means = percent(by_guesses.mean()), percent(by_labels.mean())
        rows.append([name, *means, with_interval(by_guesses - by_labels, "+")])
    print_markdown("Taught by", ["Corpus", "Guesses", "True labels", "Difference"], rows)


if __name__ == "__main__":
    run_parts(accuracy, poor, taught)
