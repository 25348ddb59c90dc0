"""The default learning curves on every corpus, and how long they take. Run it alone."""

import shutil
import time

import numpy as np
from common import (
    ACTIVEDAC,
    DIALOGUES,
    IMAGES,
    RESULTS,
    print_markdown,
    run_measured,
    run_parts,
    with_interval,
)

import activedac
from activedac.api import run_curves
from activedac.report.tables import percent
from activedac.studies.curves.study import CurveStudy
from activedac.studies.options import RunOptions
from activedac.studies.splits import NO_FOLD

CORPORA = ("switchboard", "mrda", "dihana", "emotyda")
BUDGETS = np.array([500, 1000, 2000, 5000, 20_000])
PAPER_ACCURACY = 0.7626


def defaults() -> None:
    """`activedac run CORPUS` with no options, timed from the command line."""
    run_measured(*ACTIVEDAC, "run", "demo", "--out", RESULTS / "demo", "--overwrite")  # compiles
    times = [
        ["`--help`", f"{min(run_measured(*ACTIVEDAC, '--help')[0] for _ in range(5)):.2f}", ""]
    ]
    scores, claims = [], []
    for name in ("demo", *CORPORA):
        out = RESULTS / name
        seconds, memory = run_measured(*ACTIVEDAC, "run", name, "--out", out, "--overwrite")
        times.append([f"`run {name}`", f"{seconds:.1f}", f"{memory:.1f}"])
        if name == "demo":
            continue
        results = activedac.load_results(out)
        margin, random = results.series
        whole = results.whole_pool[0].final("accuracy")
        for series in results.series:
            cells = [percent(score) for score in series.at(BUDGETS).mean(axis=0)]
            scores.append([name, series.name, *cells, with_interval(whole)])
        behind = margin.labels[(margin.at(margin.labels) - random.at(margin.labels)).mean(0) <= 0]
        claims.append(
            [
                name,
                f"{behind.max(initial=0):,}",
                f"{results.statistics['labels_needed'][0]:,.0f}",
                f"{margin.labels_to_reach(whole.mean() - 0.001)[0]:,.0f}",
                f"{margin.labels_to_reach(PAPER_ACCURACY)[0]:,.0f}" * (name == "switchboard"),
            ]
        )
    shutil.copy(RESULTS / "switchboard" / "curves.png", IMAGES / "switchboard.png")
    utterances = activedac.load_corpus("switchboard").utterances
    activedac.DialogueFeatures().fit_transform(activedac.load_corpus("demo").utterances)
    started = time.perf_counter()
    activedac.DialogueFeatures().fit_transform(utterances)
    times.append(["features of all Switchboard", f"{time.perf_counter() - started:.1f}", ""])
    print_markdown("Accuracy", ["Corpus", "Strategy", *BUDGETS, "Whole pool"], scores)
    header = ["Last not ahead of random", "Match random", "Whole pool less 0.1", "76.26%"]
    print_markdown("Labels that margin needs", ["Corpus", *header], claims)
    print_markdown("Time", ["Command", "Seconds", "Peak GB"], times)


def untuned() -> None:
    """The same folds, but never scoring the dialogues on which the defaults were chosen."""
    rows = []
    for name in CORPORA:
        corpus = activedac.load_corpus(name)
        study = CurveStudy(corpus, strategy="margin", budget=6000)
        study.builder.fold_of[np.isin(corpus.utterances.dialogue, DIALOGUES[name])] = NO_FOLD
        results = run_curves(study, RunOptions(), command="")
        cells = [percent(score) for score in results.series[0].at(BUDGETS[1:4]).mean(axis=0)]
        reach = results.series[0].labels_to_reach(PAPER_ACCURACY)[0]
        whole = with_interval(results.whole_pool[0].final("accuracy"))
        rows.append([name, *cells, whole, f"{reach:,.0f}" * (name == "switchboard")])
    print_markdown("Untuned dialogues", ["Corpus", *BUDGETS[1:4], "Whole pool", "76.26%"], rows)


def whole_pool() -> None:
    """Switchboard's whole pool with look-ahead and the second stage, in folds and as usual."""
    corpus, columns = activedac.load_corpus("switchboard"), []
    settings = {"strategy": "random", "budget": 100, "after": [0, 2], "sequence": [False, True]}
    for split, folds in (("dialogue", 10), ("usual", 1)):
        out = RESULTS / f"whole-pool-{split}"
        results = activedac.compare(corpus, split=split, folds=folds, out=out, **settings)
        columns.append([with_interval(one.final("accuracy")) for one in results.whole_pool])
    names = [one.describe(results.swept) for one in results.whole_pool]
    print_markdown("Whole pool", ["", "10 folds", "Usual split"], zip(names, *columns, strict=True))


if __name__ == "__main__":
    run_parts(defaults, untuned, whole_pool)
