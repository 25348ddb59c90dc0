import pandas as pd
import pytest

from activedac.cli import main


def convert(*arguments):
    with pytest.raises(SystemExit) as finished:
        main(["convert", *map(str, arguments)])
    return finished.value.code


def test_convert_writes_what_was_read(tmp_path, capsys):
    data, out = tmp_path / "a.csv", tmp_path / "out.csv"
    data.write_text("n,Who,Body,Call,act\n2,B,Yes. Bye.,c,x\n1,A,Open?,c,y\n")
    options = ["--order-column", "n", "--sentences", "--act-column", "none"]
    assert convert(data, "--out", out, *options) == 0
    assert "Wrote 3 utterances" in capsys.readouterr().out
    written = pd.read_csv(out, keep_default_na=False)
    assert list(written) == ["dialogue", "speaker", "text", "act", "n", "input_act", "turn"]
    assert written.to_numpy().tolist() == [
        ["c", "A", "Open?", "", 1, "y", 1],
        ["c", "B", "Yes.", "", 2, "x", 2],
        ["c", "B", "Bye.", "", 2, "x", 2],
    ]
    assert convert(out, "--out", tmp_path / "again.csv") == 0
    assert (tmp_path / "again.csv").read_bytes() == out.read_bytes()


def test_convert_replaces_only_its_own_output(tmp_path):
    out = tmp_path / "out.csv"
    assert convert("demo", "--out", out) == convert("demo", "--out", out) == 0
    out.write_text("my notes")
    assert convert("demo", "--out", out) == 1
    assert out.read_text() == "my notes"
