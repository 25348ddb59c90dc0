"""What each tuned constant is worth: the change on validation dialogues when it is taken out.

Models learn from a sample of each corpus, and are scored on the dialogues in `dialogues.json`.
Each pair of runs has the same seeds. Changes under 0.3 are noise, and so are those under a point
in one corpus where a strategy chooses the labels. A part takes a few minutes.
"""

import os
from collections.abc import Callable, Iterable
from contextlib import ExitStack
from dataclasses import replace
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple
from unittest import mock

import numpy as np
from common import DIALOGUES, print_markdown, run_parts
from defaults import FILES, FOR_CONTENT, NAMED

import activedac
from activedac.active.history import History
from activedac.active.loop import Loop
from activedac.active.settings import LoopSettings
from activedac.dialogue import Corpus
from activedac.features.analysis import Analysis, analyse
from activedac.features.cues import Joint
from activedac.features.recipes import default_cues
from activedac.models.calibration import calibration_error
from activedac.models.fitting import Fit, fit
from activedac.models.labels import Labels
from activedac.models.pool import Pool
from activedac.models.settings import ModelSettings

CORPORA = (*NAMED, *FILES)
# Banking77 with an encoder, and Map Task's texts with acts that one of 20 numeric columns decides.
ENCODED, NUMERIC = "banking77 + encoder", "maptask + numeric"
POOL_ROWS, TEST_ROWS, BATCH, SEEDS = 12_000, 4000, 50, range(3)
LABELS = (100, 300, 1400)

type Changes = dict[str, dict[str, Any]]  # by title, new values for names within activedac


class Split(NamedTuple):
    """A pool's acts, and the test rows, which follow the pool's in `everything`."""

    pool: Pool
    everything: Pool
    acts: np.ndarray
    test: np.ndarray


@cache
def corpus_of(name: str) -> tuple[Corpus, Analysis]:
    files = Path(os.environ["ACTIVEDAC_DATA"], "files")
    corpus = activedac.load_corpus(files / f"{name}.csv" if name in FILES else name)
    return corpus, analyse(corpus.utterances)


@cache
def split_of(name: str) -> Split:
    corpus, analysis = corpus_of(name.split()[0])
    spoken, acts = corpus.utterances, corpus.acts
    is_test = np.isin(spoken.dialogue, DIALOGUES[name.split()[0]])
    if name == NUMERIC:
        numbers = np.random.default_rng(0).normal(size=(len(acts), 20))
        spoken = replace(spoken, dense=numbers)
        acts = np.where(numbers[:, 0] > 0, "high", "low").astype(object)
    pool, test = np.flatnonzero(~is_test), np.flatnonzero(is_test)[:TEST_ROWS]
    features = activedac.DialogueFeatures(encoder=FOR_CONTENT if name == ENCODED else None)
    features.fit(spoken, rows=pool, analysis=analysis)
    rows = np.r_[pool[:POOL_ROWS], test]
    matrix, size = features.transform(spoken, rows, analysis), len(rows) - len(test)
    return Split(
        Pool(matrix[:size], features.block_columns, spoken, rows[:size]),
        Pool(matrix, features.block_columns, spoken, rows),
        acts[rows],
        np.arange(size, len(rows)),
    )


def stops(split: Split, strategy: str, seed: int, counts: Iterable[int]) -> Iterable[Any]:
    """Run the loop, and yield it with its history at each of these numbers of labels."""
    settings = LoopSettings(strategy, BATCH, BATCH, budget=max(counts), seed=seed)
    loop, history = Loop(split.pool, settings), History(len(split.pool))
    while batch := loop.propose(history):
        history.ask(batch)
        for row in batch.rows:
            history.answer(row, split.acts[row])
        if history.asked_count in counts:
            yield loop, history


def is_right(split: Split, acts: Any, predicted: np.ndarray) -> np.ndarray:
    return np.array(acts)[predicted] == split.acts[split.test]


def curve(strategy: str, counts: Iterable[int], split: Split, seed: int) -> list[float]:
    """The accuracy at each number of labels."""
    models = (loop.models(past)[0].learner for loop, past in stops(split, strategy, seed, counts))
    matrix = split.everything.matrix
    return [is_right(split, m.acts, m.predict(split.test, matrix)).mean() for m in models]


def fits(split: Split, seed: int) -> Iterable[Fit]:
    """Fits to the first of some random labels. No strategy's choices add noise to them."""
    order = np.random.default_rng(seed).permutation(len(split.pool))
    for count in LABELS:
        acts, classes = np.unique(split.acts[order[:count]], return_inverse=True)
        labels = Labels(order[:count], classes, acts.tolist())
        yield fit(split.everything, labels, ModelSettings(), seed)


def accuracy(split: Split, fitted: Fit) -> float:
    return float(is_right(split, fitted.labels.acts, fitted.predict(split.test)).mean())


def random_labels(split: Split, seed: int) -> list[float]:
    return [accuracy(split, fitted) for fitted in fits(split, seed)]


def calibration_errors(split: Split, seed: int) -> list[float]:
    """Negated, so that a loss is negative as in the other tables."""
    errors = []
    for _, history in stops(split, "margin", seed, LABELS):
        fitted = fit(split.everything, Labels(*history.labelled(), history.acts), ModelSettings())
        odds = fitted.probabilities(split.test)
        right = is_right(split, history.acts, odds.argmax(axis=1))
        errors.append(-calibration_error(odds.max(axis=1), right))
    return errors


