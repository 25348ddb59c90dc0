import numpy as np
import pandas as pd
import pytest

from activedac.errors import UserError
from activedac.project import Project
from activedac.project.store import corpus, draws, queue

SITES = np.repeat(["big", "small", ""], [400, 60, 40])
DATA = pd.DataFrame(
    {"dialogue": np.arange(500) // 20, "text": [f"turn {n}" for n in range(500)], "site": SITES}
)


def answer_batches(project, count):
    """Answer batches of 10 without fitting a model. The strategy takes the first free rows."""
    db, answered = project._db, []
    with project.transaction():
        for _ in range(count):
            free = "SELECT row FROM utterances WHERE row NOT IN (SELECT row FROM items) LIMIT 10"
            queue.add_batch(db, db.column(free), "margin")
            for row in queue.free_rows(db, None, 100):
                project.hold("tab", row)
                answered.append(project.answer(row, "a", tab="tab").row)
    return answered


def sample_of(project):
    return draws.read_sample(project._db, corpus.read_pool(project._db))


@pytest.mark.parametrize("audit", [0.8, 1])
def test_most_or_all_items_can_be_drawn(tmp_path, audit):
    with Project.create(tmp_path / "p", DATA, ["a", "b"], audit=audit) as project:
        answered = answer_batches(project, 10)
        assert sample_of(project).is_drawn.sum() / len(answered) == pytest.approx(audit, abs=0.03)


def test_groups_get_equally_many_draws_until_one_runs_out(tmp_path):
    with Project.create(tmp_path / "p", DATA, ["a", "b"], audit=1, audit_by=["site"]) as project:
        assert set(pd.Series(SITES[answer_batches(project, 6)]).value_counts()) == {20}
        answer_batches(project, 8)
        sample = sample_of(project)
    found = pd.DataFrame({"drawn": sample.is_drawn, "chance": sample.chance}).groupby(SITES).mean()
    assert found["drawn"].tolist() == pytest.approx([1, 50 / 400, 50 / 60])
    assert found["chance"].tolist() == pytest.approx(found["drawn"].tolist(), abs=0.02)


def test_chances_stay_known_when_groups_are_set_and_data_is_added_in_mid_project(tmp_path):
    with Project.create(tmp_path / "p", DATA[:460], ["a", "b"], audit=1) as project:
        answer_batches(project, 10)
        project.configure(audit_by="site")
        project.add(DATA)
        answer_batches(project, 4)
        sample = sample_of(project)
    assert sample.is_drawn.sum() == 140 and sample.chance[0] == pytest.approx(100 / 460, abs=0.01)
    for rows in (slice(400, 460), slice(460, 500)):
        assert sample.is_drawn[rows].sum() > 20
        assert sample.chance[rows] == pytest.approx(sample.is_drawn[rows].mean(), abs=0.03)


@pytest.mark.parametrize(("column", "said"), [("year", "no column 'year'"), ("text", "free text")])
def test_a_column_that_makes_no_groups_is_refused_and_not_saved(tmp_path, column, said):
    with Project.create(tmp_path / "p", DATA, ["a", "b"]) as project:
        with pytest.raises(UserError, match=said):
            project.configure(audit_by=[column])
        assert project.settings.audit_by == ()
