"""The figures in docs/quality.md. Simulated annotators label real projects through `Project`.

Usage: python experiments/quality.py [careless] [swaps] [shares] [skips]
"""

import os
import tempfile
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import replace
from functools import cache
from itertools import cycle
from pathlib import Path
from typing import Any
from unittest.mock import patch

import numpy as np
import pandas as pd
from common import DIALOGUES, print_markdown, run_parts

from activedac import DialogueActClassifier, load_corpus
from activedac.active.skips import SkipModel
from activedac.dialogue import NO_ACT, Corpus
from activedac.project import Project
from activedac.project.quality.review import review_order

MAP_TASK = "files/maptask.csv"
SEEDS = 10
MOST_UTTERANCES, SMALL_CORPUS = 30_000, 8000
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


def label(project: Project, acts: np.ndarray, count: int, sitting: int = SITTING) -> None:
    """Give these acts to the next `count` items that the project asks about. `NO_ACT` skips."""
    for done in range(0, count, sitting):
        items = project.next_items(min(sitting, count - done))
        with project.transaction():
            for item in items:
                project.answer(item, acts[item.row]) if acts[item.row] else project.skip(item)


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


def some_of(corpus: Corpus, rows: slice) -> Corpus:
    spoken, table = corpus.utterances.take(rows), corpus.table.iloc[rows]
    return replace(corpus, utterances=spoken, acts=corpus.acts[rows], table=table)


def share_errors(project: Project, corpus: Corpus) -> pd.DataFrame:
    """For each act: its true share, the estimate's error, and whether the interval held."""
    found = project.status().shares
    truth = pd.Series(corpus.acts).value_counts(normalize=True)[found.index]
    held = truth.between(found["low"] - 1e-9, found["high"] + 1e-9)
    error, width = (found["share"] - truth).abs(), found["high"] - found["low"]
    return pd.DataFrame({"truth": truth, "error": error, "held": held, "width": width})


def share_trials(corpus: Corpus, seed: int) -> Iterator[tuple[str, pd.DataFrame]]:
    with new_project(corpus, seed=seed) as project:
        label(project, corpus.acts, 500, sitting=100)
        yield "500 answers", share_errors(project, corpus)
        with project.transaction():
            for word in ("okay", "yes", "right", "thank", "sorry"):
                for hit in project.search(word, status="unanswered", limit=None).hits:
                    project.answer(hit.row, corpus.acts[hit.row])
        yield "then all hits of five searches", share_errors(project, corpus)
    is_skipped = np.random.default_rng(seed).random(len(corpus)) < 0.03
    with new_project(corpus, seed=seed) as project:
        label(project, np.where(is_skipped, NO_ACT, corpus.acts), 500, sitting=100)
        yield "3% of them skipped", share_errors(project, corpus)
    half = np.argmax(corpus.utterances.dialogue == corpus.utterances.dialogue[len(corpus) // 2])
    with new_project(some_of(corpus, slice(half)), seed=seed) as project:
        project.acts.extend(sorted(set(corpus.acts)))
        label(project, corpus.acts, 400, sitting=100)
        project.add(replace(corpus, acts=np.full(len(corpus), NO_ACT, dtype=object)))
        label(project, corpus.acts, 100, sitting=100)
        yield "the data doubled after 400", share_errors(project, corpus)


def shares() -> None:
    rows = []
    for name in ("maptask", "switchboard"):
        corpus, trials = some_of(corpus_of(name), slice(SMALL_CORPUS)), defaultdict(list)
        for seed in range(SEEDS):
            for case, errors in share_trials(corpus, seed):
                trials[case].append(errors)
        for case, errors in trials.items():
            acts = pd.concat(errors)
            common, rare = acts[acts["truth"] >= 0.02], acts[acts["truth"] < 0.02]
            figures = [common["held"].mean(), rare["held"].mean(), common["width"].mean()]
            figures.append(acts["error"].sum() / 2 / SEEDS)
            rows.append([name, case, *("" if pd.isna(f) else f"{f:.1%}" for f in figures)])
    header = ["Corpus", "Case", "Held", "Held, acts under 2%", "Width", "Error"]
    print_markdown(f"Shares and their intervals, in {SEEDS} seeds", header, rows)


def after_skips(corpus: Corpus, is_skipped: np.ndarray, seed: int) -> tuple[int, float]:
    """The skips in 400 items, and the model's accuracy on the kind of row that is answered."""
    with new_project(corpus, seed=seed) as project:
        label(project, np.where(is_skipped, NO_ACT, corpus.acts), 400)
        table = project.export()
    judged = ~is_skipped & (table["act"] == NO_ACT).to_numpy()
    right = table["predicted_act"].to_numpy() == corpus.acts
    return (table["status"] == "skipped").sum(), right[judged].mean()


def skips() -> None:
    corpus = some_of(corpus_of("maptask"), slice(SMALL_CORPUS))
    spoken, rows = corpus.utterances, []
    kinds = {
        "The follower's turns": spoken.speaker == "f",
        "Turns of up to three words": np.array([len(text.split()) <= 3 for text in spoken.text]),
        "A fifth, at random": np.random.default_rng(0).random(len(corpus)) < 0.2,
    }
    for kind, is_skipped in kinds.items():
        with patch.object(SkipModel, "without_likely_skips", lambda _, history: history):
            without = np.mean([after_skips(corpus, is_skipped, seed) for seed in range(3)], axis=0)
        learned = np.mean([after_skips(corpus, is_skipped, seed) for seed in range(3)], axis=0)
        rows.append([kind, *(f"{count:.0f}, {right:.1%}" for count, right in (without, learned))])
    header = ["Skipped", "Without learning", "With learning"]
    print_markdown("Skips in 400 items of Map Task, and accuracy, in 3 seeds", header, rows)


if __name__ == "__main__":
    run_parts(careless, swaps, shares, skips)
