import numpy as np
import pytest

from activedac.project.quality.sample import Sample
from activedac.project.quality.shares import Shares

SIZE, ACTS = 1500, list("abcde")
EVERY_ROW = np.arange(SIZE)
_rng = np.random.default_rng(0)
TRUTH = _rng.choice(5, SIZE, p=[0.5, 0.3, 0.12, 0.07, 0.01])
# A biased model: it takes many rows for "a", and has never heard of "e".
GUESSES = np.where((_rng.random(SIZE) < 0.3) | (TRUTH == 4), 0, TRUTH)
PROBABILITIES = np.eye(5)[GUESSES]
HITS = EVERY_ROW[(TRUTH == 1) | (_rng.random(SIZE) < 0.1)]


class Simulated:
    """A project in which only the first `size` rows are there until `add` is called."""

    def __init__(self, rng, size=SIZE):
        self.lots, self.asked = (rng.permutation(SIZE) + 1) / SIZE, np.full(SIZE, np.inf)
        self.arrived, self.is_drawn = np.zeros(SIZE), np.zeros(SIZE, dtype=bool)
        self.size, self.count = size, 0

    def pick(self, rows):
        rows = rows[np.isinf(self.asked[rows])]
        self.asked[rows] = self.count + 1 + np.arange(len(rows))
        self.count += len(rows)
        return self

    def draw(self, count):
        order = np.argsort(self.lots[: self.size])
        rows = order[np.isinf(self.asked[order])][:count]
        self.is_drawn[rows] = True
        return self.pick(rows)

    def add(self):
        self.arrived[self.size :], self.size = self.count, SIZE
        return self

    def shares(self, skipped=False):
        start, strata = self.arrived.max(), (self.arrived > 0).astype(int)
        periods = [0, start], np.array([[SIZE, 0], [SIZE, SIZE]])
        sample = Sample.of(self.lots * SIZE, strata, periods, self.asked, self.is_drawn)
        is_known = np.isfinite(self.asked) & ~np.array(skipped)
        return Shares(ACTS, PROBABILITIES, np.eye(5)[TRUTH] * is_known[:, None], is_known, sample)


def trials(steps, rows=EVERY_ROW, **options):
    """Trials by acts: the errors of the shares, whether the intervals held, and their widths."""
    truth = np.bincount(TRUTH[rows], minlength=5) / len(rows)
    found = [steps(np.random.default_rng(seed)).of(rows, **options) for seed in range(100)]
    share, low, high = np.transpose(found, (2, 0, 1))
    assert np.allclose(share.sum(axis=1), 1) and (low <= share).all() and (share <= high).all()
    return share - truth, (low <= truth + 1e-9) & (truth <= high + 1e-9), high - low


@pytest.mark.parametrize(
    "steps",
    [
        lambda rng: Simulated(rng).draw(150).shares(),
        lambda rng: Simulated(rng).draw(150).pick(HITS).shares(),
        lambda rng: Simulated(rng).draw(60).pick(HITS).draw(60).shares(),
        lambda rng: Simulated(rng, 600).draw(120).add().pick(HITS).draw(40).shares(),
    ],
    ids=["sample", "searched after", "searched between", "added"],
)
def test_a_biased_model_is_corrected_and_the_intervals_hold(steps):
    errors, held, _ = trials(steps)
    assert np.abs(errors.mean(axis=0)).max() < 0.015
    assert 0.93 <= held.mean() <= 0.99 and held[:, -1].mean() >= 0.9


def test_any_group_of_rows_has_its_own_shares():
    errors, held, _ = trials(lambda rng: Simulated(rng).draw(300).shares(), HITS)
    assert np.abs(errors.mean(axis=0)).max() < 0.015 and held.mean() >= 0.93


def test_answers_that_were_not_drawn_narrow_the_intervals():
    alone = trials(lambda rng: Simulated(rng).draw(100).shares())[2]
    helped = trials(lambda rng: Simulated(rng).pick(EVERY_ROW[::2]).draw(100).shares())[2]
    assert helped.mean() < 0.6 * alone.mean()


def test_intervals_hold_when_people_skip_what_the_model_gets_wrong():
    held = trials(lambda rng: Simulated(rng).draw(150).shares(skipped=GUESSES != TRUTH))[1]
    assert held.mean() >= 0.93


def test_added_rows_that_no_draw_has_reached_could_be_anything(rng):
    table = Simulated(rng, 750).draw(200).add().shares().of(EVERY_ROW)
    assert (table["high"] - table["low"]).min() >= 0.5


def test_a_small_sample_leaves_the_models_shares_and_all_that_is_possible(rng):
    table = Simulated(rng).draw(9).shares().of(EVERY_ROW)
    assert table["share"].to_numpy() == pytest.approx(PROBABILITIES.mean(axis=0), abs=0.01)
    assert (table["high"] - table["low"]).to_numpy() == pytest.approx(1 - 9 / SIZE)


def test_shrinking_brings_a_fair_models_shares_closer():
    def steps(rng):
        shares = Simulated(rng).draw(30).shares()
        fair = np.tile(np.bincount(TRUTH) / SIZE, (SIZE, 1))
        return Shares(ACTS, fair, shares.targets, shares.is_known, shares.sample)

    assert np.abs(trials(steps, shrink=True)[0]).mean() < 0.5 * np.abs(trials(steps)[0]).mean()
