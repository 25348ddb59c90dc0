import pytest

from activedac.errors import UserError
from activedac.project import Conflict


@pytest.fixture
def project(project):
    for row, act in enumerate("xxyz"):
        project.answer(row, act, f"person {row}")
    return project


def counts(project):
    return {act.name: act.count for act in project.acts}


@pytest.mark.parametrize(
    ("edit", "after", "pending"),
    [
        (lambda acts: acts.add(" w  w "), {"x": 2, "y": 1, "z": 1, "w w": 0}, 0),
        (lambda acts: acts.rename("X", "w"), {"w": 2, "y": 1, "z": 1}, 0),
        (lambda acts: acts.rename("x", "X"), {"X": 2, "y": 1, "z": 1}, 0),
        (lambda acts: acts.rename("x", "Y"), {"y": 3, "z": 1}, 0),
        (lambda acts: acts.remove("x"), {"y": 1, "z": 1}, 2),
        (lambda acts: acts.split("x", ["x", "w"]), {"y": 1, "z": 1, "x": 0, "w": 0}, 2),
        (lambda acts: acts.describe("x", "Text", ["Hi"]), {"x": 2, "y": 1, "z": 1}, 0),
    ],
)
def test_each_edit_can_be_undone_and_no_answer_changes(project, edit, after, pending):
    acts, answers = list(project.acts), project.answers()
    edit(project.acts)
    assert counts(project) == after and project.progress()["progress"]["pending"] == pending
    kept = ["id", "annotator", "time"]
    assert (
        project.answers()[kept].to_numpy().tolist() == answers[kept][pending:].to_numpy().tolist()
    )
    project.acts.undo()
    assert list(project.acts) == acts and project.answers().equals(answers)
    with pytest.raises(UserError, match="no change"):
        project.acts.undo()


def test_merges_chain_settle_disputes_and_unwind_in_order(project):
    project.answer(0, "y", "b")
    project.acts.rename("x", "y")
    assert project.progress()["disputed"] == 0
    project.acts.rename("y", "z")
    assert project.answer(9, "x").act == "z" and counts(project) == {"z": 5}
    project.acts.undo()
    project.acts.undo()
    assert counts(project) == {"x": 3, "y": 1, "z": 1} and project.progress()["disputed"] == 1


def test_the_rows_of_a_removed_act_are_asked_again_also_of_their_authors(project):
    project.answer(2, "z", "b")
    project.decide(2, "x", "reviewer")
    assert "2 utterances" in project.acts.remove("x")
    assert [project.claim(tab, "person 0").row for tab in "ab"] == [0, 1]
    assert project.item(2).act == "y"
    with pytest.raises(UserError, match="no act 'x'"):
        project.answer(0, "x")


def test_undo_loses_no_answer_given_since(project):
    project.acts.split("x", ["x", "w"])
    project.answer(0, "w", "person 0")
    project.answer(9, "x")
    assert "Kept 'w'" in project.acts.undo()
    assert counts(project) == {"x": 2, "y": 1, "z": 1, "w": 1}


@pytest.mark.parametrize(
    ("name", "content", "examples"),
    [
        (
            "a.csv",
            'Act,Definition,Examples\nX,Asks: why,"Is it? | Why?"\nw,,\n',
            ("Is it?", "Why?"),
        ),
        ("a.tsv", "name\tdescription\texample\nx\tAsks: why\tIs it?\nw\t\t\n", ("Is it?",)),
        ("a.txt", "x: Asks: why\n\nw\n", ()),
        ("a.md", "# Acts\n- **x** - Asks: why\n- w\n", ()),
        ("a.json", '{"x": "Asks: why", "w": ""}', ()),
        ("a.json", '{"x": {"description": "Asks: why", "examples": ["a|b"]}, "w": {}}', ("a|b",)),
        (
            "a.jsonl",
            '{"name":"x","description":"Asks: why","examples":["a"]}\n{"name":"w"}',
            ("a",),
        ),
    ],
)
def test_a_codebook_adds_and_describes_acts_in_one_step(project, tmp_path, name, content, examples):
    (tmp_path / name).write_text(content)
    project.acts.load(tmp_path / name)
    first = next(iter(project.acts))
    assert (first.description, first.examples) == ("Asks: why", examples)
    assert project.acts.names() == ["x", "y", "z", "w"]
    project.acts.undo()
    assert project.acts.last_change() is None


def test_the_parts_of_a_split_act_start_with_its_description(project):
    project.acts.describe("x", "Asks.", ["Why?"])
    project.acts.split("x", ["x", "w", "y"])
    described = {act.name: (act.description, act.examples) for act in project.acts}
    assert [described[name] for name in "xwy"] == [("Asks.", ("Why?",)), ("Asks.", ()), ("", ())]


def test_a_stale_description_is_refused(project):
    project.acts.by("b").describe("x", "Asks.", seen=("", []))
    with pytest.raises(Conflict, match="meanwhile"):
        project.acts.describe("x", "", ["Why?"], seen=("", []))


def test_undoing_a_codebook_frees_the_tag_set_again(create, calls, tmp_path):
    project = create(calls([0]))
    (tmp_path / "acts.txt").write_text("x: Asks.\n")
    project.acts.load(tmp_path / "acts.txt")
    project.undo()
    (tmp_path / "s.csv").write_text(f"id,act\n{project.item(0).id},w\n")
    assert project.import_sheet(tmp_path / "s.csv").new_acts == ["w"]


def test_an_acts_id_means_the_same_act_after_a_colleagues_changes(project):
    x, y, z = (project.acts.with_id(act.id) for act in project.acts)
    project.acts.rename("x", "z")
    project.acts.rename("y", "x")
    assert [project.answer(9, act).act for act in (x, y, z)] == ["z", "x", "z"]
    project.acts.remove("x")
    with pytest.raises(Conflict):
        project.answer(9, y)


def test_splits_of_one_name_unwind_with_the_answers_given_after_each(project):
    for row in (8, 9):
        project.acts.split("x", ["x"])
        project.answer(row, "x")
    project.acts.undo()
    project.acts.undo()
    assert counts(project) == {"x": 4, "y": 1, "z": 1}
