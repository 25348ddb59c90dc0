"""The default model on six corpora, and what an encoder and a starting model add.

Map Task and Banking77 are read from `files/` in the folder that ACTIVEDAC_DATA names.
"""

import os
from pathlib import Path
from typing import Any

import numpy as np
from common import RESULTS, print_markdown, run_parts, with_interval

import activedac
from activedac.report.curves.comparison import Comparison
from activedac.report.tables import percent

OUT = RESULTS / "defaults"
FILES = ("maptask", "banking77")
NAMED = ("switchboard", "mrda", "dihana", "emotyda")
FOR_CONTENT, FOR_CONVERSATION = "sentence-transformers/all-MiniLM-L6-v2", "FacebookAI/roberta-base"
STRATEGIES = ["margin", "impact"]
PAPERS_ACCURACY = 0.7626


def study(corpus: str, variant: str, **settings: Any) -> Comparison:
    """Ten folds. A finished study is read from its folder."""
    data: str | Path = corpus
    if corpus in FILES:
        data = Path(os.environ["ACTIVEDAC_DATA"]) / "files" / f"{corpus}.csv"
        settings = {"seed_size": 20, "batch_size": 20} | settings
    settings = {"strategy": STRATEGIES, "budget": 1000 if corpus in FILES else 5000} | settings
    return activedac.compare(data, out=OUT / f"{corpus}-{variant}", **settings)


def print_curves(title: str, studies: dict[str, Comparison], labels: list[int]) -> None:
    rows = []
    for name, results in studies.items():
        whole_pool = with_interval(results.whole_pool[0].final("accuracy"))
        for series in results.series:
            scores = series.at(np.array(labels)).mean(axis=0)
            cells = [
                percent(score, digits=2) if count <= series.labels[-1] else ""
                for count, score in zip(labels, scores, strict=True)
            ]
            needed = series.labels_to_reach(PAPERS_ACCURACY)[0]
            reached = f"{needed:,.0f}" * name.startswith("switchboard")
            rows.append([name, series.name, *cells, whole_pool, reached])
    print_markdown(title, ["Corpus", "Strategy", *labels, "Whole pool", "Labels to 76.26%"], rows)
    for name, results in studies.items():
        print(f"{name}: {results.describe_blocks()}")


def files() -> None:
    studies = {name: study(name, "default") for name in FILES}
    print_curves("Roles and intents", studies, [100, 300, 1000])


def named() -> None:
    studies = {name: study(name, "default") for name in NAMED}
    print_curves("Named corpora", studies, [100, 300, 500, 1000, 2000, 5000])


def encoder() -> None:
    source = OUT / "switchboard.model"
    if not source.exists():
        OUT.mkdir(parents=True, exist_ok=True)
        activedac.DialogueActClassifier().fit(activedac.load_corpus("switchboard")).save(source)
    studies = {
        "banking77": study("banking77", "encoder", encoder=FOR_CONTENT),
        "emotyda, from Switchboard": study(
            "emotyda", "started", encoder=FOR_CONVERSATION, start_from=str(source), budget=1000
        ),
    }
    print_curves("With an encoder", studies, [100, 300, 1000])


def switchboard_encoder() -> None:
    results = study(
        "switchboard", "encoder", encoder=FOR_CONVERSATION, budget=3000, strategy="impact"
    )
    print_curves("With an encoder", {"switchboard": results}, [300, 1000, 2000])


if __name__ == "__main__":
    run_parts(files, named, encoder, switchboard_encoder)
