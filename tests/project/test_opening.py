import sqlite3
from contextlib import closing

import pandas as pd
import pytest

from activedac.errors import UserError
from activedac.files import is_project
from activedac.project import Project, read_corpus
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
    Project.create(path, corpus).close()
    stored = read_corpus(path)
    assert is_project(path) and not is_project(tmp_path)
    assert stored.digest() == corpus.digest()
    assert (stored.columns, stored.dense_names) == (corpus.columns, ("pitch",))
    assert stored.table.sort_index().to_dict("list") == table.to_dict("list")
    assert list(tmp_path.iterdir()) == [path]


# The quick check passes this, since every page is in order.
MISMATCHED_INDEX = """PRAGMA writable_schema = ON; UPDATE sqlite_master
    SET sql = 'CREATE INDEX answers_by_row ON answers (time)' WHERE name = 'answers_by_row'"""


def running(sql):
    def damage(path):
        with closing(sqlite3.connect(path)) as database:
            database.executescript(sql)

    return damage


def rewriting(change):
    return lambda path: path.write_bytes(change(path.read_bytes()))


def setting(json):
    return running(f"UPDATE properties SET value = '{json}' WHERE name = 'settings'")


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (rewriting(lambda raw: b""), "is empty"),
        (rewriting(lambda raw: b"text\nHello.\n" * 50), "not an activedac project"),
        (rewriting(lambda raw: raw[: len(raw) // 2]), "damaged"),
        (rewriting(lambda raw: raw[:122880] + b"\xff" * 8192 + raw[131072:]), "damaged"),
        (running("PRAGMA application_id = 0"), "not an activedac project"),
        (running("PRAGMA user_version = 4"), "Upgrade"),
        (running("DROP TABLE properties"), "damaged"),
        (running("ALTER TABLE items DROP COLUMN ranking"), "damaged"),
        (running(MISMATCHED_INDEX), "integrity check"),
        (setting("[1"), "damaged"),
        (setting('{"batch_size": "ten"}'), "batch_size"),
        (setting('{"strategy": "this:s"}'), "only built-in"),
    ],
)
def test_a_bad_file_is_explained_and_left_untouched(demo_project, damage, message):
    with demo_project(given=3) as project:
        damage(project.path)
    before = project.path.read_bytes()
    with pytest.raises(UserError, match=message):
        Project.open(project.path)
    assert project.path.read_bytes() == before
    assert list(project.path.parent.iterdir()) == [project.path]


@pytest.mark.parametrize("sql", ["DELETE FROM answers", "UPDATE answers SET annotator = 'x'"])
def test_the_log_is_append_only(demo_project, sql):
    with pytest.raises(sqlite3.IntegrityError, match="append-only"):
        demo_project(given=3)._db.run(sql)


def test_a_mistake_in_our_sql_is_not_called_damage(project):
    with pytest.raises(sqlite3.OperationalError):
        project._db.run("SELECT misspelt FROM answers")


def test_a_copy_is_sound_and_replaces_only_an_untouched_copy(project, tmp_path):
    path = tmp_path / "copy.project"
    for row in (0, 1):
        project.answer(row, "x")
        project.export_to(path)
    with Project.open(path) as copy:
        assert copy.answers().equals(project.answers())
        copy.answer(2, "y")
    for target in (path, project.path):
        with pytest.raises(UserError, match="project"):
            project.export_to(target, force=True)
