import numpy as np
import pytest

from activedac.studies.thresholds import Outcomes


def calibrated(rng, size):
    confidence = rng.uniform(0.3, 1, size)
    return Outcomes(confidence, rng.random(size) < confidence)


def test_a_recommended_threshold_reaches_its_accuracy_on_new_rows_and_wastes_few(rng):
    found = calibrated(rng, 5000).recommended((0.8, 0.9))
    new = calibrated(rng, 100_000).coverage(tuple(found["min_confidence"]))
    assert (new["accuracy"] - found["wanted"]).between(-0.005, 0.025).tolist() == [True, True]
    assert new["share"].tolist() == pytest.approx(found["share"].tolist(), abs=0.02)


def test_a_few_lucky_rows_recommend_nothing():
    assert Outcomes(np.linspace(0, 1, 100), np.arange(100) > 90).recommended().empty
