import pandas as pd
import pytest

from activedac.errors import UserError
from activedac.project import Conflict


def acts_of(project, rows):
    return [project.item(row).act for row in rows]


def imported(project, path, acts, **options):
    ids = [project.item(row).id for row in acts]
    pd.DataFrame({"id": ids, "act": acts.values()}).to_csv(path, index=False)
    return project.import_sheet(path, **options)


CHANGES = {
    "same act": lambda p, _: p.answer(0, "x"),
    "pass over": lambda p, _: p.pass_over(0),
    "new act": lambda p, _: p.answer(1, "w", add_act=True),
    "split": lambda p, _: p.split(0, "has"),
    "merge": lambda p, _: p.acts.rename("x", "y"),
    "removal": lambda p, _: p.acts.remove("x"),
    "correction": lambda p, _: p.correct(0, "Other words.", "C"),
    "import": lambda p, at: imported(p, at / "s.csv", {0: "y", 1: "v"}, add_acts=True),
    "add": lambda p, _: p.add(pd.DataFrame({"dialogue": "n", "text": ["Hi."], "act": "w"})),
}


@pytest.mark.parametrize("change", CHANGES)
def test_undo_takes_back_the_last_change_whole_and_redo_restores_it(project, tmp_path, change):
    def state():
        corpus = project.corpus()
        return corpus.digest(), project.acts.names(), project.answers().to_csv()

    project.answer(0, "x")
    before = state()
    CHANGES[change](project, tmp_path)
    after, announced = state(), project.next_undo()
    assert project.undo() == announced and state() == before
    assert project.redo().summary == announced.summary and state() == after
    assert project.redo() is None
    assert [entry.step for entry in project.history(limit=3)] == ["redo", "undo", "do"]


def test_each_person_and_tab_has_its_own_undo(project):
    for row, (person, tab) in enumerate([("Ana", "left"), ("ana", "right"), ("ben", "left")]):
        project.answer(row, "x", person, tab)
    last = project.next_undo("ANA", "left")
    assert project.undo("ana", "left", expected=last.id).row == 0
    assert project.undo("ana", "right", expected=last.id) is None
    assert project.undo("ana", "left") is project.redo("ana", "right") is project.undo() is None
    assert acts_of(project, range(3)) == [None, "x", "x"] and project.claim("left").row == 0
    assert project.annotators() == ["Ana", "ben"]
    project.answer(5, "y", "ana", "left")
    assert project.redo("ana", "left") is None
    assert [change.row for change in project.history("ana")] == [5, 0, 1, 0]


@pytest.mark.parametrize(
    ("first", "later", "reason"),
    [
        (lambda p: p.split(0, "has"), lambda p: p.answer(40, "x", "b"), "later answers by 'b'"),
        (lambda p: p.acts.add("w"), lambda p: p.answer(0, "w", "b"), "later answers by 'b'"),
        (lambda p: p.answer(0, "x"), lambda p: p.split(0, "has", "b"), "taken its place"),
        (lambda p: p.correct(0, "Hi"), lambda p: p.correct(0, "Ho", None, "b"), "b did this"),
        (lambda p: p.acts.rename("x", "w"), lambda p: p.acts.by("b").add("x"), "two acts"),
        (lambda p: p.acts.add("w"), lambda p: p.acts.by("b").rename("x", "w"), "later change"),
        (lambda p: p.add(["Hi."]), lambda p: p.add(["Ho."], annotator="b"), "added since"),
    ],
)
def test_an_undo_that_would_harm_later_work_says_why_and_does_nothing(
    project, first, later, reason
):
    first(project)
    later(project)
    before = project.history(), project.corpus().digest(), list(project.acts)
    with project.transaction(), pytest.raises(Conflict, match=reason):
        project.undo()
    assert (project.history(), project.corpus().digest(), list(project.acts)) == before
    assert project.undo("b") and project.undo()


@pytest.mark.parametrize("person", ["a", "b"])
def test_an_import_is_undone_by_whoever_ran_it_or_whose_it_was(project, tmp_path, person):
    imported(project, tmp_path / "s.csv", {0: "x", 1: "y"}, annotator="b")
    assert "2 answers by 'b' from s.csv" in project.undo(person).summary
    assert len(project.import_sheet(tmp_path / "s.csv").kept) == 2
    assert acts_of(project, [0, 1]) == [None, None]
    assert project.redo(person) and acts_of(project, [0, 1]) == ["x", "y"]


def test_the_first_data_is_never_undone(create, calls):
    project = create(calls([0]).assign(act="x"))
    assert project.undo() is None and project.history()[0].kind == "create"


def test_a_reviewer_is_told_of_a_decision_made_meanwhile(project):
    on_screen = project.answer(0, "x")
    project.decide(0, "y", "b")
    with pytest.raises(Conflict, match="b decided on 'y'"):
        project.decide(on_screen, "z", "c")
    assert project.decide(project.item(0), "z", "c").act == "z"


def test_a_log_that_names_another_field_is_refused(project):
    project.acts.add("w")
    project._db.run("UPDATE edits SET field = 'count'")
    with pytest.raises(UserError, match="damaged"):
        project.undo()
