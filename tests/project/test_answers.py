import random
from collections import Counter

import numpy as np
import pytest

from activedac.errors import UserError
from activedac.project import UnknownRow
from activedac.project.store import answers, queue
from activedac.project.store.corpus import read_pool
from activedac.project.store.replay import Replay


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


def test_undo_never_brings_a_mistake_back_or_touches_another_person(project):
    project.answer(0, "x")
    project.answer(1, "x")
    project.answer(0, "y")
    project.answer(0, "y")
    project.answer(2, "z", "b")
    assert project.undo(expected=project.last_answer() - 1) is None
    undone = [project.undo(tab="t") for _ in range(3)]
    assert [(u.row, u.act, u.restored) for u in undone] == [
        (0, "y", "x"),
        (1, "x", None),
        (0, "x", None),
    ]
    assert project.undo() is None and project.item(2).act == "z"
    assert (project.claim("t").row, project.claim("other").row) == (0, 1)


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


@pytest.mark.parametrize("seed", range(4))
def test_counts_and_history_follow_any_sequence_of_changes(create, calls, seed):
    project, chance = create(calls(range(8)), "x,y,z", overlap=0.3), random.Random(seed)
    db, pool = project._db, read_pool(project._db)
    replay = Replay(db, pool)
    for _ in range(150):
        row, person, names = chance.randrange(30), chance.choice("abc"), project.acts.names()
        act, other = chance.choice(names), chance.choice([*names, f"new{chance.random()}"])
        changes = [
            *[(project.answer, row, act, person)] * 8,
            (project.skip, row, person),
            (project.decide, row, act, person),
            (project.withdraw, row, person),
            (project.undo, person),
            (queue.add_batch, db, chance.sample(range(40), 3), "margin", [1] * 3),
            (project.acts.rename, act, other),
            (project.acts.split, act, [other, "x"]),
            (project.acts.undo,) if project.acts.last_change() else (replay.catch_up,),
            *[(replay.catch_up,)] * 3,
        ]
        change, *arguments = chance.choice(changes)
        change(*arguments)
    standing, history, state = project.corpus().acts, replay.catch_up(), project.progress()
    assert [history.act_of(row) or "" for row in range(40)] == standing.tolist()
    assert +Counter(dict(state["counts"])) == Counter(filter(None, standing))
    assert len(set(project.acts.names())) == len(state["counts"])
    assert state["progress"]["unasked"] == 40 - history.asked_count
    assert state["progress"].pop("total") == sum(state["progress"].values())
    items = list(map(tuple, db.run("SELECT * FROM items")))
    answers.update_items(db)
    assert list(map(tuple, db.run("SELECT * FROM items"))) == items
