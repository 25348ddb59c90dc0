import openpyxl
import pandas as pd
import pytest

from activedac.errors import UserError
from activedac.project import Project
from activedac.readers import read_table, write_table


@pytest.fixture(autouse=True)
def in_a_folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


def edit(name, change, out=None):
    write_table(change(read_table(name)), out or name)


def fill(name, act, out=None):
    edit(name, lambda sheet: sheet.assign(act=act), out)


def sheet_for(project, person, size):
    with Project.open(project.path, person) as theirs:
        theirs.suggest(f"{person}.csv", size)
    return set(read_table(f"{person}.csv")["id"])


def test_copies_of_one_sheet_keep_each_persons_answers(project):
    project.suggest("s.csv", 4)
    for person, acts in {"b": "xxxx", "c": "xxyy", "d": "xxxy"}.items():
        fill("s.csv", list(acts), f"{person}.csv")
        result = project.import_sheet(f"{person}.csv", person)
    assert (result.added, len(result.corrected)) == (3, 1)
    assert (
        project.import_sheet("d.csv").unchanged == project.import_sheet("d.csv", "d").unchanged == 4
    )
    assert project.answers()["annotator"].value_counts().to_dict() == {"b": 4, "c": 4, "d": 4}
    assert [project.item(id_).act for id_ in read_table("s.csv")["id"]] == list("xxxy")
    assert len(project.import_sheet("c.csv", "c", overwrite=True).corrected) == 1


@pytest.mark.parametrize("columns", [slice(None), ["id", "act"]])
def test_sheets_overlap_before_either_comes_back(create, calls, columns):
    project = create(calls(range(8)), "x,y", overlap=0.2)
    first, second, third = (sheet_for(project, person, 10) for person in "bcd")
    assert len(first & second) == 2 and not first & third
    for person in "bc":
        edit(f"{person}.csv", lambda sheet: sheet.assign(act="x")[columns])
    project.import_sheet("b.csv")
    with pytest.raises(UserError, match="never imported"):
        sheet_for(project, "c", 10)
    project.import_sheet("c.csv")
    assert project.answers()["annotator"].value_counts().to_dict() == {"b": 10, "c": 10}


def test_an_export_that_comes_back_gives_nobody_elses_answers_a_new_author(project):
    project.answer(0, "x", "b")
    project.answer(1, "x", "b")
    project.skip(2, "b")
    project.export_to("e.csv")
    table = read_table("e.csv")
    assert table["status"][1:4].tolist() == ["labelled", "skipped", "unasked"]
    assert table["annotator"][1:4].tolist() == ["b", "b", ""] and pd.Timestamp(table["time"][0]).tz
    fill("e.csv", ["x", "y", "", "z", *[""] * 36])
    result = project.import_sheet("e.csv", "c")
    assert (result.unchanged, result.added, len(result.outvoted)) == (1, 2, 1)
    assert project.answers()["annotator"].tolist() == list("bbbcc")


def test_a_blanked_act_and_an_edited_text_are_named(project):
    ids = [project.answer(row, "x").id for row in (0, 1)]
    project.export_to("e.csv")
    project.answer(5, "x")
    edit(
        "e.csv",
        lambda e: e.assign(act=["", "x", *[""] * 38]).replace(
            "Call 0 has turn 1.", "Call 0 has turn 1?"
        ),
    )
    result = project.import_sheet("e.csv")
    assert [line.split()[0] for line in (*result.kept, *result.ignored)] == ids
    assert project.item(0).act == "x"
    project.import_sheet("e.csv", overwrite=True)
    assert [project.item(row).act for row in (0, 1, 5)] == [None, "x", "x"]


def test_a_garbled_act_never_replaces_a_good_one(create):
    acts = ["Afirmación", "Negación", "Pregunta", ""]
    project = create(pd.DataFrame({"text": ["Eso es", "No", "¿A qué hora?", "Vale"], "act": acts}))
    project.export_to("e.csv")
    write_table(read_table("e.csv").map(lambda cell: cell.encode().decode("cp1252")), "excel.csv")
    result = project.import_sheet("excel.csv")
    assert (result.unchanged, result.ignored) == (3, [])
    fill("e.csv", ["Afirmaci?n", *acts[1:3], "Nueva"])
    with pytest.raises(UserError, match="'Afirmaci\\?n'.*Nothing was imported"):
        project.import_sheet("e.csv")
    assert project.corpus().acts.tolist() == acts and len(project.acts.names()) == 3
    assert project.import_sheet("e.csv", add_acts=True).new_acts == ["Afirmaci?n", "Nueva"]


def test_a_sheet_means_the_acts_as_they_were_when_it_went_out(project):
    project.suggest("s.csv", 4)
    fill("s.csv", list("xyzx"))
    ids = read_table("s.csv")["id"]
    for old, new in ("xw", "yx"):
        project.acts.rename(old, new)
    project.acts.split("z", ["z", "v"])
    project.split(ids[3], "has")
    assert len(project.import_sheet("s.csv").ignored) == 2
    assert [project.item(id_).act for id_ in ids[:3]] == ["w", "x", None]


