import re
import shlex
from pathlib import Path

import openpyxl
import pandas as pd
import pytest

from activedac.cli import main
from activedac.project import Project, read_corpus
from activedac.readers import load, read_table, write_table
from activedac.web.server import Server

DEMO = load("demo").table[:120].reset_index(drop=True)
ACTS = ",".join(sorted(set(DEMO["act"])))


@pytest.fixture
def run(tmp_path, monkeypatch, capsys):
    """Run a command in a folder that has the project `p`, and return what it printed."""

    def run(line, fails=False):
        with pytest.raises(SystemExit) as stop:
            main(shlex.split(line))
        printed = capsys.readouterr()
        assert bool(stop.value.code) == fails, printed
        assert not fails or len(printed.err.splitlines()) <= 2
        return printed.err if fails else printed.out

    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(Server, "run", lambda *_, **__: None)
    write_table(DEMO.drop(columns="act"), "talk.csv")
    run(f"init p --data talk.csv --acts {ACTS}")
    return run


def rows_of(sheet):
    return [int(id_.split("-")[1]) - 1 for id_ in sheet["id"]]


def filled(run, name="s.csv", options="-n 10"):
    run(f"suggest p --out {name} {options}")
    sheet = read_table(name)
    sheet["act"] = DEMO["act"][rows_of(sheet)].tolist()
    write_table(sheet, name)
    return sheet


def log():
    with Project.open("p") as project:
        return project.answers()[["id", "act", "annotator"]].to_numpy().tolist()


@pytest.mark.parametrize("name", ["s.csv", "s.xlsx", "s.jsonl"])
def test_a_sheet_comes_back_reordered_partly_filled_and_twice(run, name):
    sheet = filled(run, name, "-n 30")
    assert sheet["text"].tolist() == DEMO["text"][rows_of(sheet)].tolist()
    for row, before in zip(rows_of(sheet), sheet["before"], strict=True):
        opens = row == 0 or DEMO["dialogue"][row - 1] != DEMO["dialogue"][row]
        assert before == "" if opens else before.endswith(DEMO["text"][row - 1])
    sheet.loc[25:, "act"] = ["", "", "", " ", "Skip"]
    write_table(sheet.assign(act=sheet["act"].str.upper() + " ")[::-1], name)
    assert "25 new answers, 1 skipped, 4 blank" in run(f"import p {name}")
    assert "0 new answers, 26 already known" in run(f"import p {name}")
    assert len(log()) == 26
    assert read_corpus("p").acts[rows_of(sheet)[:25]].tolist() == sheet["act"][:25].tolist()
    following = filled(run, name)
    assert following["id"][:4].tolist() == sheet["id"][25:29].tolist()
    assert not set(following["id"][4:]) & set(sheet["id"]) and all(following["suggestions"])


def test_suggest_repeats_your_open_items_and_gives_others_their_own(run):
    first = filled(run, "a.csv")
    assert filled(run, "b.csv", "-n 15")["id"][:10].tolist() == first["id"].tolist()
    other = filled(run, "c.csv", "--annotator second -n 500")
    assert len(other) == 105 and not set(other["id"]) & set(first["id"])
    write_table(other[["act", "id"]], "c.csv")
    run("import p c.csv")
    assert {annotator for _, _, annotator in log()} == {"second"}
    run("import p a.csv")
    assert len(log()) == 115


def test_a_stale_sheet_never_undoes_a_correction(run):
    sheet = filled(run)
    run("import p s.csv")
    first, second = rows_of(sheet)[:2]
    write_table(sheet[:1].assign(act="new"), "fixed.csv")
    assert "1 corrected" in run("import p fixed.csv --add-acts")
    with Project.open("p") as project:
        project.decide(second, "new", "someone")
        project.withdraw(rows_of(sheet)[2])
    report = run("import p s.csv")
    assert "3 not applied" in report and all(id_ in report for id_ in sheet["id"][:3])
    write_table(sheet[1:2].assign(act="newer"), "fixed.csv")
    assert "someone decided on 'new'" in run("import p fixed.csv --add-acts")
    assert read_corpus("p").acts[[first, second]].tolist() == ["new", "new"]
    run("import p s.csv --overwrite")
    assert read_corpus("p").acts[rows_of(sheet)].tolist() == sheet["act"].tolist()


