"""How much of the gain from guesses on all rows is won by guesses on 30% of them.

    python experiments/partial_guesses.py FILE...

Each file has the columns `act` and `guess`, and its guesses are replayed in the rounds of
`activedac guess -n`. Accuracy is that of the predictions for the unlabelled rows, as in an export.
The way of choosing was settled on the first half of each file, so the second half is used here.
"""

import sys
from collections.abc import Iterator
from pathlib import Path

import numpy as np
import pandas as pd
from common import print_markdown

from activedac.active.guess_value import worth_guessing
from activedac.guesses import Guesses
from activedac.models.building import make_features
from activedac.models.fitting import Fit, fit
from activedac.models.labels import Labels
from activedac.models.pool import Pool
from activedac.models.settings import ModelSettings
from activedac.project.llm.settings import RequestSettings
from activedac.readers import load
from activedac.scheme import Dimension

SHARE, ANSWERS, SEEDS = 0.3, (0, 100, 500), range(3)


def accuracies(pool: Pool, table: pd.DataFrame, answers: int, seed: int) -> list[float]:
    """With guesses on no rows, on random ones, on chosen ones and on all."""
    acts, guesses = table["act"].to_numpy(object), table["guess"].to_numpy(object)
    rng, rows = np.random.default_rng(seed), np.arange(len(pool))
    answered, others = np.split(rng.permutation(rows), [answers])
    labels = Labels.of(np.where(np.isin(rows, answered), acts, ""), answered)

    def model(guessed: np.ndarray) -> Fit:
        given = Guesses.of("guess", Dimension(), np.where(np.isin(rows, guessed), guesses, ""))
        return fit(pool, labels, ModelSettings(), guesses=[given])

    def accuracy(guessed: np.ndarray) -> float:
        found = model(guessed)
        if not found.can_discriminate:  # The commonest act stands in for a model.
            return table["act"].value_counts(normalize=True).max()
        return (found.answers(others) == acts[others]).mean()

    count, chosen = round(SHARE * len(others)), rows[:0]
    for size in RequestSettings().rounds(count):
        candidates = np.setdiff1d(others, chosen)
        chosen = np.r_[chosen, worth_guessing([model(chosen)], candidates, size, rng)]
    return [accuracy(guessed) for guessed in (rows[:0], others[:count], chosen, rows)]


def lines(path: Path) -> Iterator[list[object]]:
    table = pd.read_csv(path, dtype=str, keep_default_na=False)
    table = table[len(table) // 2 :]
    utterances, features = (
        load(table.drop(columns="guess")).utterances,
        make_features(ModelSettings()),
    )
    pool = Pool(features.fit_transform(utterances), features.block_columns, utterances)
    for answers in ANSWERS:
        means = 100 * np.mean([accuracies(pool, table, answers, seed) for seed in SEEDS], axis=0)
        none, _, chosen, every = means
        yield [path.stem, answers, *means.round(1), f"{(chosen - none) / (every - none):.0%}"]


if __name__ == "__main__":
    header = ["Corpus", "Answers", "No guesses", "A random 30%", "A chosen 30%", "All", "Gain won"]
    found = (line for name in sys.argv[1:] for line in lines(Path(name)))
    print_markdown("Guesses on 30% of the rows", header, found)