def test_an_old_export_does_not_relabel_the_rows_of_a_split_act(project):
    project.answer(0, "x")
    project.export_to("e.csv")
    project.acts.split("x", ["x", "w"])
    assert len(project.import_sheet("e.csv").ignored) == 1 and project.item(0).act is None


@pytest.mark.parametrize("columns", [slice(None), ["id", "act"]])
def test_a_review_sheet_brings_decisions(project, columns):
    for row in range(10):
        project.answer(row, "xy"[row % 2], "b")
    project.answer(7, "x", "c")
    project.review_sheet("r.csv", 3)
    sheet = read_table("r.csv")
    assert sheet.loc[0, ["current_act", "answers", "reason"]].tolist() == [
        "y",
        "b: y; c: x",
        "disputed",
    ]
    write_table(sheet.assign(act=["z", sheet["current_act"][1], ""])[columns], "r.csv")
    assert project.import_sheet("r.csv").decided == 2 and project.item(7).act == "z"
    project.decide(7, "x", "d")
    assert project.import_sheet("r.csv").decided == 0 and project.item(7).act == "x"
    assert project.review_sheet("r.csv", 50).rows == 8
    assert project.review_sheet("r.csv", 2, by="b", act="y").matches == 5


@pytest.mark.parametrize("size", [1, 5])
def test_a_sheet_shows_descriptions_and_examples(project, size):
    project.acts.describe("x", "Asks.", ["Is it?"])
    project.acts.describe("z", "Thanks.")
    project.suggest("s.xlsx", size)
    shown = " | ".join(filter(None, read_table("s.xlsx")["codebook"]))
    assert shown == "x: Asks. Examples: “Is it?” | z: Thanks."


def in_workbook(change):
    def apply(name):
        book = openpyxl.load_workbook(name)
        change(book)
        book.save(name)

    return apply


def in_table(change):
    return lambda name: edit(name, change)


ADDITIONS = {
    "notes": in_table(lambda t: t.assign(notes=["unsure", *[""] * (len(t) - 1)])),
    "text": in_table(lambda t: t.assign(text=t["text"].str.replace(".", "?"))),
    "speaker": in_table(lambda t: t.assign(speaker="C")),
    "guess": in_table(lambda t: t.assign(**dict.fromkeys(t.filter(regex="sugg|predicted"), "z"))),
    "footer": in_table(lambda t: pd.concat([t, pd.DataFrame({"text": ["Checked."]})]).fillna("")),
    "title": in_workbook(lambda b: (b.active.insert_rows(1), b.active.cell(1, 1, "Week 3"))),
    "worksheet": in_workbook(lambda b: b.create_sheet("notes").append(["Ask about this"])),
    "comment": in_workbook(
        lambda b: setattr(b.active["C3"], "comment", openpyxl.comments.Comment("Why?", "b"))
    ),
}


@pytest.mark.parametrize("command", ["suggest", "export_to"])
@pytest.mark.parametrize("addition", [None, *ADDITIONS])
def test_an_imported_file_is_replaced_only_if_the_project_has_all_of_it(project, command, addition):
    write = getattr(project, command)
    project.answer(0, "x")
    project.answer(1, "y")
    write("f.xlsx")
    edit("f.xlsx", lambda t: t.assign(act=[*t["act"][:-2], "x", "skip"])[::-1])
    with pytest.raises(UserError, match="never imported"):
        write("f.xlsx")
    if addition:
        ADDITIONS[addition]("f.xlsx")
    project.import_sheet("f.xlsx")
    if addition:
        with pytest.raises(UserError, match="force"):
            write("f.xlsx")
    write("f.xlsx", force=bool(addition))


def test_another_projects_export_is_not_replaced(create, calls):
    first, twin = (create(calls([0])) for _ in range(2))
    first.export_to("e.csv")
    for write in (twin.export_to, twin.suggest, first.suggest):
        with pytest.raises(UserError, match="force"):
            write("e.csv")


def test_a_removed_act_comes_back_only_when_asked_for(project):
    project.suggest("s.csv", 2)
    fill("s.csv", "z")
    project.acts.remove("z")
    assert len(project.import_sheet("s.csv").ignored) == 2 and "z" not in project.acts.names()
    assert project.import_sheet("s.csv", add_acts=True).added == project.search(act="z").total == 2


def test_the_sheets_own_person_counts_after_someone_else_returned_a_copy(project):
    project.suggest("s.csv", 3)
    fill("s.csv", list("xxy"), "b.csv")
    fill("s.csv", list("xxx"))
    project.import_sheet("b.csv", "b")
    project.suggest("b.csv", 3)
    assert project.import_sheet("s.csv").added == project.search(by="a").total == 3


def test_an_edited_export_is_not_credited_to_whoever_has_the_row_on_a_sheet(project):
    sheet_for(project, "b", 40)
    project.export_to("e.csv")
    fill("e.csv", "x")
    project.import_sheet("e.csv")
    assert project.annotators() == ["a"]


def test_decisions_that_only_confirm_are_work_too(project):
    project.answer(0, "x")
    project.review_sheet("r.csv")
    fill("r.csv", "x")
    with pytest.raises(UserError, match="never imported"):
        project.review_sheet("r.csv")