@pytest.mark.parametrize(
    ("spoil", "message"),
    [
        (lambda s: s.assign(act=[*s["act"][1:], "statment"]), "'statment' at .* 'statement'"),
        (lambda s: s.assign(id=s["id"][::-1].tolist()), "sorted"),
        (lambda s: s.assign(text="Quite another sentence, not in the data"), "its text is"),
        (lambda s: s.assign(id=range(10)), "ids run from"),
        (lambda s: s.assign(id=s["id"] + "000"), "ids run from"),
        (lambda s: s.assign(id=[*s["id"][:-1], ""]), "no id"),
        (lambda s: pd.concat([s, s[:1].assign(act="skip")]), "two different acts"),
        (lambda s: s.drop(columns="act"), "no column 'act'"),
    ],
)
def test_a_spoiled_sheet_is_refused_whole(run, spoil, message):
    write_table(spoil(filled(run)), "s.csv")
    assert re.search(message, run("import p s.csv", fails=True))
    assert log() == []


def test_another_projects_sheet_is_refused(run):
    sheet = filled(run)
    run("init twin --data talk.csv")
    assert "another project" in run("import twin s.csv", fails=True)
    write_table(DEMO[1:].drop(columns="act"), "other.csv")
    run("init other --data other.csv")
    write_table(sheet[["id", "act"]], "bare.csv")
    assert "ids run from" in run("import other bare.csv", fails=True)
    assert "New acts" in run("import twin bare.csv")


@pytest.mark.parametrize("command", ["suggest", "export"])
def test_nothing_is_overwritten_by_accident(run, command):
    filled(run)
    run("init project.csv --data talk.csv")
    files = {path: path.read_bytes() for path in Path().iterdir()}
    for out in ("s.csv", "talk.csv", "p", "project.csv --force"):
        run(f"{command} p --out {out}", fails=True)
    run("init p --data talk.csv", fails=True)
    run("label talk.csv --data talk.csv --port 0", fails=True)
    assert {path: path.read_bytes() for path in Path().iterdir()} == files
    run("import p s.csv")
    run("suggest p --out s.csv")
    run(f"{command} p --out t.csv")
    run(f"{command} p --out t.csv")
    run(f"{command} p --out talk.csv --force")


@pytest.mark.parametrize("suffix", ["csv", "xlsx", "jsonl"])
@pytest.mark.parametrize("own", [{}, {"ID": "007", "confidence": "NA", "project": "x"}])
def test_an_export_keeps_the_source_and_imports_again_unchanged(run, suffix, own):
    source = DEMO.rename(columns={"text": "Utterance", "act": "label"}).assign(**own)
    source.loc[60:, "label"] = ""
    source.loc[[0, 70], "Utterance"] = ['=HYPERLINK("x")', "-1, or\nso"]
    source = source.iloc[source.groupby("dialogue").cumcount().argsort(kind="stable")]
    write_table(source, "mixed.csv")
    run("init q --data mixed.csv")
    run(f"export q --out a.{suffix}")
    out = read_table(f"a.{suffix}")
    kept = out.drop(columns="confidence").rename(columns={"input_confidence": "confidence"})
    assert kept[list(source)].to_dict("list") == source.to_dict("list")
    assert out["act"].tolist() == source["label"].tolist()
    assert (out["predicted_act"] != "").tolist() == (out["act"] == "").tolist()
    assert out["confidence"][out["act"] == ""].astype(float).between(0, 1).all()

    assert "0 new answers, 60 already known, 60 blank" in run(f"import q a.{suffix}")
    run(f"init r --data a.{suffix}")
    run(f"export r --out b.{suffix}")
    assert read_table(f"b.{suffix}").equals(out)

    blank = out.index[out["act"] == ""][0]
    out.loc[blank, "label"] = "thanks"
    write_table(out, f"a.{suffix}")
    assert "read from 'act'" in run(f"import q a.{suffix}", fails=True)
    out.loc[blank, "act"] = "thanks"
    write_table(out, f"a.{suffix}")
    assert "1 new answer," in run(f"import q a.{suffix}")


def test_a_workbook_has_a_menu_of_acts_and_no_formula(run):
    texts = ["=1+1", "@A1", "bell\x07"]
    write_table(pd.DataFrame({"speaker": "=2", "text": texts}), "odd.csv")
    run("init q --data odd.csv --acts 'a,b c'")
    run("suggest q --out s.xlsx")
    sheet = openpyxl.load_workbook("s.xlsx").active
    assert not [cell for row in sheet for cell in row if cell.data_type == "f"]
    assert [menu.formula1 for menu in sheet.data_validations.dataValidation] == ['"a,b c"']
    assert sorted(read_table("s.xlsx")["text"]) == texts


def test_a_finished_project_gives_an_empty_sheet(run):
    filled(run, options="-n 120")
    run("import p s.csv")
    for name in ("s.csv", "s.xlsx", "s.xlsx"):
        assert "Nothing else is left" in run(f"suggest p --out {name}")
        assert read_table(name).empty


