import pytest

import activedac
from activedac import UserError

QUICK = {"strategy": "random", "budget": 120, "max_folds": 1}


def test_a_starting_model_is_swept_versioned_and_checked_for_overlap(demo_corpus, tmp_path):
    def train(rows):
        table = demo_corpus.table[rows]
        activedac.DialogueActClassifier().fit(table, table["act"]).save(tmp_path / "start.model")

    settings = QUICK | {"start_from": [None, tmp_path / "start.model"], "out": tmp_path / "out"}
    train(slice(None))
    with pytest.warns(UserWarning, match="trained on 1,247 utterances of this data"):
        results = activedac.compare(demo_corpus, **settings)
    without, started = results.statistics["area"]
    assert started > without + 0.05
    assert results.curves["start_from"][0] == "none"
    train(slice(300))
    with pytest.warns(UserWarning), pytest.raises(UserError, match="other settings"):
        activedac.compare(demo_corpus, **settings)
