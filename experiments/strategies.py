"""Every strategy, the bandit and batch sizes, over ten folds."""

import shutil

import numpy as np
from common import IMAGES, RESULTS, print_markdown, run_parts, with_interval

import activedac
from activedac.active.loop import DEFAULT_ARMS
from activedac.active.strategies import CHOOSERS, STRATEGIES
from activedac.report.tables import p_value, percent
from activedac.studies.statistics import paired_p_value, shared_labels

CORPORA = ("switchboard", "mrda", "dihana")
OUT = RESULTS / "strategies"


def everything() -> None:
    areas: dict[str, list[str]] = {}
    macro_f1: dict[str, list[str]] = {}
    bandits, stops = [], []
    for name in CORPORA:
        results = activedac.compare(name, strategy=[*STRATEGIES, *CHOOSERS], out=OUT / name)
        unbiased = activedac.compare(name, strategy="bandit", prior=0, out=OUT / f"{name}-no-prior")
        series = {one.name: one for one in results.series}
        series["bandit, no prior"] = unbiased.series[0]
        area = {key: one.area(one.labels) for key, one in series.items()}
        for key, one in series.items():
            areas.setdefault(key, []).append(percent(area[key].mean(), digits=2))
            macro_f1.setdefault(key, []).append(
                percent(one.at(np.array([5000]), "macro_f1").mean())
            )
        best = max(DEFAULT_ARMS, key=lambda arm: area[arm].mean())
        for key in ("bandit", "bandit, no prior"):
            over_uniform = area[key] - area["uniform"]
            gains = [with_interval(gain, "+") for gain in (area[key] - area[best], over_uniform)]
            bandits.append([name, key, best, *gains, p_value(paired_p_value(over_uniform))])
        for row in results.stopping.query("strategy == 'margin'").itertuples():
            cells = [
                f"{row.labels:,.0f}" * (row.folds_stopped > 0),
                percent(row.accuracy),
                percent(row.left_behind),
            ]
            stops.append([name, row.rule, row.folds_stopped, *cells])
    header = ["Strategy", *CORPORA, *(f"{name} macro-F1 at 5,000" for name in CORPORA)]
    print_markdown("Mean accuracy", header, ([key, *areas[key], *macro_f1[key]] for key in areas))
    print_markdown(
        "Bandit", ["Corpus", "", "Best arm", "Against it", "Against uniform", "p"], bandits
    )
    print_markdown("Stopping", ["Corpus", "Rule", "Folds", "Labels", "Accuracy", "Left"], stops)


def batch_sizes() -> None:
    out, sizes = OUT / "batch-sizes", [10, 100, 1000]
    results = activedac.compare(
        "switchboard", strategy=["margin", "diverse"], batch_size=sizes, budget=20_100, out=out
    )
    labels = shared_labels(results.series)
    rows = [
        [
            one.name,
            *map(percent, one.at(labels[[1, 2, 5]]).mean(axis=0)),
            f"{100 * one.area(labels).mean():.3f}",
        ]
        for one in results.series
    ]
    print_markdown("Batch sizes", ["Setting", *labels[[1, 2, 5]], "Mean accuracy"], rows)
    area = {one.name: one.area(labels).mean() for one in results.series}
    lost = area["margin, batch 100"] - area["margin, batch 1000"]
    regained = area["diverse, batch 1000"] - area["margin, batch 1000"]
    print(f"\ndiverse wins back {regained / lost:.0%}")
    shutil.copy(out / "batch_size.png", IMAGES / "batch_size.png")


def times() -> None:
    """One fold in one process. Run it alone."""
    names = [*STRATEGIES, *CHOOSERS]
    activedac.compare("demo", strategy=names, max_folds=1, budget=200)  # compiles and imports
    columns = []
    for name in CORPORA:
        results = activedac.compare(name, strategy=names, max_folds=1, jobs=1)
        seconds = [one.trials[0]["seconds"] for one in results.series]
        columns.append([f"{taken / seconds[0]:.1f}" for taken in seconds])
    print_markdown("Time over margin's", ["Strategy", *CORPORA], zip(names, *columns, strict=True))


if __name__ == "__main__":
    run_parts(everything, batch_sizes, times)
