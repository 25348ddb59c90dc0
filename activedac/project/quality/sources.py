"""How well each source of guesses agrees with people."""

from collections import Counter
from itertools import product

import numpy as np
import pandas as pd

from activedac.dialogue import NO_ACT
from activedac.project.quality.estimate import from_sample
from activedac.project.quality.sample import SMALLEST_SAMPLE, Sample
from activedac.project.quality.snapshot import Snapshot
from activedac.scheme import NONE

_COLUMNS = ["guessed", "answered", "agreed", "judged", "accuracy", "low", "high"]


def source_table(snapshot: Snapshot) -> pd.DataFrame:
    """A line for each source. See `Status.sources` for the columns."""
    lines = {}
    for guesses in snapshot.guesses:
        labels = snapshot.labels[rows := np.flatnonzero(guesses.covered)]
        is_known, is_right = labels != NO_ACT, labels == guesses.answers(snapshot.dimension)[rows]
        judged = (is_known & snapshot.sample.is_drawn[rows]).sum()
        accuracy = np.full(3, is_right.mean() if is_known.all() else np.nan)
        if judged >= SMALLEST_SAMPLE and not is_known.all():
            accuracy = _accuracy(snapshot.sample, rows, is_known, is_right)
        lines[guesses.source] = [len(rows), is_known.sum(), is_right.sum(), judged, *accuracy]
    return pd.DataFrame(list(lines.values()), pd.Index(lines, name="source"), _COLUMNS)


def _accuracy(
    sample: Sample, rows: np.ndarray, is_known: np.ndarray, is_right: np.ndarray
) -> np.ndarray:
    """The share of right guesses, with its interval.

    Rows that were asked for being in doubt stand only for themselves, and drawn rows for the rest.
    """
    weights, is_drawn = sample.weights(rows, np.zeros(len(rows), dtype=int)), sample.is_drawn[rows]
    certain, drawn = weights * (is_known & ~is_drawn), weights * is_drawn
    if not drawn @ is_known > 0:
        return np.full(3, np.nan)
    found = from_sample(is_right[is_drawn], is_known[is_drawn], weights[is_drawn])
    ends = np.array([found.accuracy, found.low, found.high])
    return (certain @ is_right + drawn.sum() * ends) / (certain.sum() + drawn.sum())


def source_confusions(snapshot: Snapshot) -> pd.DataFrame:
    """On how many `rows` each `source` gave `guess` where people gave `act`, the commonest first.

    With several acts, `none` stands opposite an act that was only missed, or only added.
    """
    counts, acts_in = Counter[tuple[str, str, str]](), snapshot.dimension.acts_in
    for guesses in snapshot.guesses:
        rows = snapshot.labelled[guesses.covered[snapshot.labelled]]
        guessed = guesses.take(rows).answers(snapshot.dimension)
        for guess, answer in zip(guessed, snapshot.labels[rows], strict=True):
            if guess != answer:
                said, given = set(acts_in(guess)), set(acts_in(answer))
                pairs = product(said - given or [NONE], given - said or [NONE])
                counts.update((guesses.source, *pair) for pair in pairs)
    lines = [(*key, count) for key, count in sorted(counts.items())]
    table = pd.DataFrame(lines, columns=["source", "guess", "act", "rows"])
    return table.sort_values("rows", ascending=False, kind="stable", ignore_index=True)
