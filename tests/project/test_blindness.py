import pytest

from activedac.project.store.corpus import current_answers, read_pool


@pytest.fixture
def project(create, calls):
    project = create(calls(range(2)), "x,y,z", overlap=1)
    for row in range(4):
        project.answer(row, "xy"[row % 2], "ana")
    return project


def blind(project, row):
    given = current_answers(project._db, read_pool(project._db))
    return given.loc[given["row"] == row].set_index("annotator")["blind_act"].to_dict()


def test_review_and_history_hide_what_waits_for_your_second_opinion(project):
    project.answer(1, "x", "ben")
    (item,) = project.review(annotator="Ben")
    assert item.row == 1 and [turn.act for turn in item.conversation[:3]] == [None, "y", None]
    assert len(project.review(annotator="ana")) == 4
    shown = [change.summary for change in project.history("ana", viewer="ben")]
    assert ["'" in summary for summary in shown] == [False, False, True, False]


def test_an_answer_that_was_changed_after_seeing_the_other_is_not_blind(project):
    project.answer(0, "z", "ana")
    project.answer(0, "y", "ben")
    project.answer(0, "y", "ana")
    assert blind(project, 0) == {"ana": "z", "ben": "y"}
    project.answer(1, "x", "ben")
    project.undo("ben")
    project.answer(1, "y", "ben")
    assert blind(project, 1) == {"ana": "y", "ben": "x"}


def test_a_name_in_another_case_gives_no_second_opinion(project):
    assert project.item(0, "ANA").act == "x" and project.answer(0, "y", "Ana").act == "y"
    assert blind(project, 0) == {"ana": "y"}
