import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import pandas as pd
import pytest

from activedac.errors import UserError
from activedac.project import Project, migrations, opening
from activedac.readers import read_table, write_table

TEAM = Path(__file__).parents[1] / "stored/version1/team"


@pytest.fixture
def path(tmp_path):
    """A format 1 project with three people, overrulings, undos, a dense column and a sheet out."""
    return shutil.copytree(TEAM, tmp_path / "team") / "team.project"


def query(path, sql):
    with closing(sqlite3.connect(path)) as database:
        return database.execute(sql).fetchall()


def test_every_answer_keeps_its_id_author_and_time(path):
    old = query(path, "SELECT id, row, status, act, annotator, time, via FROM answers")
    stood = query(path, "SELECT row, status, act, answer FROM items")
    with Project.open(path) as project:
        items = [project.item(row) for row, *_ in stood]
    assert [(i.row, i.status, i.act) for i in items] == [item[:3] for item in stood]
    assert all(i.answer == item[3] for i, item in zip(items, stood, strict=True) if i.answer)
    names = "(SELECT name FROM acts WHERE id = answers.acts ->> 0)"
    assert query(path, f"SELECT id, row, status, {names}, annotator, time, via FROM answers") == old


def test_the_export_and_the_estimate_are_as_they_were(path):
    before = read_table(path.with_name("exported.csv")).drop(
        columns=["predicted_act", "confidence"]
    )
    ((sample_size,),) = query(path, "SELECT value FROM notes WHERE name = 'drawn'")
    with Project.open(path) as project:
        pd.testing.assert_frame_equal(project.export()[before.columns], before, check_dtype=False)
        assert project.corpus().dense_names == ("pitch",) and project.settings.before == 1
        assert project.search("CAFE").total == 1
        assert 10 <= len(project.random_rows()) <= int(sample_size)


def test_sheets_still_count_for_their_annotators_after_a_rename(path):
    out = path.with_name("third.csv")
    with Project.open(path) as project:
        assert not {item.id for item in project.next_items(20)} & set(read_table(out)["id"])
        project.acts.rename(read_table(out)["act"][0], "renamed")
        result = project.import_sheet(out)
        assert (result.added, result.skipped, project.search(by="third").total) == (5, 1, 6)
        assert project.item(read_table(out)["id"][0]).act == "renamed"
        stale = project.import_sheet(path.with_name("first.csv"))
        assert (stale.added, stale.unchanged, len(stale.kept)) == (0, 34, 2)
        assert project.suggest(out, 3).rows == 3


def test_a_copy_is_kept_and_never_replaces_another_file(path):
    taken = path.with_name("team.project.format1")
    taken.write_text("mine")
    before = query(path, "SELECT * FROM answers")
    Project.open(path).close()
    assert taken.read_text() == "mine"
    assert query(path.with_name("team.project.format1-2"), "SELECT * FROM answers") == before
    assert query(path, "PRAGMA user_version") == [(3,)]


def test_a_failed_migration_changes_nothing(path, monkeypatch):
    def fail(db):
        upgrade(db)
        raise KeyboardInterrupt

    upgrade = migrations.STEPS[2]
    monkeypatch.setitem(migrations.STEPS, 2, fail)
    for _ in range(2):
        with pytest.raises(KeyboardInterrupt):
            Project.open(path)
    assert path.read_bytes() == (TEAM / path.name).read_bytes()
    assert len(list(path.parent.glob("*format1*"))) == 1


def test_an_old_project_that_is_read_only_can_still_be_read(path, monkeypatch):
    monkeypatch.setattr(opening.os, "access", lambda *_: False)
    with Project.open(path) as project:
        assert project.progress()["progress"]["labelled"] == 46
        with pytest.raises(UserError, match="writable"):
            project.skip(0)
    assert path.read_bytes() == (TEAM / path.name).read_bytes()


def test_a_stored_project_of_format_2_opens_whole_and_takes_its_sheet(tmp_path):
    folder = shutil.copytree(TEAM.parents[1] / "version2", tmp_path / "stored")
    before = read_table(folder / "exported.csv").drop(columns=["predicted_act", "confidence"])
    with Project.open(folder / "calls.project") as project:
        pd.testing.assert_frame_equal(project.export()[before.columns], before, check_dtype=False)
        project.import_sheet(folder / "sheet.csv")
        assert project.search(by="third", act="reply").total == 4


def test_the_history_of_format_2_can_be_undone_and_its_names_are_merged(tmp_path):
    folder = shutil.copytree(TEAM.parents[1] / "version2/team", tmp_path / "stored")
    with Project.open(folder / "team.project", "ana") as project:
        assert project.annotators() == ["Ana"]
        assert project.undo().summary.startswith("Answered 'check'") and project.item(4).act is None
        assert project.acts.undo() == "Undid: Renamed 'reply' to 'answer'."
        assert project.redo() and project.acts.names() == ["check", "inform", "answer"]


@pytest.mark.parametrize("columns", [slice(None), ["id", "act"]])
def test_sheets_of_format_2_keep_their_person_kind_and_tag_set(tmp_path, columns):
    folder = shutil.copytree(TEAM.parents[1] / "version2/team", tmp_path / "stored")
    with Project.open(folder / "team.project") as project:
        for name in ("ana.csv", "ben.csv", "review.csv", "ana.csv"):
            write_table(read_table(folder / name)[columns], tmp_path / name)
            project.import_sheet(tmp_path / name)
        given = project.answers().value_counts(["annotator", "act", "kind"]).to_dict()
    assert given == {
        ("Ana", "inform", "answer"): 2,
        ("Ana", "check", "answer"): 1,
        ("ben", "inform", "answer"): 2,
        ("rev", "check", "decision"): 2,
    }


def test_a_stored_project_of_format_3_keeps_its_log_and_takes_its_sheet(tmp_path):
    folder = shutil.copytree(TEAM.parents[1] / "version3", tmp_path / "stored")
    before = read_table(folder / "exported.csv").drop(columns=["predicted_act", "confidence"])
    with Project.open(folder / "calls.project", "first") as project:
        pd.testing.assert_frame_equal(project.export()[before.columns], before, check_dtype=False)
        assert project.redo().kind == "split" and project.undo() and project.undo().kind == "acts"
        assert project.import_sheet(folder / "sheet.csv").added == 3
        assert project.search(by="third", act="reply").total == 3
