"""Files that released versions wrote still open, whole. Never regenerate them."""

import shutil
from pathlib import Path

import pandas as pd
import pytest

import activedac
from activedac.cli import main

STORED = Path(__file__).with_name("stored")


def each_folder_with(pattern):
    folders = sorted(str(path.parent.relative_to(STORED)) for path in STORED.glob(pattern))
    assert folders
    return pytest.mark.parametrize("stored", folders, indirect=True)


@pytest.fixture
def stored(request, tmp_path):
    return shutil.copytree(STORED / request.param, tmp_path / "stored")


@each_folder_with("**/acts.model")
def test_a_model_predicts_as_it_did(stored):
    expected = pd.read_csv(stored / "predicted.csv")
    acts, confidence = activedac.load_model(stored / "acts.model").predict_with_confidence(expected)
    assert acts.tolist() == expected["predicted_act"].tolist()
    assert confidence == pytest.approx(expected["confidence"].to_numpy(), abs=2e-4)


@each_folder_with("**/acts.model")
def test_a_model_is_evaluated_and_saved_again(stored):
    talk, classifier = (
        pd.read_csv(stored / "predicted.csv"),
        activedac.load_model(stored / "acts.model"),
    )
    classifier.save(stored / "again.model")
    scores = activedac.evaluate(stored / "again.model", talk, out=stored).scores
    assert scores["accuracy"] == classifier.score(talk, talk["act"]) > 0


@each_folder_with("*/scheme.model")
def test_a_model_of_a_whole_scheme_predicts_as_it_did(stored):
    with pytest.raises(SystemExit, match="0"):
        model, data, out = (str(stored / name) for name in ("scheme.model", "new.csv", "now.csv"))
        main(["predict", model, data, "--out", out])
    pd.testing.assert_frame_equal(pd.read_csv(out), pd.read_csv(stored / "tagged.csv"), atol=2e-4)


@each_folder_with("*/calls.project")
def test_a_project_keeps_its_utterances_and_answers(stored):
    with pytest.raises(SystemExit, match="0"):
        main(["export", str(stored / "calls.project"), "--out", str(stored / "now.csv")])
    now, then = (pd.read_csv(stored / name) for name in ("now.csv", "exported.csv"))
    kept = ["id", "dialogue", "speaker", "text", "act"]
    pd.testing.assert_frame_equal(now[kept], then[kept])


@each_folder_with("*/results")
def test_results_give_the_same_curves(stored):
    curves = activedac.load_results(stored / "results").curves
    pd.testing.assert_frame_equal(curves, pd.read_csv(stored / "results" / "curves.csv"))
