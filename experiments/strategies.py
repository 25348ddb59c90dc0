"""Every strategy against `margin` with few labels; batch sizes; and the stopping rules.

Map Task and Banking77 are read from `files/` in the folder that ACTIVEDAC_DATA names.
"""

import shutil

import numpy as np
from common import IMAGES, RESULTS, data_file, print_markdown, run_parts

import activedac
from activedac.active.strategies import STRATEGIES
from activedac.report.tables import percent

CORPORA = ("switchboard", "mrda", "dihana", "emotyda")
FILES = ("maptask", "banking77")
OUT = RESULTS / "strategies"


def gains_over_margin(name: str) -> dict[str, tuple[float, float, float]]:
    """By strategy, the gain in mean accuracy and in mean macro-F1, and the ratio of times."""
    data, sizes = name, {}
    if name in FILES:
        data = str(data_file(f"{name}.csv"))
        sizes = {"seed_size": 20, "batch_size": 20}
    strategies = [*STRATEGIES, "bandit"]
    results = activedac.compare(data, strategy=strategies, budget=1000, out=OUT / name, **sizes)
    measured = {
        one.name: (
            one.area(one.labels).mean(),
            one.area(one.labels, "macro_f1").mean(),
            np.median([trial["seconds"] for trial in one.trials]),
        )
        for one in results.series
    }
    accuracy, macro_f1, seconds = measured.pop("margin")
    return {key: (a - accuracy, f - macro_f1, s / seconds) for key, (a, f, s) in measured.items()}


def few_labels() -> None:
    gains = [gains_over_margin(name) for name in (*CORPORA, *FILES)]
    rows = []
    for strategy in gains[0]:
        accuracy, macro_f1, times = np.transpose([corpus[strategy] for corpus in gains])
        points = [f"{100 * gain:+.1f}" for gain in (*accuracy, accuracy.mean(), macro_f1.mean())]
        rows.append([f"`{strategy}`", *points, f"{times.max():.1f}"])
    header = ["Strategy", *CORPORA, *FILES, "Mean", "Macro-F1", "Time, at most"]
    print_markdown("Gain over margin up to 1,000 labels", header, rows)


def batch_sizes() -> None:
    out, shown = OUT / "batch-sizes", np.array([1100, 2100, 5100])
    settings = {"strategy": ["margin", "diverse"], "batch_size": [10, 100, 1000]}
    results = activedac.compare("switchboard", budget=20_100, max_folds=3, out=out, **settings)
    rows = [
        [one.name, *map(percent, one.at(shown).mean(axis=0)), percent(one.area().mean(), digits=2)]
        for one in results.series
    ]
    print_markdown("Batch sizes", ["Switchboard", *shown, "Mean accuracy"], rows)
    shutil.copy(out / "batch_size.png", IMAGES / "batch_size.png")
    stops = [
        [row.rule, f"{row.labels:,.0f}", percent(row.accuracy), percent(row.left_behind)]
        if row.folds_stopped
        else [row.rule, "did not stop", "", ""]
        for row in results.stopping.query("strategy == 'margin' and batch_size == 100").itertuples()
    ]
    print_markdown("Stopping", ["Rule", "Labels", "Accuracy", "Points left behind"], stops)


if __name__ == "__main__":
    run_parts(few_labels, batch_sizes)
