import time
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

from activedac import UserError
from activedac.project import Project
from activedac.project.engine import Engine
from activedac.project.quality.estimate import from_sample
from activedac.project.quality.predictions import Predictions
from activedac.project.store import audit, queue
from activedac.project.store.corpus import read_pool
from activedac.project.store.replay import Replay
from activedac.project.worker import AHEAD, Worker
from activedac.readers import ReadOptions


def label(project, acts, batches, size=None):
    engine = Engine(project._db)
    for _ in range(batches):
        engine.propose(size)
        for row in queue.free_rows(project._db, "a", 10_000):
            project.hold("tab", row)
            project.answer(row, acts[row]) if acts[row] else project.skip(row)
        engine.assess()
    return engine


def batches_of(project):
    return Replay(project._db, read_pool(project._db)).catch_up().batches


def sample_of(project):
    return set(audit.sample(project._db)[0])


def estimate_of(project):
    return project.progress()["estimate"]


def test_labels_in_the_data_train_the_first_model(demo_project, demo):
    project = demo_project(given=600, strategy="random")
    items = project.next_items(100)
    assert batches_of(project)[0].strategy == "random"
    assert len(items) == 100 and min(item.row for item in items) >= 600
    assert np.mean([item.acts[0] == demo.acts[item.row] for item in items]) > 0.5


def test_the_sample_keeps_rows_that_the_strategy_took_first(demo_project, demo):
    margin, random = demo_project(strategy="margin"), demo_project(strategy="random")
    for project in (margin, random):
        label(project, demo.acts, 6, size=100)
    chosen = {
        row for batch in batches_of(margin) if batch.strategy == "margin" for row in batch.rows
    }
    assert sample_of(margin) & chosen
    assert len(sample_of(margin) ^ sample_of(random)) <= 2
    assert estimate_of(margin)["judged"] == len(sample_of(margin)) == pytest.approx(63, abs=4)


def test_audit_answers_do_not_steer_the_choice_of_items(demo_project, demo):
    first, second = (demo_project(solver="liblinear") for _ in range(2))
    label(first, demo.acts, 4, size=40)
    batches, spoiled = batches_of(first), demo.acts.copy()
    spoiled[[row for b in batches if b.strategy == "audit" for row in b.rows]] = "apology"
    assert (spoiled != demo.acts).sum() > 5
    label(second, spoiled, 4, size=40)
    assert batches_of(second) == batches


def test_memorised_answers_earn_no_accuracy(demo_project):
    project = demo_project(audit=0.3, cost=10.0)
    noise = np.random.default_rng(0).choice(["thanks", "apology", "answer", "opinion"], 2000)
    label(project, noise.tolist(), 8, size=60)
    assert 0.1 < estimate_of(project)["accuracy"] < 0.4  # Chance is 0.25, give or take 0.04.


@pytest.mark.parametrize("is_noise", [False, True])
def test_there_is_an_estimate_when_every_item_is_drawn_at_random(demo_project, demo, is_noise):
    project = demo_project(audit=1)
    acts = np.random.default_rng(0).permutation(demo.acts) if is_noise else demo.acts
    label(project, acts.tolist(), 1, size=200)
    assert (estimate_of(project)["accuracy"] < 0.4) == is_noise


def test_a_sample_that_is_even_across_groups_is_weighted_back(create, demo):
    is_odd = np.arange(len(demo)) % 10 == 0
    data = demo.table.drop(columns="act").assign(kind=np.where(is_odd, "odd", "usual"))
    project = create(data, "x,y,z", audit=0.5, audit_by=["kind"])
    acts = np.array(["xy"["?" in text] for text in demo.utterances.text], dtype=object)
    acts[is_odd] = np.random.default_rng(0).choice(list("xyz"), is_odd.sum())
    label(project, acts, 2, size=150)
    assert is_odd[project.random_rows()].mean() > 0.4
    assert estimate_of(project)["accuracy"] > 0.8


def test_a_strategy_for_one_act_is_refused_for_several(create, calls):
    project = create(calls([0]), "x,y", options=ReadOptions(multi_label=True))
    with pytest.raises(UserError, match="'badge' needs one act"):
        project.configure(strategy="badge")


