from dataclasses import fields
from functools import partial

import pytest
from sklearn.linear_model import LogisticRegression

from activedac import UserError
from activedac.active.settings import LoopSettings
from activedac.models.settings import ModelSettings
from activedac.studies.curves.settings import CurveSettings
from activedac.studies.curves.sweep import Sweep


def first_rows(query, skip=0):
    return query.candidates[skip : skip + query.size]


def test_each_combination_gets_its_own_settings():
    sweep = Sweep({"strategy": "rare", "seed_size": [5, 9], "after": range(2), "budget": 50})
    curves = [trial for trial in sweep.trials([3]) if trial["strategy"]]
    assert [(sweep.model(t)[0], sweep.settings(LoopSettings, t)) for t in curves] == [
        (ModelSettings(after=after), LoopSettings("rare", seed_size=size, budget=50, fold=3))
        for after in (0, 1)
        for size in (5, 9)
    ]
    assert len(sweep.trials([3])) == len(curves) + 2


def test_every_setting_of_the_loop_and_the_model_is_recorded():
    names = {field.name for kind in (LoopSettings, ModelSettings) for field in fields(kind)}
    assert names - set(Sweep({}).recorded()) == {"fold"}


def test_objects_get_distinct_names_and_none_can_be_spelled_out():
    classifiers = ["none", LogisticRegression(alpha=1), LogisticRegression(alpha=10)]
    strategies = {"first": partial(first_rows, skip=1), "passive": "random"}
    sweep = Sweep({"classifier": classifiers, "strategy": strategies})
    assert sweep.labels["classifier"] == [None, "LogisticRegression", "LogisticRegression 2"]
    assert (sweep.labels["strategy"], sweep.passive) == (["first", "passive"], "passive")
    assert sweep.settings(CurveSettings, sweep.trials([0])[-1]).classifier.alpha == 10


def test_a_name_with_another_meaning_is_recorded_differently():
    meanings = ["margin", {"margin": "rare"}, {"margin": first_rows}]
    sweeps = [Sweep({"strategy": strategy}) for strategy in meanings]
    sweeps += [
        Sweep({"strategy": "rare", "classifier": LogisticRegression(alpha=c)}) for c in (1, 2)
    ]
    assert len({sweep.recorded()["own_parts"][-1] for sweep in sweeps}) == 5


@pytest.mark.parametrize(
    ("settings", "cause"),
    [
        ({"batchsize": 10}, "Unknown setting 'batchsize'"),
        ({"before": []}, "at least one value"),
        ({"before": [1, 99]}, "`before` must be"),
        ({"budget": [100, 200]}, "`budget` takes one value"),
        ({"noise": [0, 10]}, "share from 0 to 1"),
        ({"features": 3}, "fit and transform"),
        ({"classifier": LogisticRegression, "cost": 1}, "built-in SVM's"),
    ],
)
def test_mistakes_are_found_before_anything_runs(settings, cause):
    with pytest.raises(UserError, match=cause):
        Sweep(settings)
