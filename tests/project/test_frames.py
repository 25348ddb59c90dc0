import numpy as np
import pandas as pd
import pytest

INDEXES = {
    "gaps": pd.Index(range(30, 0, -3), name="n"),
    "repeats": pd.Index(list("aabbccddee")),
    "times": pd.date_range("2020-01-01", periods=10, tz="UTC"),
    "levels": pd.MultiIndex.from_product([["p", "q"], range(5)], names=["call", "turn"]),
}


@pytest.mark.parametrize("index", INDEXES)
def test_an_export_has_the_frames_index_and_order(create, calls, index):
    frame = calls(range(2)).set_axis(INDEXES[index]).iloc[np.arange(10).reshape(2, 5).T.ravel()]
    frame.iloc[3, 2] = ""
    project = create(frame)
    assert project.export()["text"].to_dict() == frame["text"].to_dict()
    assert project.export().index.names == frame.index.names
    project.split(0, "has")
    project.add(calls([2]))
    labels = project.export().index.tolist()
    assert labels[:11] == [frame.index[0], *frame.index]
    assert len(set(labels[11:]) - set(frame.index)) == 5


@pytest.mark.parametrize("source", ["list", "column"])
def test_integer_acts_come_back_as_integers(create, calls, tmp_path, source):
    frame = calls(range(2)).assign(act=[None] * 8 + [0, 1])
    project = create(frame, np.arange(2) if source == "list" else None)
    assert project.acts.names() == [0, 1] and project.acts.add(2) == 2
    item = project.answer(0, 0)
    assert (item.act, item.own_act, item.answers[0].act, sorted(item.acts)) == (0, 0, 0, [0, 1, 2])
    assert project.decide(1, np.int64(1)).conversation[0].act == 0
    assert [hit.act for hit in project.search(act=0).hits] == [0, 0]
    assert project.like(0, 1).total == 1 and project.review()[0].act in (0, 1)
    table = project.export()
    assert table["act"].dropna().tolist() == [0, 1, 0, 1] == project.answers()["act"].tolist()
    assert table["predicted_act"].dtype.kind == "i" and project.train().classes_.tolist() == [0, 1]
    assert project.suggest(tmp_path / "like.csv", 2, like=0).rows == 2
    assert project.review_sheet(tmp_path / "r.csv", act=0).rows == 2
    project.acts.rename(2, 3)
    project.acts.split(3, [4, 5])
    assert [act.name for act in project.acts] == [0, 1, 4, 5]
