"""Ten keyword rules for Map Task: activedac beside Snorkel's label model with a classifier.

Takes a CSV file of Map Task with the columns dialogue, speaker, text and act, and needs
`pip install snorkel`. A language model wrote the rules from the tuning dialogues, which are left
out here. Both sides get the same rules, folds and random answers. On the test rows, activedac and
the label model apply the rules, and Snorkel's classifier reads the text alone.
"""

import sys
from collections import defaultdict
from pathlib import Path

import numpy as np
from common import DIALOGUES, print_markdown, with_interval
from scipy import sparse
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import GroupKFold
from snorkel.labeling.model import LabelModel

from activedac import load_corpus
from activedac.active.dimensions import PoolDimension
from activedac.active.history import History
from activedac.active.loop import Loop
from activedac.active.settings import LoopSettings
from activedac.dialogue import Corpus
from activedac.models.building import make_features
from activedac.models.fitting import fit
from activedac.models.labels import Labels
from activedac.models.pool import Pool
from activedac.models.settings import ModelSettings
from activedac.readers.rules import Rules

RULES = Path(__file__).with_name("maptask-rules.csv")
FOLDS, ANSWERS = 5, 100
ABSTAIN = -1
# Snorkel is shown with whichever weight for an answer, against a weak label, serves it best.
ANSWER_WEIGHTS = (1, 10, 30)
type Predictions = dict[tuple[str, int], np.ndarray]


def ours(pool: Corpus, test: Corpus, answered: np.ndarray, seed: int) -> Predictions:
    settings = ModelSettings()
    features = make_features(settings)
    rows = Pool(features.fit_transform(pool.utterances), features.block_columns, pool.utterances)
    matrix = features.transform(test.utterances)

    def predict(answered: np.ndarray) -> np.ndarray:
        answers = np.where(np.isin(np.arange(len(pool)), answered), pool.acts, "")
        fitted = fit(rows, Labels.of(answers), settings, seed, guesses=pool.guesses)
        scores = fitted.scores_elsewhere(matrix, np.arange(len(test)), test.guesses)
        return np.take(fitted.acts, scores.argmax(axis=1))

    asking = LoopSettings(budget=ANSWERS, seed_size=20, batch_size=20, seed=seed)
    loop = Loop(rows, asking, settings, dimensions=[PoolDimension(guesses=pool.guesses)])
    history = History(len(pool))
    while batch := loop.propose(history):
        history.ask(batch)
        for row in batch.rows:
            history.answer(row, pool.acts[row])
    return {
        ("activedac, random answers", 0): predict(answered[:0]),
        ("activedac, random answers", ANSWERS): predict(answered),
        ("activedac, chosen answers", ANSWERS): predict(np.flatnonzero(history.is_asked)),
    }


def snorkel(pool: Corpus, test: Corpus, answered: np.ndarray, seed: int) -> Predictions:
    """As in Snorkel's tutorial: the label model's labels, on covered rows, teach a classifier."""
    rules = Rules.read(RULES)
    acts = np.array([rule.act for rule in rules.rules], dtype=object)

    def votes(corpus: Corpus) -> np.ndarray:
        table = np.full((len(corpus), len(acts)), ABSTAIN)
        for number, rows in enumerate(rules.matches(corpus.utterances)):
            table[rows, number] = number  # Each rule has an act of its own.
        return table

    model, pool_votes = LabelModel(len(acts), verbose=False), votes(pool)
    model.fit(pool_votes, n_epochs=500, seed=seed, progress_bar=False)
    weak = acts[model.predict(pool_votes, tie_break_policy="random")]
    matrix, tested = _tf_idf(pool, test)
    found = {
        ("Snorkel's label model", 0): acts[model.predict(votes(test), tie_break_policy="random")]
    }
    for weight in (0, *ANSWER_WEIGHTS):
        given = answered if weight else answered[:0]
        labels, weights = weak.copy(), (pool_votes != ABSTAIN).any(axis=1).astype(float)
        labels[given], weights[given] = pool.acts[given], weight
        used = weights > 0
        classifier = LogisticRegression(max_iter=300).fit(matrix[used], labels[used], weights[used])
        name = f"Snorkel and a classifier, an answer weighing {weight or 1}"
        found[name, len(given)] = classifier.predict(tested)
    return found


def _tf_idf(pool: Corpus, test: Corpus) -> list[sparse.csr_array]:
    """Words and word pairs, of each utterance with its speaker and of the one before it."""

    def views(corpus: Corpus) -> list[np.ndarray]:
        said = corpus.utterances
        own = "<" + said.speaker + "> " + said.text + " </>"
        return [own, np.where(said.dialogue == np.roll(said.dialogue, 1), np.roll(own, 1), "")]

    counter = TfidfVectorizer(token_pattern=r"\S+", ngram_range=(1, 2), min_df=3)
    counter.fit(views(pool)[0])
    return [sparse.hstack(list(map(counter.transform, views(c))), "csr") for c in (pool, test)]


def main(path: str) -> None:
    corpus = load_corpus(path, rules=RULES)
    corpus = corpus.take(np.flatnonzero(~np.isin(corpus.utterances.dialogue, DIALOGUES["maptask"])))
    accuracies = defaultdict(lambda: defaultdict(list))
    folds = GroupKFold(FOLDS).split(corpus.acts, groups=corpus.utterances.dialogue)
    for seed, parts in enumerate(folds):
        pool, test = map(corpus.take, parts)
        answered = np.random.default_rng(seed).choice(len(pool), ANSWERS, replace=False)
        for method in (ours, snorkel):
            for (name, count), predicted in method(pool, test, answered, seed).items():
                accuracies[name][count].append(np.mean(predicted == test.acts))
    rows = [
        [name, *(with_interval(np.array(by[n])) if n in by else "" for n in (0, ANSWERS))]
        for name, by in accuracies.items()
    ]
    print_markdown("Accuracy from ten rules", ["", "No answers", f"{ANSWERS} answers"], rows)


if __name__ == "__main__":
    main(sys.argv[1])
