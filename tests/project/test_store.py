import random
import sqlite3
from collections import Counter
from contextlib import closing

import numpy as np
import pandas as pd
import pytest

from activedac.errors import UserError
from activedac.files import is_project
from activedac.project import Settings, Store, answers, queue, read_corpus
from activedac.project.corpus import create
from activedac.project.engine import Replay
from activedac.readers import ReadOptions, load


def test_a_corpus_comes_back_as_it_went_in(tmp_path):
    table = pd.DataFrame(
        {
            "Call": ["x", "y", "x"],
            "Utterance": ["NA", "a\0b ☃", "007"],
            "label": ["q", "", "s"],
            "pitch": ["0.1", "", "3"],
        }
    )
    corpus, path = load(table, ReadOptions(dense_columns=("pitch",))), tmp_path / "a b?#%.project"
    create(path, corpus, [], Settings())
    stored = read_corpus(path)
    assert is_project(path) and not is_project(tmp_path)
    assert stored.digest() == corpus.digest()
    assert (stored.columns, stored.dense_names) == (corpus.columns, ("pitch",))
    assert stored.table.sort_index().to_dict("list") == table.to_dict("list")
    assert list(tmp_path.iterdir()) == [path]


def running(sql):
    def damage(path):
        with closing(sqlite3.connect(path)) as database:
            database.executescript(sql)

    return damage


def rewriting(change):
    return lambda path: path.write_bytes(change(path.read_bytes()))


def setting(json):
    return running(f"UPDATE notes SET value = '{json}' WHERE name = 'settings'")


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (rewriting(lambda raw: b""), "is empty"),
        (rewriting(lambda raw: b"text\nHello.\n" * 50), "not an activedac project"),
        (rewriting(lambda raw: raw[: len(raw) // 2]), "damaged"),
        (rewriting(lambda raw: raw[:81920] + b"\xff" * 8192 + raw[90112:]), "damaged"),
        (running("PRAGMA application_id = 0"), "not an activedac project"),
        (running("PRAGMA user_version = 2"), "Upgrade"),
        (running("DROP TABLE notes"), "damaged"),
        (setting("[1"), "damaged"),
        (setting('{"batch_size": "ten"}'), "batch_size"),
        (setting('{"strategy": "this:s"}'), "only built-in"),
    ],
)
def test_a_bad_file_is_explained_and_left_untouched(new_store, damage, message):
    with new_store() as store:
        damage(store.path)
    before = store.path.read_bytes()
    with pytest.raises(UserError, match=message):
        Store.open(store.path)
    assert store.path.read_bytes() == before
    assert list(store.path.parent.iterdir()) == [store.path]


@pytest.mark.parametrize("sql", ["DELETE FROM answers", "UPDATE answers SET annotator = 'x'"])
def test_the_log_is_append_only(new_store, sql):
    with pytest.raises(UserError, match="append-only"):
        new_store(given=3).run(sql)


@pytest.mark.parametrize("seed", range(3))
def test_counts_and_history_follow_any_sequence_of_answers(new_store, demo, seed):
    store, chance = new_store(given=5), random.Random(seed)
    replay, expected = Replay(store), {row: ("labelled", demo.acts[row]) for row in range(5)}
    for _ in range(200):
        if chance.random() < 0.15:  # Some of these rows have been answered meanwhile.
            queue.add_batch(store, chance.sample(range(80), 4), "margin", ["thanks"] * 4)
        row, status = chance.randrange(80), chance.choice(["labelled", "skipped", "pending"])
        expected[row] = status, chance.choice(demo.acts) if status == "labelled" else None
        answers.record(store, row, *expected[row], "a", "page")
        if chance.random() < 0.3:
            replay.catch_up()
    history, counts = replay.catch_up(), answers.progress(store)
    assert all(history.act_of(row) == act for row, (_, act) in expected.items())
    assert np.array_equal(history.labelled(), Replay(store).catch_up().labelled())
    assert +Counter(answers.act_counts(store)) == Counter(a for _, a in expected.values() if a)
    assert counts["unasked"] == len(demo) - history.asked_count
    assert counts.pop("total") == sum(counts.values())
