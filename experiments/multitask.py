"""Multi-task training on emotyda and on synthetic data: the tables of docs/multitask.md."""

from typing import Any

import pandas as pd
from common import RESULTS, print_markdown, run_parts
from synthetic import synthetic_table

import activedac
from activedac.dialogue import Corpus
from activedac.models.settings import ModelSettings
from activedac.report.multitask import tables
from activedac.studies.folder import ResultsFolder, default_path
from activedac.studies.multitask.results import MultitaskResults
from activedac.studies.multitask.settings import MultitaskSettings
from activedac.studies.multitask.study import MultitaskStudy
from activedac.studies.options import RunOptions
from activedac.studies.runner import run_trials

ENCODERS = ("google-bert/bert-base-uncased", "roberta-base")
PROTOCOLS = {
    "--split session --test-share 0.2 --trials 5": {
        "split": "session",
        "test_share": 0.2,
        "trials": 5,
    },
    "--refit": {"refit": True},
    "--seed 1": {"seed": 1},
}


def show(title: str, table: pd.DataFrame) -> None:
    print_markdown(title, table.columns, table.to_numpy())


def results_of(corpus: Corpus, encoder: str | None = None, **settings: Any) -> MultitaskResults:
    settings = {"also_text_only": False} | settings
    study = MultitaskStudy(corpus, MultitaskSettings(**settings), ModelSettings(encoder=encoder))
    out = RESULTS / "multitask" / default_path(study.manifest).name
    folder = ResultsFolder.claim(out, study.manifest, [], RunOptions())
    return MultitaskResults.of_trials(study.manifest, run_trials(study, RunOptions(), folder))


def emotyda(tagset: str, **settings: Any) -> MultitaskResults:
    return results_of(activedac.load_corpus("emotyda", tagset=tagset), **settings)


def eight_acts() -> None:
    results = emotyda("8", also_text_only=True)
    show("8 acts", tables.overall_table(results))
    show("Significance", tables.significance_table(results))
    show("Minority acts", tables.minority_table(results))
    text_alone = tables.modality_table(results).query("Inputs == 'text'")
    show("Text alone", text_alone.drop(columns="Inputs"))


def encoders() -> None:
    for encoder in ENCODERS:
        results = emotyda("8", encoder=encoder)
        show(f"8 acts with {encoder}", tables.overall_table(results)[:4])
        print(f"\n{tables.verdict(results)}")


def twelve_acts() -> None:
    show("12 acts", tables.overall_table(emotyda("12")))


def protocols() -> None:
    frames = [
        tables.overall_table(emotyda(tagset, method=("bandit",), **settings))[:2].assign(
            Option=f"`{option}`", Acts=tagset
        )
        for option, settings in PROTOCOLS.items()
        for tagset in ("8", "12")
    ]
    show("Other protocols", pd.concat(frames)[["Option", "Acts", "Method", *tables.NAMES.values()]])


def synthetic() -> None:
    corpus = activedac.load_corpus(synthetic_table(seed=0))
    results = results_of(corpus, aux=("helpful", "harmful"), split="utterance")
    shares = tables.share_table(results).iloc[:, :-1]
    show("Synthetic data", tables.overall_table(results)[["Method", "Macro-F1"]].merge(shares))
    print(f"\n{tables.verdict(results)}")


if __name__ == "__main__":
    run_parts(eight_acts, encoders, twelve_acts, protocols, synthetic)