def test_skips_widen_the_interval(demo_project, demo):
    rows, ones = np.arange(160), np.ones(160)
    plain = from_sample(rows[:100] < 80, rows[:100] < 100, ones[:100])
    assert (plain.low, plain.high) == pytest.approx((0.7112, 0.8666), abs=1e-4)
    wider = from_sample(rows < 80, rows < 100, ones)
    assert wider.accuracy == 0.8 and wider.low < 0.5 and wider.high > 0.875
    project = demo_project()
    label(project, np.where(demo.acts == "statement", None, demo.acts), 4, size=100)
    skipped = sum(demo.acts[row] == "statement" for row in sample_of(project))
    assert estimate_of(project)["unknown"] == skipped > 0


@pytest.mark.parametrize("on_a_sheet", [False, True])
def test_waiting_items_and_rows_picked_by_hand_leave_the_sample_alone(
    demo_project, demo, tmp_path, on_a_sheet
):
    project = demo_project()
    engine = label(project, demo.acts, 3, size=100)
    before = set(project.random_rows())
    engine.propose(300)
    if on_a_sheet:
        project.suggest(tmp_path / "sheet.csv", 400)
    for hit in project.search(status="unanswered", limit=None).hits:
        if demo.acts[hit.row] == "statement":
            project.answer(hit.row, "statement")
    engine.assess()
    assert estimate_of(project)["unknown"] == 0
    assert len(set(project.random_rows()) - before) <= 1  # The very next row may be one of them.


def test_the_sample_covers_added_data_in_proportion(create, demo):
    table = demo.table.drop(columns="act")
    first = np.flatnonzero(table["dialogue"] == table["dialogue"].iloc[400])[0]
    project = create(table[:first], sorted(set(demo.acts)), audit=0.3)
    label(project, demo.acts, 2, size=100)
    assert estimate_of(project)
    project.add(table)
    assert estimate_of(project) is None and len(project.random_rows()) < 5
    label(project, demo.acts, 3, size=40)
    share_of_new = np.mean(project.random_rows() >= first)
    assert share_of_new == pytest.approx(1 - first / len(demo), abs=0.12)
    assert estimate_of(project)["judged"] == len(project.random_rows()) > 80


def test_readings_build_up_over_short_sittings_and_end_with_a_merge(demo_project, demo):
    project = demo_project(audit=0)
    acts = ["yes_no_question" if "?" in text else "statement" for text in demo.utterances.text]
    for _ in range(4):
        label(project, acts, 1, size=100)
    readings = project._db.get("assessments")["1"]["readings"]
    assert [kappa is not None for _, kappa, _ in readings] == [False] + [True] * 3
    assert "no label yet" in project.progress()["advice"]["text"]
    project.acts.rename("yes_no_question", "statement")
    assert not project._db.get("assessments")


def test_the_worker_keeps_items_ready_through_splits_and_new_data(project, calls):
    worker, asked = Worker(project._db), []
    while True:
        while worker.choose() or worker.refresh():
            pass
        if (item := project.claim("tab")) is None:
            break
        assert (
            project.progress()["progress"]["unasked"] == 0
            or queue.ready_count(project._db) >= AHEAD - 1
        )
        asked.append(project.answer(item, "xy"[item.row % 2]).row)
        if len(asked) == 25:
            project.split(item, "has")
            project.add(calls([8, 9]))
    assert len(asked) == len(set(asked)) == 52


def test_a_repeated_text_is_not_asked_again_and_again(create):
    others = [
        "Hello there",
        "Is it free?",
        "We shut at six",
        "Thanks",
        "When?",
        "Good morning",
        "Sorry",
        "Why not",
        "Bye",
    ]
    project = create(pd.DataFrame({"text": ["Uh-huh."] * 45 + others}), "x,y")

    def texts_asked(most):
        while most and (item := project.claim("tab", "a")):
            most -= 1
            yield project.answer(item, "xy"[item.text == "Uh-huh."]).text

    asked = list(texts_asked(10))  # before the model is ready
    worker = Worker(project._db)
    while worker.choose() or worker.refresh():
        pass
    asked += texts_asked(10 - len(asked))
    assert len(asked) == 10 and asked.count("Uh-huh.") <= 2