def with_second_stage(split: Split, seed: int) -> list[float]:
    labels = Labels.of(split.acts[: len(split.pool)])
    return [accuracy(split, fit(split.everything, labels, ModelSettings(sequence=True), seed))]


def compare(
    title: str,
    measure: Callable[[Split, int], list[float]],
    changes: Changes,
    corpora: Iterable[str] = CORPORA,
) -> None:
    """Print each change's effect by corpus, in points, as a mean over seeds and label counts."""

    def measured(values: dict[str, Any]) -> np.ndarray:
        rebuilds = any(name.startswith("features.") for name in values)
        splits = map(split_of.__wrapped__ if rebuilds else split_of, corpora)
        with ExitStack() as patches:
            for name, value in values.items():
                patches.enter_context(mock.patch(f"activedac.{name}", value))
            return 100 * np.array([np.mean([measure(s, seed) for seed in SEEDS]) for s in splits])

    usual = measured({})
    print_markdown(title, ["", *corpora], [["As it is", *(f"{x:.1f}" for x in usual)]])
    for name, values in changes.items():
        cells = [name, *(f"{x:+.1f}" for x in measured(values) - usual)]
        print("| " + " | ".join(cells) + " |", flush=True)


def weights() -> None:
    block, likelihood = "models.block_weights.", "models.marginal_likelihood."
    changes: Changes = {
        "No floor for the embedding": {block + "_LEAST_EMBEDDING": 0},
        "No boost for vectors": {block + "_VECTOR_BOOST": 1},
        "No boost for C": {block + "_COST_BOOST": 1},
        "Content blocks never dropped": {block + "_LEAST_CONTENT_SHARE": 0},
        "No prior on the weights": {likelihood + "_SPREAD": 100},
        "No floor for the noise": {likelihood + "_LEAST_NOISE": 1e-4},
    }
    compare("Block weights, random labels", random_labels, changes, (*CORPORA, ENCODED))
    changes = {
        "No head start for numeric columns": {block + "_NUMERIC_PRIOR": 1},
        "No weight carried between stages": {block + "_VECTOR_BLOCKS": ()},
    }
    compare("Block weights, margin", partial(curve, "margin", (50, *LABELS)), changes, [NUMERIC])


def features() -> None:
    def equal_cues(before: int, after: int) -> list[Any]:
        cues = default_cues(before, after)
        return [cue._replace(weight=0.23 if isinstance(cue, Joint) else 0.55) for cue in cues]

    changes: Changes = {
        "One value for n-grams, one for other cues": {
            "features.transformer.default_cues": equal_cues
        },
        "No smoothing of counts": {"features.spaces._SMOOTHING": 1e-3},
        "Common words not shortened": {"features.spaces._SHORTENING": 0},
        "One decay for all running means": {"features.embedding._DECAYS": np.full(4, 0.85, "f4")},
        "Content blocks always start at length 1": {
            "features.content._LENGTH_IN_DIALOGUE": 1.0,
            "features.content._LENGTH_ALONE": 1.0,
        },
    }
    compare("Features", random_labels, changes)
    changes = {"No clusters": {"features.encoder._FEWEST_TEXTS": np.inf}}
    compare("The encoder", random_labels, changes, [ENCODED])


def solver() -> None:
    changes: Changes = {
        "No averaging": {"svm.warm._AVERAGED_ROUNDS": 1},
        "One sweep a round": {"svm.warm.MAX_SWEEPS": 1},
        "No floor for visits": {"svm.warm.FEWEST_VISITS": 0},
        "Half the visits": {"svm.warm.VISITS_PER_EXAMPLE": 10},
    }
    compare("The solver", partial(curve, "random", range(500, 6001, 500)), changes)


def strategies() -> None:
    changes: dict[str, Changes] = {
        "impact": {
            "No exploring": {"active.strategies.impact._EXPLORING_SHARE": 0},
            "Only the closest calls": {"active.strategies.impact._CLOSEST_SHARE": 1},
            "Only drawn close calls": {"active.strategies.impact._CLOSEST_SHARE": 0},
            "Noise of 1": {"active.strategies.impact._NOISE": 1.0},
            "Softmax unscaled": {"models.learner.LOGITS_PER_SCORE": 1.0},
        },
        "diverse": {"No penalty for repeats": {"active.strategies.diverse._REPEAT_PENALTY": 0}},
        "rare": {"No bonus": {"active.strategies.rare._RARITY_BONUS": 0}},
    }
    for strategy, its_changes in changes.items():
        compare(strategy, partial(curve, strategy, range(100, 701, 100)), its_changes)


def calibration() -> None:
    module = "models.calibration."
    changes: Changes = {
        "No shortfall": {module + "_HELD_OUT_SHORTFALL": 0},
        "High slopes not raised": {module + "_MOST_RAISED": 0},
        "No common freedom": {module + "_COMMON_FREEDOM": 0},
        "One usual slope": {module + "_USUAL_SLOPES": np.full(9, 4.0)},
    }
    compare("Calibration error, negated", calibration_errors, changes)


def second_stage() -> None:
    changes: Changes = {
        "No weight decay": {"models.network._WEIGHT_DECAY": 0},
        "No floor for steps": {"models.network._FEWEST_STEPS": 0},
        "A quarter of the units": {"models.network._HIDDEN_UNITS": 64},
    }
    compare("The second stage", with_second_stage, changes, ("switchboard", "maptask"))


if __name__ == "__main__":
    run_parts(weights, features, solver, strategies, calibration, second_stage)
