import importlib
import pickle
import sys

import pytest

import activedac
from activedac.active.plugins import pack
from activedac.studies.curves.study import CurveStudy

TYPED = """
from dataclasses import dataclass
from typing import TYPE_CHECKING

from sklearn.base import BaseEstimator
from sklearn.dummy import DummyClassifier

if TYPE_CHECKING:
    from elsewhere import Name

def first(query: Name) -> Name:
    return query.candidates[: query.size]

def like_modal(classifier: Name, X: Name, n_instances: Name = 1) -> Name:
    return list(range(n_instances))

@dataclass
class Last:
    step: Name = -1

    def __call__(self, query: Name) -> Name:
        return query.candidates[:: self.step][: query.size]

last = Last()

def oracle(utterances: Name, gold: Name, rng: Name) -> Name:
    return gold

class Classifier(DummyClassifier):
    def __init__(self, strategy: Name = "prior") -> None:
        super().__init__(strategy=strategy)

    def fit(self, X: Name, y: Name, sample_weight: Name = None) -> Name:
        return super().fit(X, y, sample_weight)

class Features(BaseEstimator):
    def __init__(self, scale: Name = 1) -> None:
        self.scale = scale

    def fit(self, X: Name, y: Name = None) -> Name:
        return self

    def transform(self, X: Name) -> Name:
        return [[self.scale * len(text)] for text in X["text"]]
"""


@pytest.mark.parametrize("as_object", [False, True])
@pytest.mark.parametrize(
    ("setting", "name"),
    [
        *(("strategy", name) for name in ("first", "like_modal", "last")),
        ("oracle", "oracle"),
        ("classifier", "Classifier"),
        ("features", "Features"),
    ],
)
def test_own_parts_may_be_annotated_with_names_for_type_checkers(
    setting, name, as_object, tmp_path, monkeypatch
):
    (tmp_path / "typed.py").write_text(TYPED)
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "typed", raising=False)
    part = getattr(importlib.import_module("typed"), name) if as_object else f"typed:{name}"
    data = {"text": [f"{'so ' * n}what" for n in range(40)], "act": ["short", "long"] * 20}
    settings = {"strategy": "random", "seed_size": 4, "budget": 12, "batch_size": 4, "folds": 2}
    study = CurveStudy(activedac.load_corpus(data), **settings | {setting: part})
    on_worker = pickle.loads(pack(study, study.own_parts))
    for copy in (study, on_worker):
        assert copy.run_trial(study.trials[0])["dimensions"][0]["points"][-1]["labels"] == 12
