import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import cohen_kappa_score

from activedac.active.stopping import Monitor, Reading, stopping_points
from activedac.models.fitting import fit
from activedac.models.labels import Labels
from activedac.models.pool import Pool
from activedac.models.settings import ModelSettings


def readings(kappas, uncertainties):
    pairs = enumerate(zip(kappas, uncertainties, strict=True), 1)
    return [Reading(100 * step, kappa, uncertainty) for step, (kappa, uncertainty) in pairs]


def test_each_rule_stops_at_the_first_window_that_meets_it():
    found = stopping_points(
        readings([None, 0.999, 0.9, 0.99, 0.99, 0.99, 0.99], [0.5, 0.4, 0.3, 0.2, 0.1, 0.1, 0.05])
    )
    assert found == {"stable predictions": 600, "falling uncertainty": 700}


def test_no_rule_stops_early_or_on_a_model_that_keeps_changing():
    for some in ([], readings([None, 1], [0.1, 0]), readings([0.9] * 9, [0.3] * 9)):
        assert set(stopping_points(some).values()) == {None}


@pytest.mark.parametrize(
    ("kappas", "uncertainties"),
    [
        ([None, 0, 0, 0, 0], [0, 0, 0, 0, 0]),
        ([None, 0.9, 0.9, 0.9, 0.9], [0, 0, 0, 0, 0]),
        ([None, 0.7, 0, 0, 0], [0.5, 0.3, 0, 0, 0]),
    ],
    ids=["every reading is zero", "there never was a close call", "all predictions are one act"],
)
def test_having_no_close_calls_is_not_enough(kappas, uncertainties):
    assert set(stopping_points(readings(kappas, uncertainties)).values()) == {None}


def test_readings_are_spaced_and_use_cohens_kappa(demo_matrix, demo_corpus, rng):
    classes, acts = pd.factorize(demo_corpus.acts)
    monitor = Monitor(len(classes))
    found, predictions = [], []
    for count in (100, 150, 200):
        labels = Labels(np.arange(count), classes[:count], acts)
        found.append(monitor.read(model := fit(Pool(demo_matrix), labels, ModelSettings())))
        predictions.append(model.predict(np.arange(len(classes))))
    assert found[0].kappa is None
    assert found[1] is None
    assert found[2].kappa == pytest.approx(cohen_kappa_score(predictions[0], predictions[2]))
