import json

import numpy as np
import pandas as pd
import pytest

from activedac.guesses import Guesses
from activedac.project.engine import Engine
from activedac.project.store import audit, guesses, log
from activedac.project.worker import Worker
from activedac.readers import ReadOptions
from activedac.report.project import render_report

SIZE = 900


def store(project, cells, source="llm", rows=None):
    given = Guesses.of(source, project.dimensions[0], np.array(cells, dtype=object))
    with log.change(project._db, log.GUESSES, "a"):
        return guesses.record(project._db, [given], range(len(cells)) if rows is None else rows)


def stored(project):
    """The first answers of each source."""
    corpus = project.corpus()
    return {one.source: one.answers(corpus.dimensions[0])[:4].tolist() for one in corpus.guesses}


def answer(project, acts, rounds, size):
    asked = []
    for _ in range(rounds):
        asked += (items := project.next_items(size))
        with project.transaction():
            for item in items:
                project.answer(item, acts[item.row])
    return asked


@pytest.fixture(scope="module")
def talk(demo):
    """Part of the demo, with guesses that take most questions with a wh-word for opinions."""
    table, acts = demo.table[:SIZE].drop(columns="act"), demo.acts[:SIZE]
    rng = np.random.default_rng(0)
    guessed = np.where(rng.random(SIZE) < 0.15, rng.permutation(acts), acts)
    guessed[(acts == "wh_question") & (rng.random(SIZE) < 0.4)] = "opinion"
    return table.assign(llm=guessed), acts, guessed


@pytest.fixture
def guessed_project(create, talk):
    return lambda **settings: create(talk[0], options=ReadOptions(guess_column="llm"), **settings)


def test_newer_guesses_replace_older_ones_until_they_are_undone(project):
    store(project, ["x", "y", "", "z"])
    store(project, ["z", "z"], rows=[1, 2])
    assert stored(project) == {"llm": ["x", "z", "z", "z"]}
    project.undo()
    assert stored(project) == {"llm": ["x", "y", "", "z"]}
    project.undo()
    assert stored(project) == {}
    project.redo()
    assert stored(project) == {"llm": ["x", "y", "", "z"]}
    revision = project.progress()["revision"]
    store(project, ["x", "y"])
    assert project.progress()["revision"] == revision


def test_guesses_follow_the_tag_set_and_split_turns(project):
    result = store(project, ["x", "y", "z", "new"])
    assert (result.unknown, project.acts.names()) == ({"new": 1}, ["x", "y", "z"])
    assert stored(project) == {"llm": ["x", "y", "z", ""]}
    project.acts.rename("x", "first")
    project.acts.rename("y", "first")
    project.acts.remove("z")
    project.acts.add("new")
    assert stored(project) == {"llm": ["first", "first", "", "new"]}
    parts = project.split(0, "has")
    assert stored(project) == {"llm": ["first", "first", "first", ""]}
    assert {part.row for part in parts} < guesses.guessed_rows(project._db, "llm", "act")


def test_a_project_without_acts_takes_them_from_the_guesses(create, calls):
    project = create(calls([0]))
    assert store(project, ["b", "a"]).new_acts == ["a", "b"]
    assert store(project, ["c"], "other").unknown == {"c": 1}
    assert project.acts.names() == ["a", "b"]


def test_guesses_stay_the_same_objects_until_they_change(project):
    store(project, ["x", "y"])
    first = (engine := Engine(project._db)).dimensions
    project.answer(5, "z")
    project.acts.add("unused")
    assert engine.dimensions is first
    store(project, ["z"], "other")
    assert [one is first[0].guesses[0] for one in engine.dimensions[0].guesses] == [True, False]


def test_before_any_answer_guesses_are_predictions_and_never_labels(guessed_project, talk):
    project = guessed_project()
    table, status = project.export(), project.status()
    assert set(table["act"]) == {""} and not status.counts.any() and status.alpha is None
    assert table["predicted_act"].tolist() == talk[2].tolist()
    assert set(table["predicted_by"]) == {"llm"}
    assert status.to_dict()["sources"]["llm"]["accuracy"] is None
    assert np.mean(project.train().predict(talk[0].drop(columns="llm")) == talk[1]) > 0.7


def test_asking_finds_wrong_guesses_and_the_status_tells_their_accuracy(guessed_project, talk):
    _, acts, guessed = talk
    project, is_wrong = guessed_project(audit=0.25), acts != guessed
    rows = [item.row for item in answer(project, acts, 4, 50)]
    assert is_wrong[rows].mean() > 2 * is_wrong.mean()
    status = project.status()
    found = status.sources.loc["llm"]
    assert found["agreed"] / found["answered"] < found["low"] < 1 - is_wrong.mean() < found["high"]
    assert found["high"] - found["low"] < 0.2
    assert status.source_confusions.values[0, :3].tolist() == ["llm", "opinion", "wh_question"]
    assert "<h2>Guesses</h2>" in render_report(status)
    table = project.export().query("act == ''")
    by_model = table["predicted_by"] == "model"
    assert by_model.equals(table["predicted_act"] != table["llm"])


