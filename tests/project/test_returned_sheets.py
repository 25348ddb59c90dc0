"""A file means what it meant when it was written, whatever is left of it."""

import pandas as pd
import pytest

from activedac.errors import UserError
from activedac.project import Project
from activedac.readers import read_table, write_table

BARE = ["id", "act"]
whole_or_bare = pytest.mark.parametrize("columns", [slice(None), BARE], ids=["whole", "bare"])


@pytest.fixture
def project(create, calls, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return create(calls([0]), "x,y,z")


def written(project, person, name, command="suggest", **options):
    with Project.open(project.path, person) as theirs:
        getattr(theirs, command)(name, **options)


def returned(project, name, acts, columns=slice(None), **options):
    """Fill in the first rows, in the order of their ids, and import the file."""
    table = read_table(name).sort_values("id")
    table["act"] = [*acts, *[""] * (len(table) - len(acts))]
    write_table(table[columns], f"back-{name}")
    return project.import_sheet(f"back-{name}", **options)


def answers(project):
    return project.answers()[["annotator", "act", "kind"]].agg(" ".join, axis=1).tolist()


@whole_or_bare
def test_two_sheets_of_the_same_rows_each_keep_their_tag_set(project, columns):
    written(project, "ana", "mon.csv")
    project.acts.rename("x", "w")
    project.acts.rename("y", "x")
    written(project, "ana", "tue.csv")
    returned(project, "mon.csv", ["x"], columns)
    returned(project, "tue.csv", ["", "x"], columns)
    assert answers(project) == ["ana w answer", "ana x answer"]


def test_identical_bare_sheets_are_each_their_own_persons(project):
    project.configure(overlap=1)
    for person in ("ana", "ben"):
        written(project, person, f"{person}.csv")
    for person in ("ben", "ana"):
        returned(project, f"{person}.csv", ["x"], BARE)
    assert answers(project) == ["ben x answer", "ana x answer"]
    assert project.item(read_table("ben.csv")["id"][0]).id == read_table("ana.csv")["id"][0]


def test_a_few_rows_that_could_be_either_persons_are_refused(project):
    project.configure(overlap=1)
    written(project, "ana", "ana.csv", n=3)
    written(project, "ben", "ben.csv")
    write_table(read_table("ana.csv")[BARE][:1].assign(act="x"), "one.csv")
    with pytest.raises(UserError, match="each of 'ana', 'ben'"):
        project.import_sheet("one.csv")
    assert project.import_sheet("one.csv", "ben").added == 1


@whole_or_bare
def test_an_annotators_sheet_never_becomes_a_review(project, columns):
    written(project, "ana", "s.csv")
    returned(project, "s.csv", "xxxxx", columns)
    written(project, "rev", "r.csv", "review_sheet")
    returned(project, "s.csv", "xxxxy", columns)
    assert answers(project) == ["ana x answer"] * 4 + ["ana y answer"]
    assert returned(project, "r.csv", ["z", "skip"], columns).decided == 1
    assert answers(project)[5:] == ["rev z decision"] and project.item(1).act == "x"


@whole_or_bare
@pytest.mark.parametrize("second", ["rev", "other"])
def test_an_old_review_never_overrides_a_newer_one(project, columns, second):
    project.answer(0, "x")
    written(project, "rev", "old.csv", "review_sheet", act="x")
    written(project, second, "new.csv", "review_sheet", act="x")
    returned(project, "new.csv", "y", columns)
    assert len(returned(project, "old.csv", "z", columns).kept) == 1
    written(project, "rev", "last.csv", "review_sheet", act="y")
    assert returned(project, "last.csv", "z", columns).decided == 1


@pytest.mark.parametrize("columns", [BARE, [*BARE, "annotator"], [*BARE, "text", "status"]])
@pytest.mark.parametrize("rows", [2, 5])
def test_an_edit_in_a_trimmed_export_is_the_importers(project, columns, rows):
    written(project, "ana", "s.csv")
    returned(project, "s.csv", "xxxxx")
    project.export_to("e.csv")
    write_table(read_table("e.csv")[:rows], "e.csv")
    returned(project, "e.csv", "xyxxx"[:rows], columns)
    assert answers(project) == ["ana x answer"] * 5 + ["a y answer"]


def test_an_export_of_answers_keeps_its_people_skips_and_decisions(project, create, calls):
    project.answer(0, "x", "ana")
    project.answer(0, "y", "ben")
    project.skip(1, "ben")
    project.decide(0, "z", "ana")
    project.export_to("all.csv", answers=True)
    for target in (project, twin := create(calls([0]), "x,y,z"), twin):
        target.import_sheet("all.csv")
        assert answers(target) == ["ana x answer", "ben y answer", "ben  skip", "ana z decision"]


def test_an_export_marks_a_dispute_until_it_is_decided(project):
    project.answer(0, "x", "ana")
    project.answer(0, "y", "ben")
    assert project.export()["disputed"].tolist() == ["yes", "", "", "", ""]
    project.decide(0, "y")
    assert not project.export()["disputed"].any()


@pytest.mark.parametrize("change", [lambda t: t.rename("x", "y"), lambda t: t.remove("x")])
def test_what_was_typed_meanwhile_counts_once_a_change_of_acts_is_undone(project, change):
    written(project, "ana", "s.csv")
    change(project.acts)
    returned(project, "s.csv", "xy")
    project.acts.undo()
    assert answers(project) == ["ana x answer", "ana y answer"]


def test_a_sheet_from_before_a_correction_is_taken_and_replaced(project):
    written(project, "a", "s.csv")
    project.correct(0, "Entirely different words.", "C")
    write_table(read_table("s.csv").assign(act="x"), "s.csv")
    result = project.import_sheet("s.csv")
    assert (result.added, result.ignored) == (5, [])
    assert project.suggest("s.csv").rows == 0


def test_a_mark_that_the_project_never_wrote_is_refused(project):
    write_table(pd.DataFrame({"id": [f"{project.item(0).id}-s7"], "act": "x"}), "s.csv")
    with pytest.raises(UserError, match="did not write"):
        project.import_sheet("s.csv")


@pytest.mark.parametrize("name", ["e.csv", "e.xlsx", "copy.project", "sheet.xlsx"])
def test_the_files_of_a_private_project_are_private(project, tmp_path, name):
    project.path.chmod(0o600)
    (project.suggest if name.startswith("sheet") else project.export_to)(name)
    assert (tmp_path / name).stat().st_mode & 0o077 == 0


def test_an_export_keeps_meaning_a_removed_act_whose_name_another_has_taken(project, tmp_path):
    project.answer(0, "x")
    table = project.export()
    table.to_csv(path := tmp_path / "export.csv", index=False)
    project.acts.remove("x")
    project.acts.rename("y", "x")
    before = project.history()
    project.import_sheet(path)
    assert project.history() == before
