import json
import sys
from datetime import date
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from activedac import Project, load_model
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


def test_a_model_remembers_its_column_options(talk, capsys):
    talk.assign(clean=talk["text"], text="x", mine=talk["act"], act="other").to_csv("own.csv")
    assert activedac("train own.csv --text-column clean --act-column mine --out model") == 0
    for number, data in enumerate(["own.csv", "talk.csv", "own.csv --text-column text"]):
        assert activedac(f"predict model {data} --out {number}.csv") == 0
    right = [
        np.mean(pd.read_csv(f"{n}.csv")["predicted_act"] == talk["act"].to_numpy())
        for n in range(3)
    ]
    assert right[0] == right[1] > 0.9 > right[2]
    assert activedac("evaluate model own.csv") == 0
    assert f"Accuracy: {right[0]:.1%}" in capsys.readouterr().out


def test_missing_speakers_and_empty_dense_columns_are_named(talk, capsys):
    talk.assign(pitch=np.nan).to_csv("empty.csv")
    assert activedac("train empty.csv --dense pitch --out model") == 0
    assert "columns 'pitch' are empty" in capsys.readouterr().out
    assert activedac("predict model empty.csv --speaker-column none --out out.csv") == 0
    said = " ".join(capsys.readouterr().out.split())
    assert "columns 'pitch' are empty" in said and "names no speakers" in said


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


def test_a_projects_settings_are_the_defaults():
    assert activedac("init calls.project --data talk.csv --solver liblinear --before 1") == 0
    for options, before in [("", 1), ("--before 0", 0)]:
        assert activedac(f"train calls.project --out model {options}") == 0
        settings = load_model("model").model_.settings
        assert (settings.solver, settings.before) == ("liblinear", before)


def test_only_what_a_command_wrote_is_replaced_without_force(talk, capsys):
    assert activedac("train talk.csv --features paper --out model") == 0
    talk.assign(act="").to_csv("new.csv", index=False)
    assert activedac("init calls.project --data new.csv") == 0
    assert activedac("suggest calls.project -n 5 --out sheet.csv") == 0
    pd.read_csv("sheet.csv").assign(act="inform").to_csv("sheet.csv", index=False)
    for _ in range(2):
        assert activedac("predict model new.csv --out edited.csv") == 0
    pd.read_csv("edited.csv").assign(notes="mine").to_csv("edited.csv", index=False)
    for work in map(Path, ("sheet.csv", "talk.csv", "edited.csv")):
        before = work.read_bytes()
        for command in ("predict model new.csv", "train demo --features paper"):
            assert activedac(f"{command} --out {work}") == 1
            assert "--force" in capsys.readouterr().err
        assert work.read_bytes() == before
    assert activedac("predict model new.csv --out edited.csv --force") == 0
    assert "notes" not in pd.read_csv("edited.csv")
    assert activedac("train talk.csv --features paper --out sheet.csv --force") == 0
    assert len(load_model("sheet.csv").classes_) == talk["act"].nunique()
    assert activedac("predict model new.csv --out new.csv --force") == 1
    assert activedac("predict model new.csv --out calls.project --force") == 1


def test_evaluate_says_what_the_model_is_and_how_it_does(capsys):
    assert activedac("train talk.csv --sequence --out model") == 0
    trained = capsys.readouterr().out
    assert "Accuracy on 300 held-out labels" in trained and "second stage" in trained
    assert activedac("evaluate model demo --out scores") == 0
    printed, scores = capsys.readouterr().out, json.loads(Path("scores/scores.json").read_text())
    assert f"Accuracy: {scores['accuracy']:.1%} (95% interval" in printed
    assert f"trained on {date.today()}" in printed and "300 labels" in printed
    assert "Warning: This data overlaps" in printed and 280 <= scores["overlap"] <= 300


def test_explain_adds_each_rows_own_cues(talk):
    assert activedac("train talk.csv --out model") == 0
    talk.assign(because="mine").to_csv("new.csv", index=False)
    assert activedac("predict model new.csv --out out.csv --explain") == 0
    out, explanations = pd.read_csv("out.csv"), load_model("model").explain(talk)
    assert list(out)[-4:] == ["input_because", "predicted_act", "confidence", "because"]
    assert out["because"].tolist() == [explanation.because() for explanation in explanations]
    assert out["predicted_act"].tolist() == [explanation.act for explanation in explanations]


def test_a_model_of_sentences_splits_new_turns_alike():
    asked = [f"Is qu. number {number} ready?" for number in range(20)]
    texts = [text for question in asked for text in (question, "It is ready.")]
    pd.DataFrame({"text": texts, "act": ["ask", "tell"] * 20}).to_csv("parts.csv", index=False)
    turn = pd.DataFrame({"speaker": ["Ann"], "text": ["It is ready. Is qu. number 9 ready?"]})
    turn.to_csv("turn.csv", index=False)
    assert activedac("init turn.project --data turn.csv") == 0
    assert activedac("train parts.csv --sentences --out model") == 0
    assert "qu" in load_model("model").model_.recipe["abbreviations"]
    for data in ("turn.csv", "turn.project"):
        assert activedac(f"predict model {data} --out out.csv") == 0
        out = pd.read_csv("out.csv")
        assert out["text"].tolist() == ["It is ready.", "Is qu. number 9 ready?"]
        assert out["predicted_act"].tolist() == ["tell", "ask"]
    assert activedac("train parts.csv --out model") == 0
    assert activedac("predict model turn.csv --out out.csv") == 0
    assert len(pd.read_csv("out.csv")) == 1


def test_train_says_when_its_starting_model_has_seen_the_data(capsys):
    assert activedac("train talk.csv --out first") == 0
    assert "too high" not in capsys.readouterr().out
    assert activedac("train talk.csv --start-from first --out second") == 0
    assert "so the scores with it are too high" in capsys.readouterr().out


@pytest.mark.skipif(sys.platform == "win32", reason="needs file modes")
def test_a_private_projects_model_is_private():
    assert activedac("init calls.project --data talk.csv --features paper") == 0
    Path("calls.project").chmod(0o600)
    with Project.open("calls.project") as project:
        classifier = project.train()
    classifier.save("model")
    assert Path("model").stat().st_mode & 0o777 == 0o600


@pytest.mark.parametrize("options", ["", "--before 0"])
def test_a_projects_model_has_its_guesses_and_rules(talk, capsys, options):
    talk.rename(columns={"act": "llm"}).to_csv("guessed.csv", index=False)
    Path("rules.csv").write_text("act,pattern\nthanks,thank\n")
    reading = "--guess-column llm --rules rules.csv --features paper"
    assert activedac(f"init calls.project --data guessed.csv {reading}") == 0
    capsys.readouterr()
    assert activedac(f"train calls.project --out model {options}") == 0
    assert "rule for thanks on line 2" in capsys.readouterr().out
    assert sorted(load_model("model").model_.sources) == ["llm", "rules"]
    for data in ("talk.csv", "calls.project"):
        assert activedac(f"predict model {data} --out out.csv") == 0
        assert np.mean(pd.read_csv("out.csv")["predicted_act"] == talk["act"].to_numpy()) > 0.8
