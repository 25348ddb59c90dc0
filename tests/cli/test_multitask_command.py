from pathlib import Path
from runpy import run_path

import numpy as np
import pandas as pd
import pytest

from activedac import LiveTagger, load_model
from activedac.cli import main
from activedac.models.calibration import calibration_error

synthetic_table = run_path(str(Path(__file__).parents[2] / "experiments/synthetic.py"))[
    "synthetic_table"
]
QUICK = "multitask own.csv --trials 2 --epochs 8 --out out"


def status(line):
    with pytest.raises(SystemExit) as stop:
        main(line.split())
    return stop.value.code


@pytest.fixture(autouse=True)
def own(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    rng, rows = np.random.default_rng(0), np.arange(1500)
    table = synthetic_table(0, 1500, 1500).assign(dialogue=rows // 10, speaker=rows % 2)
    table["pitch"] = np.where(rows % 7, (table["act"] == "act1") + rng.normal(0, 0.3, 1500), np.nan)
    table["act"] = table["act"].replace("act0", "<b>$x^$")
    table[:600].to_csv("own.csv", index=False)
    return table


def test_own_columns_give_a_report_and_a_model_that_predicts(own):
    assert status(f"{QUICK} --epochs 40 --aux helpful --dense pitch --save acts.model") == 0
    scores = pd.read_csv("out/scores.csv")
    assert list(scores) == ["method", "trial", "uar", "macro_f1", "accuracy"]
    assert scores["method"].tolist() == ["single"] * 2 + ["uniform"] * 2 + ["bandit"] * 2
    assert set(pd.read_csv("out/baselines.csv")["inputs"]) == {"all", "text"}
    page = Path("out/report.html").read_text(encoding="utf-8")
    assert "text and dense columns" in page and "<b>" not in page and "paper: " not in page

    new = own[600:].drop(columns=["helpful", "harmful"])
    new.to_csv("new.csv", index=False)
    assert status("predict acts.model new.csv --out new.tsv") == 0
    out = pd.read_csv("new.tsv", sep="\t")
    correct = out["predicted_act"] == out["act"]
    assert correct.mean() > 0.6
    assert calibration_error(out["confidence"].to_numpy(), correct.to_numpy()) < 0.15
    tagger = LiveTagger(load_model("acts.model"))
    tags = [tagger.tag(row.text, row.speaker, [row.pitch]) for row in new[:10].itertuples()]
    assert [tag.act for tag in tags] == out["predicted_act"][:10].tolist()


def test_results_of_other_settings_are_not_overwritten(own, capsys):
    line = f"{QUICK} --method bandit --trials 1 --aux helpful"
    assert status(line) == 0
    before = Path("out/scores.csv").read_bytes()
    assert status(f"{line} --seed 1") == 1
    own[:600].assign(helpful=own["harmful"]).to_csv("own.csv", index=False)
    assert status(line) == 1
    assert capsys.readouterr().err.count("--overwrite") == 2
    assert Path("out/scores.csv").read_bytes() == before
    assert status(f"{line} --overwrite") == 0


def test_a_dozen_rows_with_a_lone_act_still_give_a_model(own):
    own[:12].assign(act=["a"] * 11 + ["b"]).to_csv("own.csv", index=False)
    assert status(f"{QUICK} --split utterance --trials 12 --save acts.model") == 0
    assert load_model("acts.model").classes_.tolist() == ["a", "b"]


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ("--method best", "--method takes"),
        ("--trials 0", "at least 1"),
        ("--jobs 0", "at least 1"),
        ("--test-share 0.9", "together below 1"),
        ("--split site", "no column 'site'"),
        ("--save own.csv", "input"),
        ("--save out/scores.csv", "need the name"),
    ],
)
def test_bad_options_are_refused_before_anything_is_written(capsys, options, cause):
    assert status(f"{QUICK} {options}") == 1
    assert cause in capsys.readouterr().err
    assert not Path("out").exists()
