import numpy as np
import pandas as pd
import pytest
from numpy.testing import assert_allclose

from activedac.errors import UserError
from activedac.readers import ReadOptions, as_numbers, load

DATA = "id;dialogue;text;act;emb_1;emb_2\n1;a;x;0;0,5;1\n2;b;y;1;;NA\n3;a;z;0;-1,25;3\n"


def test_columns_by_glob_follow_their_rows(save):
    corpus = load(save("a.csv", DATA), ReadOptions(dense_columns=("EMB_*",)))
    assert corpus.dense_names == ("emb_1", "emb_2")
    assert_allclose(corpus.utterances.dense, [[0.5, 1], [-1.25, 3], [np.nan, np.nan]])


def test_the_act_is_never_a_feature(save):
    path = save("a.csv", DATA)
    assert "act" not in load(path, ReadOptions(dense_columns=("*",))).dense_names
    with pytest.raises(UserError, match="be features"):
        load(path, ReadOptions(dense_columns=("act",)))


def test_a_keyed_side_table(save):
    side = save("side.csv", "ID,pitch,label,remark\n3.0,30,0,loud\n1,10,0,\n8,80,1,\n")
    corpus = load(save("a.csv", DATA), ReadOptions(side_table=side))
    assert corpus.dense_names == ("pitch",)
    assert_allclose(corpus.utterances.dense, [[10], [30], [np.nan]])


@pytest.mark.parametrize(
    ("content", "message"),
    [("id,f\n1,1\n1,2\n", "several rows"), ("id,f\n9,1\n", "No id"), ("id\n1\n", "no feature")],
)
def test_bad_side_tables(content, message, save):
    with pytest.raises(UserError, match=message):
        load(save("a.csv", DATA), ReadOptions(side_table=save("s.csv", content), key_column="id"))


def test_an_array_goes_by_source_row_and_is_never_unpickled(save, tmp_path):
    path, options = save("a.csv", DATA), ReadOptions(side_table=tmp_path / "s.npy")
    np.save(options.side_table, [10, 20, 30])
    assert_allclose(load(path, options).utterances.dense, [[10], [30], [20]])
    for array, message in [(np.zeros((2, 4)), "each of the 3"), (np.array([{}] * 3), "no array")]:
        np.save(options.side_table, array)
        with pytest.raises(UserError, match=message):
            load(path, options)


@pytest.mark.parametrize(
    ("cells", "numbers"),
    [
        (["1,234", "0,5"], [1.234, 0.5]),
        (["1.234,5", "2.000", "−2"], [1234.5, 2000, -2]),
        (["1,234.5", "2,000", "inf"], [1234.5, 2000, np.nan]),
    ],
)
def test_number_spellings(cells, numbers):
    assert_allclose(as_numbers(pd.Series(cells)), numbers, rtol=1e-6)


@pytest.mark.parametrize(("cell", "message"), [("1,234", "decimal comma"), ("loud", "no number")])
def test_unclear_numbers_are_refused(cell, message):
    with pytest.raises(UserError, match=message):
        as_numbers(pd.Series([cell, "2"], name="pitch"))
