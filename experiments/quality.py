"""The figures in docs/quality.md. Simulated annotators label real projects through `Project`.

Usage: python experiments/quality.py [careless] [swaps] [shares]
"""

import os
import tempfile
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import cache
from itertools import cycle
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from common import DIALOGUES, print_markdown, run_parts

from activedac import DialogueActClassifier, load_corpus
from activedac.dialogue import NO_ACT, Corpus
from activedac.project import Project
from activedac.project.quality.review import review_order

MAP_TASK = "files/maptask.csv"
SEEDS = 10
MOST_UTTERANCES = 30_000
SITTING = 20
# How often each annotator gives the likeliest wrong act.
SLIPS = {"ann": 0.08, "bo": 0.2, "cy": 0.14}


@cache
def corpus_of(name: str) -> Corpus:
    """The first dialogues of a corpus, apart from those on which the defaults were chosen."""
    whole = load_corpus(Path(os.environ["ACTIVEDAC_DATA"], MAP_TASK) if name == "maptask" else name)
    is_tuning = pd.Series(whole.utterances.dialogue).isin(DIALOGUES.get(name, []))
    rows = np.flatnonzero(~is_tuning)[:MOST_UTTERANCES]
    spoken, table = whole.utterances.take(rows), whole.table.iloc[rows].reset_index(drop=True)
    return replace(whole, utterances=spoken, acts=whole.acts[rows], table=table)


@contextmanager
def new_project(corpus: Corpus, given: Any = NO_ACT, **settings: Any) -> Iterator[Project]:
    """A project whose rows are the corpus's, in which only the `given` acts are known."""
    data = replace(corpus, acts=np.full(len(corpus), given, dtype=object))
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "quality.project")
        with Project.create(path, data, sorted(set(corpus.acts)), **settings) as project:
            yield project


def label(project: Project, acts: np.ndarray, count: int) -> None:
    """Give these acts to the next `count` items that the project asks about."""
    for done in range(0, count, SITTING):
        items = project.next_items(min(SITTING, count - done))
        with project.transaction():
            for item in items:
                project.answer(item.row, acts[item.row])


def likeliest_mistakes(corpus: Corpus) -> np.ndarray:
    """For each utterance, the wrong act that a model of a tenth of the labels finds likeliest."""
    some = np.where(np.arange(len(corpus)) % 10 == 0, corpus.acts, NO_ACT)
    model = DialogueActClassifier().fit(corpus.utterances, some)
    scores = model.decision_function(corpus.utterances)
    scores[corpus.acts[:, None] == model.classes_] = -np.inf
    return model.classes_[scores.argmax(axis=1)]


def flagged_in_team(
    corpus: Corpus, mistakes: np.ndarray, at_random: float, sitting: int, seed: int
) -> pd.Series:
    """Who is flagged after 1,000 answers, when cy gives a share of them at random."""
    rng, size = np.random.default_rng(seed), len(corpus)
    acts = {who: np.where(rng.random(size) < SLIPS[who], mistakes, corpus.acts) for who in SLIPS}
    guesses = rng.choice(np.unique(corpus.acts), size)
    acts["cy"] = np.where(rng.random(size) < at_random, guesses, acts["cy"])
    with new_project(corpus, overlap=0.1, seed=seed) as project, ExitStack() as stack:
        team = [stack.enter_context(Project.open(project.path, who)) for who in SLIPS]
        for done, person in zip(range(0, 1000, sitting), cycle(team)):
            label(person, acts[person.annotator], min(sitting, 1000 - done))
        return project.status().annotators["flagged"]


def careless() -> None:
    rows = []
    for name in ("switchboard", "maptask"):
        corpus = corpus_of(name)
        mistakes = likeliest_mistakes(corpus)
        for at_random, sitting in ((0.4, SITTING), (0, 334)):
            runs = [flagged_in_team(corpus, mistakes, at_random, sitting, s) for s in range(SEEDS)]
            flags = pd.DataFrame(runs)
            caught = flags.pop("cy").sum() if at_random else ""
            rows.append([name, f"{at_random:.0%}", sitting, caught, flags.any(axis=1).sum()])
    header = ["Corpus", "At random", "Answers a turn", "Careless flagged", "Any honest flagged"]
    print_markdown(f"Careless annotators, in {SEEDS} seeds", header, rows)


