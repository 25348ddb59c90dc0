import numpy as np
import pytest

from activedac import UserError
from activedac.active.history import Batch, History
from activedac.active.oracles import SimulatedOracle
from activedac.dialogue import Utterances

GOLD = np.array(["a", "b", "c"] * 2000, dtype=object)
ROWS = np.arange(len(GOLD))
POOL = Utterances.of(f"text {row}" for row in ROWS)


@pytest.mark.parametrize("noise", [0, 0.2, 1])
def test_noise_is_the_share_of_wrong_answers(noise):
    answers = SimulatedOracle(GOLD, noise).acts(ROWS)
    assert np.mean(answers != GOLD) == pytest.approx(noise, abs=0.015)
    assert set(answers[GOLD == "a"]) - {"a"} == ({"b", "c"} if noise else set())


def test_mistakes_follow_the_seed_and_not_the_order_of_asking():
    answers = SimulatedOracle(GOLD, 0.5, [0, 1]).acts(ROWS)
    assert (SimulatedOracle(GOLD, 0.5, [0, 1]).acts(ROWS[::-7]) == answers[::-7]).all()
    assert (SimulatedOracle(GOLD, 0.5, [0, 2]).acts(ROWS) != answers).any()


@pytest.mark.parametrize("noise", [-0.1, 10, float("nan")])
def test_noise_must_be_a_share(noise):
    with pytest.raises(UserError, match="`noise`"):
        SimulatedOracle(GOLD, noise)


def test_an_own_oracle_sees_the_rows_asked_and_may_skip():
    def oracle(utterances, gold, rng):
        return [f"{utterances.text[0]} is {gold[0]}", None, ""]

    history = History(len(GOLD))
    SimulatedOracle(GOLD, oracle=oracle, utterances=POOL).answer(Batch((4, 9, 2), "any"), history)
    assert history.answers == [(4, "text 4 is b"), (9, None), (2, None)]


@pytest.mark.parametrize("answers", [None, ["a"], [1, 2]])
def test_a_faulty_oracle_is_named(answers):
    with pytest.raises(UserError, match="must return 2 answers"):
        SimulatedOracle(GOLD, oracle=lambda *_: answers, utterances=POOL).acts(ROWS[:2])
