import numpy as np
import pytest

from activedac import DialogueFeatures
from activedac.active.history import History
from activedac.active.loop import Loop
from activedac.active.settings import LoopSettings
from activedac.models.pool import Pool


@pytest.fixture(scope="module")
def asked(demo_corpus):
    """A function that gives the rows asked, in order, of someone who skips some."""
    features = DialogueFeatures()
    matrix = features.fit_transform(demo_corpus.utterances)

    def asked(is_skipped, tells=True, budget=200, batch_size=20):
        settings = LoopSettings("margin", batch_size, seed_size=40, budget=budget)
        history = History(len(demo_corpus))
        loop = Loop(Pool(matrix, features.block_columns), settings)
        while batch := loop.propose(history):
            history.ask(batch)
            for row in batch.rows:
                if is_skipped[row] and tells:
                    history.skip(row)
                else:
                    history.answer(row, None if is_skipped[row] else demo_corpus.acts[row])
        return [row for batch in history.batches for row in batch.rows]

    return asked


@pytest.fixture(scope="module")
def is_question(demo_corpus):
    return np.array(["?" in text for text in demo_corpus.utterances.text])


def test_a_kind_of_row_that_is_always_skipped_is_seldom_asked(asked, is_question):
    without_learning = is_question[asked(is_question, tells=False)].sum()
    assert is_question[asked(is_question)].sum() <= without_learning / 3


@pytest.mark.parametrize("share", [0.02, 0.4])
def test_random_skips_change_no_choice(asked, demo_corpus, rng, share):
    is_skipped = rng.random(len(demo_corpus)) < share
    assert asked(is_skipped, budget=120) == asked(is_skipped, tells=False, budget=120)


def test_likely_skips_are_asked_last(asked, is_question):
    rows = asked(is_question, budget=None, batch_size=300)
    assert sorted(rows) == list(range(len(is_question)))
    assert is_question[rows[-100:]].mean() > 0.9


def test_an_answer_takes_back_a_skip():
    history = History(3)
    history.skip(1)
    history.answer(1, "x")
    assert not history.skipped
