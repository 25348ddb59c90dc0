import numpy as np
import pytest

from activedac.errors import UserError
from activedac.project import UnknownRow


def test_a_decision_beats_the_majority_which_beats_the_earliest(project):
    assert project.skip(0, "s").status == "skipped"
    assert project.answer(0, "x", "a").act == "x"
    tied = project.answer(0, "y", "b")
    assert (tied.act, tied.annotator, tied.own_act) == ("x", "a", "y")
    assert (project.answer(0, "y", "c").annotator, project.progress()["disputed"]) == ("b", 1)
    project.decide(0, "z", "r")
    late = project.answer(0, "y", "d")
    assert (late.act, late.decided, project.progress()["disputed"]) == ("z", True, 0)
    assert [a.annotator for a in late.answers] == ["s", "a", "b", "c", "d", "r"]
    assert project.answer(0, "x", "r").act == "x"
    assert project.withdraw(0, "r").act == "y"


def test_a_person_corrects_the_data_and_undo_restores_it(create, calls):
    project = create(calls([0]).assign(act=["x", "y", "", "", ""]))
    assert (project.answer(0, "y").act, project.progress()["disputed"]) == ("y", 0)
    project.undo()
    assert (project.item(0).act, project.undo()) == ("x", None)


def test_a_row_is_named_by_item_row_or_id_and_an_act_in_any_case(project):
    item = project.item(np.int64(7))
    assert project.answer(item.id.upper(), " X ").row == project.item(item).row == 7
    for unknown in (40, -1, 10**30, "bbbbb-1", "seven"):
        with pytest.raises(UnknownRow):
            project.answer(unknown, "x")
    for act in ("w", "", "\ud800"):
        with pytest.raises(UserError):
            project.answer(0, act)
    assert len(project.answers()) == 1
