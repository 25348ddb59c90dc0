"""Multi-task training on emotyda and on synthetic data: docs/multitask.md's tables, as Markdown.

python experiments/multitask.py [--trials 10] [--jobs N] [PART ...]
"""

import argparse
import time
from dataclasses import replace

import pandas as pd
from synthetic import synthetic_table

from activedac.dialogue import Corpus
from activedac.readers import ReadOptions, load
from activedac.report.multitask import tables
from activedac.studies.multitask.results import MultitaskResults
from activedac.studies.multitask.settings import MultitaskSettings
from activedac.studies.multitask.study import MultitaskStudy
from activedac.studies.options import RunOptions
from activedac.studies.runner import run_trials

PARTS = ("8", "12", "variants", "synthetic")
VARIANTS = {
    "--split session --test-share 0.2 --trials 5": {
        "split": "session",
        "test_share": 0.2,
        "trials": 5,
    },
    "--refit": {"refit": True},
    "--seed 1": {"seed": 1},
}


def show(title: str, table: pd.DataFrame) -> None:
    lines = [table.columns, ["---"] * table.shape[1], *table.to_numpy()]
    print(
        f"### {title}\n", *(f"| {' | '.join(line)} |" for line in lines), "", sep="\n", flush=True
    )


def run(corpus: Corpus, settings: MultitaskSettings, jobs: int | None) -> MultitaskResults:
    study = MultitaskStudy(corpus, settings)
    return MultitaskResults.of_trials(study.manifest, run_trials(study, RunOptions(jobs)))


def emotyda(tagset: str, settings: MultitaskSettings, jobs: int | None) -> MultitaskResults:
    return run(load("emotyda", ReadOptions(tagset=tagset)), settings, jobs)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(PARTS)}")
    parser.add_argument("--trials", type=int, default=10)
    parser.add_argument("--jobs", type=int)
    given = parser.parse_args()
    parts, settings = given.parts or PARTS, MultitaskSettings(trials=given.trials)

    if "8" in parts:
        start = time.perf_counter()
        results = emotyda("8", settings, given.jobs)
        print(f"The 8-act study took {time.perf_counter() - start:.0f} s.\n")
        show("8 acts", tables.overall_table(results))
        show("Significance", tables.significance_table(results))
        show("Minority acts", tables.minority_table(results))
        text_alone = tables.modality_table(results).query("Inputs == 'text'")
        show("Text alone", text_alone.drop(columns="Inputs"))
    settings = replace(settings, also_text_only=False)
    if "12" in parts:
        show("12 acts", tables.overall_table(emotyda("12", settings, given.jobs)))
    if "variants" in parts:
        frames = []
        for option, changes in VARIANTS.items():
            for tagset in ("8", "12"):
                varied = replace(settings, method=("bandit",), **changes)
                table = tables.overall_table(emotyda(tagset, varied, given.jobs))[:2]
                frames.append(table.assign(Option=f"`{option}`", Acts=tagset))
        columns = ["Option", "Acts", "Method", *tables.NAMES.values()]
        show("Other protocols", pd.concat(frames)[columns])
    if "synthetic" in parts:
        made_up = replace(settings, aux=("helpful", "harmful"), split="utterance")
        results = run(load(synthetic_table(seed=0)), made_up, given.jobs)
        shares = tables.share_table(results).iloc[:, :-1]
        table = tables.overall_table(results)[["Method", "Macro-F1"]].merge(shares)
        show("Synthetic data", table)
        print(tables.verdict(results))


if __name__ == "__main__":
    main()