def swaps_found(corpus: Corpus, rows: np.ndarray, wrong_acts: np.ndarray, seed: int) -> float:
    """Swap a tenth of the labels for others of `wrong_acts`. The share in the first fifth."""
    rng = np.random.default_rng(seed)
    given = np.full(len(corpus), NO_ACT, dtype=object)
    given[rows] = corpus.acts[rows]
    swapped = rng.choice(rows, len(rows) // 10, replace=False)
    for row in swapped:
        given[row] = rng.choice(wrong_acts[wrong_acts != given[row]])
    with new_project(corpus, given) as project:
        first = review_order(project.snapshot())["row"][: len(rows) // 5]
    return np.isin(swapped, first).mean()


def swaps() -> None:
    rows = []
    for name in ("switchboard", "maptask"):
        corpus, found = corpus_of(name), []
        for seed in range(3):
            with new_project(corpus, seed=seed) as project:
                label(project, corpus.acts, 2000)
                chosen = project.snapshot().labelled
            drawn = np.random.default_rng(seed).choice(len(corpus), 2000, replace=False)
            found.append(
                [
                    swaps_found(corpus, labelled, wrong_acts, seed)
                    for labelled in (drawn, chosen)
                    for wrong_acts in (np.unique(corpus.acts), corpus.acts[labelled])
                ]
            )
        rows.append([name, *(f"{share:.0%}" for share in np.mean(found, axis=0))])
    header = [f"{how}, {to}" for how in ("Random", "Chosen") for to in ("any act", "by frequency")]
    print_markdown("Swaps in the first fifth of the review", ["Corpus", *header], rows)


def share_errors(corpus: Corpus, labels: int, seed: int) -> dict[str, float]:
    with new_project(corpus, seed=seed) as project:
        label(project, corpus.acts, labels)
        status, guesses = project.status(), project.train().predict(corpus.utterances)
    acts = pd.Series(corpus.acts)
    truth = acts.value_counts(normalize=True)
    unlabelled = status.snapshot.labels == NO_ACT
    counted = acts.mask(unlabelled, guesses).value_counts(normalize=True)
    by_role = [
        holds(shares, acts[corpus.utterances.speaker == role])
        for role, shares in status.shares_by_role.items()
    ]
    pairs = pd.crosstab(acts, acts.groupby(corpus.utterances.dialogue).shift(-1), normalize=True)
    following = status.transitions.div(status.transitions.sum(axis=1), axis=0)
    estimated_pairs = following.mul(pairs.sum(axis=1), axis=0).fillna(0)
    recall = (acts == guesses)[unlabelled].groupby(acts).mean()
    return {
        "Error of shares": (status.shares["share"] - truth).abs().sum() / 2,
        "If guesses were counted": counted.sub(truth, fill_value=0).abs().sum() / 2,
        "Intervals that held": holds(status.shares, acts),
        "By role": np.mean(by_role) if by_role else np.nan,
        "Error of next acts": estimated_pairs.sub(pairs, fill_value=0).abs().sum(axis=None) / 2,
        "Error of recall": (status.recall["recall"] - recall).abs()[truth > 0.01].mean(),
    }


def holds(shares: pd.DataFrame, acts: pd.Series) -> float:
    """The share of the intervals that hold the act's true share."""
    truth = acts.value_counts(normalize=True).reindex(shares.index, fill_value=0)
    return truth.between(shares["low"] - 1e-9, shares["high"] + 1e-9).mean()


def shares() -> None:
    rows = []
    for name in ("maptask", "switchboard", "mrda", "dihana", "emotyda"):
        errors = pd.DataFrame(share_errors(corpus_of(name), 600, seed) for seed in range(SEEDS))
        rows.append([name, *errors.mean().map("{:.1%}".format, na_action="ignore").fillna("")])
    print_markdown("Shares from 600 chosen labels", ["Corpus", *errors], rows)


if __name__ == "__main__":
    run_parts(careless, swaps, shares)
