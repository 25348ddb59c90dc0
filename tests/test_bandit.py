import numpy as np
import pytest

from activedac.bandit import DiscountedThompson


def test_a_trace_worked_out_from_algorithm_1():
    bandit = DiscountedThompson([0.3, 0, 0], slope=0.4, max_deviation=0.9)
    trace = [
        # Arm 0: (0.9 * 0.3 + 0.2) / 1. Every deviation is at the ceiling, 0.4 + 0.05.
        (0, 0.2, [0.47, 0, 0], [0.45, 0.45, 0.45]),
        (1, -0.1, [0.47, -0.1, 0], [0.85, 0.85, 0.85]),
        # Arm 0: (0.81 * 0.47 + 0.5) / 1.81, and 1 / sqrt(1.81).
        (0, 0.5, [0.486575, -0.1, 0], [0.743294, 0.9, 0.9]),
        # Arm 1: (0.81 * -0.1 + 0.3) / 1.81. Arm 0: 1 / sqrt(1.629).
        (1, 0.3, [0.486575, 0.120994, 0], [0.783501, 0.743294, 0.9]),
    ]
    for arm, reward, means, deviations in trace:
        bandit.update(arm, reward)
        assert bandit.means == pytest.approx(means, abs=1e-6)
        assert bandit.deviations == pytest.approx(deviations, abs=1e-6)


def test_an_arm_never_played_keeps_its_prior():
    bandit = DiscountedThompson([0.3, 0])
    for _ in range(10_000):
        bandit.update(1, 0.1)
    assert bandit.means == pytest.approx([0.3, 0.1])
    assert bandit.deviations[0] == 0.5


@pytest.mark.parametrize("seed", range(5))
def test_follows_rewards_that_switch(seed):
    rng, bandit, played = np.random.default_rng(seed), DiscountedThompson([0, 0, 0]), []
    for step in range(600):
        played.append(arm := bandit.choose(rng))
        bandit.update(arm, float(arm == (0 if step < 300 else 2)) + rng.normal(0, 0.1))
    assert played[100:300].count(0) > 150
    assert played[400:].count(2) > 150
