import numpy as np
import pytest
from scipy import sparse

from activedac import UserError
from activedac.active.dimensions import PoolDimension
from activedac.active.history import SEED, History
from activedac.active.loop import Loop
from activedac.active.settings import LoopSettings
from activedac.active.strategies import STRATEGIES
from activedac.guesses import Guesses
from activedac.models.pool import Pool
from activedac.scheme import Dimension, join_acts

AMOUNTS = np.random.default_rng(0).normal(size=(900, 2))
POOL, ROWS = Pool(sparse.csr_array(AMOUNTS, dtype=np.float32)), np.arange(900)
GOLD = [np.where(column > 0, "high", "low").astype(object) for column in AMOUNTS.T]


def run(dimensions, gold=GOLD, **settings):
    settings = {"seed_size": 30, "batch_size": 10, "budget": 90} | settings
    loop = Loop(POOL, LoopSettings(**settings), dimensions=dimensions)
    history = History(len(POOL), len(dimensions))
    while batch := loop.propose(history):
        history.ask(batch)
        for number, asked in enumerate(dimensions):
            for row in batch.rows:
                if asked.applies is None or asked.applies[row]:
                    history.answer(row, gold[number][row], number)
    return history


@pytest.mark.parametrize("strategy", ["margin", "impact", "bandit"])
def test_each_speakers_dimension_gets_its_share_and_others_are_never_asked(strategy):
    applies = [ROWS < 600, ROWS >= 700]
    asked = run([PoolDimension(applies=rows) for rows in applies], strategy=strategy).asked_rows
    assert not ((asked >= 600) & (asked < 700)).any()
    assert [rows[asked].sum() for rows in applies] == [45, 45]


def test_a_dimension_that_runs_out_leaves_its_share_to_the_others():
    dimensions = [PoolDimension(applies=ROWS < 50), PoolDimension(applies=ROWS >= 895)]
    history = run(dimensions, seed_size=20)
    assert sorted(history.asked_rows) == [*range(50), *range(895, 900)]
    assert [len(batch.rows) for batch in history.batches] == [20, 10, 10, 10, 5]


def test_a_row_is_chosen_for_what_it_teaches_in_every_dimension():
    chosen = run([PoolDimension(), PoolDimension()]).asked_rows[30:]
    assert np.median(np.abs(AMOUNTS[chosen]).max(axis=1)) < 0.4  # 0.67 if each chose for itself


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_a_strategy_serves_several_acts_or_says_that_it_cannot(strategy):
    sets = np.array([join_acts(np.array(["a", "b"])[row > 0]) for row in AMOUNTS], dtype=object)
    dimensions = [PoolDimension(Dimension(several=True))]
    if strategy in ("hyperplane", "least-confidence", "entropy", "rare", "badge"):
        with pytest.raises(UserError, match=f"'{strategy}' needs one act"):
            run(dimensions, [sets], strategy=strategy)
    else:
        assert run(dimensions, [sets], strategy=strategy, budget=50).asked_count == 50


@pytest.mark.parametrize("strategy", STRATEGIES)
def test_with_guesses_every_strategy_starts_without_a_seed(strategy):
    guesses = [Guesses.of("model", Dimension(), GOLD[0])]
    history = run([PoolDimension(guesses=guesses)], strategy=strategy, budget=40)
    assert [len(batch.rows) for batch in history.batches] == [30, 10]
    assert SEED not in [batch.strategy for batch in history.batches]


def test_guesses_that_ignore_the_text_get_a_random_seed(rng):
    guesses = [Guesses.of("model", Dimension(), rng.permutation(GOLD[0]))]
    assert run([PoolDimension(guesses=guesses)], budget=40).batches[0].strategy == SEED
