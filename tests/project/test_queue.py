import time

import pytest

from activedac.project.store import queue


@pytest.fixture
def queued(create, calls):
    def queued(**settings):
        project = create(calls(range(8)), "x,y,z", audit=0, **settings)
        queue.add_batch(project._db, list(range(20)), "seed")
        return project

    return queued


def answer_all(project, person, act):
    rows = []
    while item := project.claim(person, person):
        rows.append(project.answer(item, act, person).row)
    return rows


def test_tabs_get_different_items_until_one_leaves_or_goes_silent(queued, monkeypatch):
    project, start = queued(), time.time()
    assert [project.claim(tab).row for tab in "abab"] == [0, 1, 0, 1]
    project.release("a")
    assert project.claim("c").row == 0 and not project.hold("a", 0)
    monkeypatch.setattr(time, "time", lambda: start + queue.HOLD_SECONDS / 2)
    assert project.hold("b", 1)
    monkeypatch.setattr(time, "time", lambda: start + queue.HOLD_SECONDS + 5)
    assert [project.claim(tab).row for tab in "de"] == [0, 2]
    project.answer(1, "x", "someone")
    assert not project.hold("b", 1)


def test_a_share_of_the_items_goes_to_one_more_person(queued):
    project = queued(overlap=0.25)
    assert answer_all(project, "a", "x") == list(range(20))
    assert project.claim("nameless") is None
    assert len(answer_all(project, "b", "y")) == project.progress()["disputed"] == 5
    assert answer_all(project, "c", "z") == []
    project.configure(overlap=1)
    assert len(answer_all(project, "c", "z")) == 15


def test_a_second_opinion_is_blind(queued):
    project = queued(overlap=1)
    answer_all(project, "a", "z")
    item = project.claim("b", "b")
    assert (item.status, item.act, item.annotator, item.answers) == ("pending", None, None, [])
    assert {turn.act for turn in item.conversation} == {None}
    assert {hit.act for hit in project.search("Call", annotator="b").hits} == {None}
    assert project.search(act="z", annotator="b").total == 0
    assert project.search(by="a", annotator="b").total == 0
    assert project.search(act="z", annotator="a").total == 20
    assert project.answer(item, "x", "b").act == "z"


def test_a_second_opinion_keeps_the_suggestions_from_before_the_first(demo_project):
    project = demo_project(given=100, overlap=1)
    first = project.next_items(10)
    for item in first:
        project.answer(item, item.acts[5])
    project.annotator = "b"
    assert [item.acts[:5] for item in project.next_items(10)] == [item.acts[:5] for item in first]


def test_without_a_model_only_a_few_random_items_are_asked(project):
    assert len(answer_all(project, "a", "x")) == queue.AUDIT_ADVANCE + 1