def test_the_random_sample_shows_no_suggestion_and_is_not_alone_in_that(
    guessed_project, talk, tmp_path
):
    project = guessed_project(audit=0.2)
    items = answer(project, talk[1], 2, 50)
    worker = Worker(project._db)
    while worker.choose() or worker.refresh():
        pass
    items += [project.claim(f"tab {n}") for n in range(6)]
    project.suggest(tmp_path / "sheet.csv", 60)
    sample = set(audit.sample(project._db)[0])
    bare = {i.row for i in items if not (i.ranked or i.because or i.questions[0].suggested)}
    assert sample & {item.row for item in items} <= bare
    assert 10 < len(bare - sample) < 30
    sheet = pd.read_csv(tmp_path / "sheet.csv", keep_default_na=False)
    is_drawn = [project.item(id_).row in sample for id_ in sheet["id"]]
    hints = sheet.filter(like="suggest")
    assert set(hints[is_drawn].values.ravel()) == {""} != set(hints.values.ravel())
    assert "llm" not in sheet


def test_rules_follow_renames_corrections_and_new_data(create, calls, tmp_path):
    (rules := tmp_path / "rules.csv").write_text("act,pattern\nx,turn 0\ny,turn 1\n")
    project = create(calls([0]), "x,y,z", options=ReadOptions(rules=rules))
    assert stored(project) == {"rules": ["x", "y", "", ""]}
    project.acts.rename("x", "opening")
    project.correct(3, "Now turn 1.")
    project.add(calls([1, 2]))
    assert stored(project) == {"rules": ["opening", "y", "", "y"]}
    project.answer(0, "opening")
    project.answer(5, "z")
    tally = project.status().rules[["act", "matches", "answered", "agreed"]]
    assert tally.values.tolist() == [["opening", 3, 2, 1], ["y", 4, 0, 0]]


def test_examples_give_suggestions_that_a_saved_model_repeats(demo_project, demo):
    project = demo_project(audit=0)
    for act in set(demo.acts):
        project.acts.describe(act, "", demo.utterances.text[demo.acts == act][:3].tolist())
    assert all(item.ranked for item in answer(project, demo.acts, 1, 20))
    table = project.export()
    saved = project.train().predict(demo.table.drop(columns="act"))
    is_open = table["act"] == ""
    assert table["predicted_act"][is_open].tolist() == saved[is_open].tolist()


def test_a_guess_is_worth_most_where_the_model_is_unsure(demo_project, demo):
    project = demo_project(given=300)
    store(project, ["thanks"] * 2, rows=[300, 301])
    rows = np.array(Engine(project._db).worth_guessing("llm", 5000))
    assert sorted(rows) == list(range(302, len(demo)))
    is_wrong = project.export()["predicted_act"].to_numpy()[rows] != demo.acts[rows]
    assert is_wrong[:200].mean() > 2 * is_wrong.mean()


def test_every_dimension_has_its_own_model_and_status(create, talk):
    table, acts, _ = talk
    first = np.arange(SIZE) % 2 == 0
    forms = [
        "+".join(name for name, sign in (("asks", "?"), ("self", "I ")) if sign in text) or "none"
        for text in table["text"]
    ]
    data = table.drop(columns="llm").assign(speaker=np.where(first, "host", "guest"))
    project = create(data, sorted(set(acts)), audit=0.3)
    project.acts.add_dimension("form", speakers=["host"], several=True)
    for name in ("asks", "self"):
        project.acts.of("form").add(name)
    given = [{"act": acts[n], **({"form": forms[n]} if first[n] else {})} for n in range(SIZE)]
    labelled = [item.row for item in answer(project, given, 3, 70)]

    exported, items = project.export(), project.next_items(40)
    for item in items:
        assert len(item.questions) == 1 + first[item.row]
        for asked in item.questions:
            assert asked.suggested == exported[f"predicted_{asked.dimension}"][item.row]
    assert set(exported["predicted_form"][~first]) == {""}

    row = next(row for row in labelled if first[row])
    project.answer(row, {"act": acts[row], "form": "asks+self" * (forms[row] == "none") or []}, "b")
    assert (project.review(5)[0].row, project.review(5)[0].reason) == (row, "disputed")
    status = project.status("form")
    found = json.loads(json.dumps(status.to_dict(), allow_nan=False))["dimensions"]
    assert (found["act"]["total"], found["form"]["total"]) == (SIZE, SIZE // 2)
    assert found["act"]["alpha"] == 1 > found["form"]["alpha"]
    assert found["form"]["estimate"]["accuracy"] > 0.8
    asks = np.mean(["asks" in form for form in forms[::2]])
    assert found["form"]["shares"]["asks"] == pytest.approx(asks, abs=0.08)
    assert project.progress()["estimate"]["dimension"] in found
    assert render_report(status).count("share of the corpus") == 2
    assert all(first[hit.row] and "?" in hit.text for hit in project.like("asks", 5).hits)
