import numpy as np
import pandas as pd
import pytest

from activedac import load_model
from activedac.cli import main
from activedac.readers import load


def activedac(line):
    try:
        main(line.split())
    except SystemExit as stop:
        return stop.code


@pytest.fixture(autouse=True)
def talk(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    talk = load("demo").table[["dialogue", "speaker", "text", "act"]][:300]
    talk = talk.iloc[np.argsort(talk.groupby("dialogue").cumcount(), kind="stable")]
    talk.to_csv("talk.csv", index=False)
    return talk


def test_predictions_follow_the_inputs_columns_and_rows(talk):
    assert activedac("train talk.csv --out model") == 0
    talk.drop(columns="act").assign(confidence="007").to_csv("new.csv", index=False)
    assert activedac("predict model new.csv --out out.csv") == 0
    out = pd.read_csv("out.csv", dtype={"input_confidence": str})
    assert list(out)[2:] == ["text", "input_confidence", "predicted_act", "confidence"]
    assert out["text"].tolist() == talk["text"].tolist()
    assert set(out["input_confidence"]) == {"007"}
    acts, confidence = load_model("model").predict_with_confidence(talk)
    assert out["predicted_act"].tolist() == acts.tolist()
    assert np.allclose(out["confidence"], confidence, atol=1e-4)


def test_dense_columns_are_found_by_name(capsys):
    pitch = np.tile([-1.0, 1.0], 100)
    voiced = pd.DataFrame({"text": "so", "act": np.where(pitch > 0, "ask", "tell")})
    voiced.assign(pitch=pitch, energy=-pitch).to_csv("voiced.csv", index=False)
    voiced.assign(Energy=-pitch, pitch=pitch).to_csv("swapped.csv", index=False)
    voiced.assign(pitch=pitch).to_csv("partial.csv", index=False)
    assert activedac("train voiced.csv --dense pitch,energy --out model") == 0
    assert activedac("predict model swapped.csv --out out.csv") == 0
    assert pd.read_csv("out.csv")["predicted_act"].tolist() == voiced["act"].tolist()
    assert activedac("predict model talk.csv --out out.csv") == 0
    assert "only its text" in capsys.readouterr().out
    assert activedac("predict model partial.csv --out out.csv") == 1
    assert "'energy'" in capsys.readouterr().err


@pytest.mark.parametrize(
    "line",
    [
        "train talk.csv --out talk.csv",
        "train demo --out talk.csv",
        "train talk.csv --out .",
        "predict model.csv talk.csv --out ./talk.csv",
        "predict model.csv talk.csv --out model.csv",
        "predict model.csv . --out out.csv",
        "predict talk.csv model.csv --out out.csv",
    ],
)
def test_nothing_is_overwritten_by_accident(tmp_path, capsys, line):
    assert activedac("train talk.csv --features paper --out model.csv") == 0
    before = {path: path.read_bytes() for path in tmp_path.iterdir()}
    assert activedac(line) == 1
    assert capsys.readouterr().err.count("\n") in (1, 2)
    assert {path: path.read_bytes() for path in tmp_path.iterdir()} == before


def test_a_project_is_trained_on_and_never_replaced(talk):
    assert activedac("init calls.project --data talk.csv") == 0
    assert activedac("train calls.project --out calls.project") == 1
    assert activedac("train talk.csv --out calls.project") == 1
    assert activedac("train calls.project --out model") == 0
    assert activedac("predict model calls.project --out out.csv") == 0
    out = pd.read_csv("out.csv")
    assert out["text"].tolist() == talk["text"].tolist()
    assert np.mean(out["predicted_act"] == talk["act"].to_numpy()) > 0.9