def test_label_can_be_repeated_with_other_settings_but_not_other_data(run):
    assert "Read" not in run(f"label p --data talk.csv --acts {ACTS} --port 0")
    run("label p --before 1 --cost 2 --acts THANKS,extra --port 0")
    with Project.open("p") as project:
        assert (project.settings.before, project.settings.cost) == (1, 2)
    assert "extra" in run("suggest p --out s.csv") and "THANKS" not in run("suggest p --out s.csv")
    assert "other utterances" in run("label p --data demo --port 0", fails=True)
    assert "--data" in run("label missing --port 0", fails=True)


@pytest.mark.parametrize(
    "option",
    [
        "--strategy this:s",
        "--strategy no",
        "--audit 10",
        "--before 99",
        "--acts ,",
        "--overlap 2",
        "--start-from none",
    ],
)
def test_bad_settings_create_nothing(run, option):
    run(f"init q --data talk.csv {option}", fails=True)
    assert not Path("q").exists()


def test_acts_given_later_fix_the_tag_set(run):
    run("init q --data talk.csv")
    run("label q --acts a,b --port 0")
    run("suggest q -n 1 --out s.csv")
    write_table(read_table("s.csv").assign(act="c"), "s.csv")
    assert "--add-acts" in run("import q s.csv", fails=True)


def test_several_edits_of_the_tag_set_are_made_together_or_not_at_all(run):
    run("acts p --add w --rename nothing v", fails=True)
    run("acts p --add w --rename w v --describe v Asks. --example v Why? --split thanks t,u")
    assert re.search(r"^v +0  Asks. Examples: “Why\?”\nt +0\nu +0$", run("acts p"), re.M)
    assert "Removed 'u'" in run("acts p --remove u") and "Removed 'u'" in run("acts p --undo")


def test_adding_splitting_searching_and_reviewing(run):
    write_table(pd.DataFrame({"dialogue": "new", "text": ["Olé. Is it far?"]}), "more.csv")
    assert "Added 1 dialogue and 1 utterance." in run("add p more.csv")
    assert "1 known" in run("add p more.csv")
    run("suggest p --search 'ole. is' --out s.csv")
    (id_,) = read_table("s.csv")["id"]
    first, second = run(f"split p {id_} --at Is").splitlines()
    assert first.endswith("  Olé.") and id_ in run(f"split p {second.split()[0]} --join")
    write_table(read_table("s.csv").assign(act="thanks"), "s.csv")
    run("import p s.csv --annotator b")
    assert "Wrote 1 label" in run("review p --by b --out r.csv")
    assert "Wrote 1 answer" in run("export p --answers --out a.csv")
    run("export p --out copy.project")
    assert read_corpus("copy.project").acts[-1] == "thanks"


def test_corrections_are_listed_undone_and_redone(run):
    id_ = filled(run, options="-n 1")["id"][0]
    assert "C: Said so." in run(f"correct p {id_} --text 'Said so.' --speaker C --annotator Ana")
    assert "--text" in run(f"correct p {id_}", fails=True)
    assert "nothing to undo" in run("undo p --annotator ben", fails=True)
    assert re.match(r"Undoing: Corrected .* to “Said so.”", run("undo p --annotator ana"))
    assert re.fullmatch(r".*Ana  Undid: Corr.*\n.*\(undone\)\n", run("history p --annotator ANA"))
    run("redo p --annotator ana")
    assert "nothing to redo" in run("redo p --annotator ana", fails=True)
    assert "Said so." in read_corpus("p").utterances.text
    run("import p s.csv")
    assert "sets aside 1 answer" in run(f"split p {id_} --at so")


def test_a_restart_brings_back_no_act_that_was_renamed_or_removed(run):
    run("acts p --rename thanks gratitude --remove statement")
    before = run("acts p")
    assert "'statement', 'thanks'" in run(f"label p --acts {ACTS} --port 0")
    assert run("acts p") == before


def test_only_the_user_says_where_the_recordings_are(run, tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "mine"))
    assert "--audio" in run("init q --data talk.csv --audio recordings", fails=True)
    Path("recordings").mkdir()
    run("init q --data talk.csv --audio recordings")
    run("label p --audio recordings --port 0")
    for name in "pq":
        with Project.open(name) as project:
            assert project.audio == tmp_path / "recordings"
    monkeypatch.setenv("XDG_STATE_HOME", str(tmp_path / "someone else's"))
    with Project.open("q") as project:
        assert project.audio is None


def test_missing_values_from_r_are_no_act(run):
    Path("r.csv").write_text('"text","act"\n"Hi.","greeting"\n"Is it?",NA\n"Yes.",NA\n')
    run("init q --data r.csv --acts greeting,question")
    assert read_corpus("q").acts.tolist() == ["greeting", "", ""]