def test_more_rows_like_an_act(demo_project, demo):
    hits = demo_project(given=300).like("wh_question", 20).hits
    assert len({hit.text for hit in hits}) == 20 and min(hit.row for hit in hits) >= 300
    assert np.mean([demo.acts[hit.row] == "wh_question" for hit in hits]) > 0.8


def test_review_brings_disputes_then_wrong_labels_until_they_are_decided(create, demo):
    swapped = np.flatnonzero(demo.acts[:600] == "thanks")[:5]
    acts = np.where(np.arange(len(demo)) < 600, demo.acts, "")
    acts[swapped] = [act for act in sorted(set(demo.acts)) if act != "thanks"][::2][:5]
    project = create(replace(demo, acts=acts))
    project.answer(700, "thanks")
    project.answer(700, "apology", "b")
    disputed, *doubtful = project.review(30)
    assert (disputed.row, disputed.reason, len(disputed.answers)) == (700, "disputed", 2)
    assert len(set(swapped) & {item.row for item in doubtful if item.acts[0] == "thanks"}) >= 4
    for item in (disputed, *doubtful):
        project.decide(item, item.act)
    assert not {item.row for item in project.review(30)} & {i.row for i in (disputed, *doubtful)}


def test_training_and_exports_use_the_projects_solver(demo_project):
    warm, reference = (demo_project(given=200, solver=name) for name in ("warm", "liblinear"))
    model, table = reference.train(), reference.export()
    assert model.solver == "liblinear"
    acts, confidence = model.predict_with_confidence(reference.corpus())
    assert table["predicted_act"][200:].tolist() == acts[200:].tolist()
    assert table["confidence"][200:].tolist() == pytest.approx(confidence[200:], abs=1e-3)
    assert not table["confidence"].equals(warm.export()["confidence"])


def test_the_worker_explains_its_suggestions(demo_project):
    project = demo_project(given=300)
    worker = Worker(project._db)
    while worker.choose() or worker.refresh():
        pass
    assert all(project.claim(tab).because for tab in "abc")


def test_a_starting_model_suggests_acts_before_the_first_answer(demo_project, demo, tmp_path):
    demo_project(given=600).train().save(tmp_path / "start.model")
    project = demo_project(start_from=tmp_path / "start.model")
    predicted = project.export()["predicted_act"]
    assert np.mean(predicted == demo.acts) > 0.7
    ranked = [item for item in project.next_items(20) if item.ranked]
    assert len(ranked) > 10 and all(item.acts[0] == predicted[item.row] for item in ranked)
    assert project.train().predict(project.corpus()).tolist() == predicted.tolist()


@pytest.mark.parametrize("settings", [{}, {"sequence": True}])
def test_the_page_the_export_and_the_status_name_the_same_act(demo_project, demo, settings):
    project = demo_project(given=120, **settings)
    for _ in range(3):  # A model that went on from these rounds would differ.
        for item in project.next_items(30):
            project.answer(item, demo.acts[item.row])
    items = project.next_items(500)
    rows, shown = np.array([item.row for item in items]), [item.acts[0] for item in items]
    with Project.open(project.path) as reopened:
        assert reopened.export()["predicted_act"][rows].tolist() == shown
        predictions = Predictions.fit(reopened.snapshot())
    assert next(predictions.in_chunks(rows))[0].tolist() == shown


def test_someone_who_skips_one_kind_of_row_gets_it_only_in_the_random_sample(demo_project, demo):
    project = demo_project()
    is_question = np.array(["?" in text for text in demo.utterances.text])
    label(project, np.where(is_question, None, demo.acts), 12, size=25)
    later = batches_of(project)[10:]
    drawn, chosen = (
        [row for batch in later if (batch.strategy == "audit") == kind for row in batch.rows]
        for kind in (True, False)
    )
    assert is_question[chosen].mean() < 0.05 and is_question[drawn].any()


def test_nobody_waits_long_for_a_model_that_has_nothing_ready(project, monkeypatch):
    now = time.time()
    monkeypatch.setattr(time, "time", lambda: now)
    while item := project.claim("tab"):
        project.answer(item, "x")
    assert project.claim("tab") is None
    now += 0.5
    project.answer(project.claim("tab"), "x")
    assert project.claim("tab") is None
