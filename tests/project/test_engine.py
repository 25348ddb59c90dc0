import numpy as np
import pytest

from activedac.project import answers, queue, views
from activedac.project.engine import Engine, Replay
from activedac.project.estimate import from_counts
from activedac.project.worker import AHEAD, Worker


def label(store, acts, batches, size=None):
    engine = Engine(store)
    for _ in range(batches):
        engine.propose(size)
        for row in queue.sheet_rows(store, "a", 10_000):
            status = "labelled" if acts[row] else "skipped"
            answers.record(store, row, status, acts[row], "a", "page")
        engine.assess()
    return engine


def sample_of(store):
    found = store.run("SELECT row FROM draw WHERE place <= ?", store.note("drawn"))
    return {row for (row,) in found}


def test_labels_in_the_data_train_the_first_model(new_store, demo):
    store = new_store(given=600, strategy="random")
    Engine(store).propose(100)
    rows = queue.sheet_rows(store, "a", 1000)
    assert Replay(store).catch_up().batches[0].strategy == "random"
    assert min(rows) >= 600
    assert np.mean([views.item(store, row)["acts"][0] == demo.acts[row] for row in rows]) > 0.5


def test_the_sample_keeps_rows_that_the_strategy_took_first(new_store, demo):
    margin, random = new_store(), new_store(strategy="random")
    for store in (margin, random):
        label(store, demo.acts, 6, size=100)
    batches = Replay(margin).catch_up().batches
    assert sample_of(margin) & {row for b in batches if b.strategy == "margin" for row in b.rows}
    assert len(sample_of(margin) ^ sample_of(random)) <= 2
    assert margin.note("estimate")["judged"] == len(sample_of(margin)) == pytest.approx(63, abs=4)


def test_audit_answers_do_not_steer_the_choice_of_items(new_store, demo):
    first, second = (new_store(solver="liblinear") for _ in range(2))
    label(first, demo.acts, 4, size=40)
    batches, spoiled = Replay(first).catch_up().batches, demo.acts.copy()
    spoiled[[row for b in batches if b.strategy == "audit" for row in b.rows]] = "apology"
    assert (spoiled != demo.acts).sum() > 5
    label(second, spoiled, 4, size=40)
    assert Replay(second).catch_up().batches == batches


def test_memorised_answers_earn_no_accuracy(new_store):
    store = new_store(audit=0.3, cost=10.0)
    noise = np.random.default_rng(0).choice(["thanks", "apology", "answer", "opinion"], 2000)
    label(store, noise.tolist(), 8, size=60)
    assert 0.1 < store.note("estimate")["accuracy"] < 0.4  # Chance is 0.25, give or take 0.04.


def test_skips_widen_the_interval(new_store, demo):
    plain = from_counts(80, 100, 0)
    assert (plain.low, plain.high) == pytest.approx((0.7112, 0.8666), abs=1e-4)
    assert from_counts(80, 100, 60).low < 0.5 and from_counts(80, 100, 60).high > 0.875
    store = new_store()
    label(store, np.where(demo.acts == "statement", None, demo.acts), 4, size=100)
    skipped = sum(demo.acts[row] == "statement" for row in sample_of(store))
    assert store.note("estimate")["unknown"] == skipped > 0


def test_items_still_in_the_queue_do_not_move_the_estimate(new_store, demo):
    store = new_store()
    engine = label(store, demo.acts, 3, size=100)
    engine.propose(300)
    engine.assess()
    assert store.note("estimate")["unknown"] == 0


def test_stopping_advice_builds_up_over_short_sittings(new_store, demo):
    store = new_store(audit=0)
    acts = ["yes_no_question" if "?" in text else "statement" for text in demo.utterances.text]
    for _ in range(6):
        label(store, acts, 1, size=100)
    assert [kappa is not None for _, kappa, _ in store.note("readings")] == [False] + [True] * 5
    assert "You could stop" in views.summary(store)


def test_the_worker_keeps_items_ready(new_store, demo):
    store = new_store()
    worker = Worker(store)
    for _ in range(50):
        while worker.step():
            pass
        assert queue.free_count(store) >= AHEAD
        row = queue.claim(store, "tab")
        answers.record(store, row, "labelled", demo.acts[row], "a", "page")
    assert answers.progress(store)["pending"] < 20
