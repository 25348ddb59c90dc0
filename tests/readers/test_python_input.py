from pathlib import Path

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy import sparse

from activedac import UserError
from activedac.readers.python_input import read_given


def as_utterances(data, dense_names=()):
    return read_given(data, {"dense_columns": dense_names}).utterances


COLUMNS = {
    "Conversation ID": [7, 7, 8],
    "Speaker": ["ann", "bo", "ann"],
    "Utterance": ["Hi?", "Yes.", "42"],
    "pitch": [1.5, None, 3],
}
FRAME = pd.DataFrame(COLUMNS)
TEXTS = COLUMNS["Utterance"]


@pytest.mark.parametrize(
    "table",
    [
        FRAME,
        COLUMNS,
        {name: FRAME[name].set_axis([5, place, 9]) for place, name in enumerate(FRAME)},
        FRAME.to_dict("records"),
        FRAME.to_records(index=False),
        list(FRAME.rename(columns={"Conversation ID": "dialogue"}).itertuples(index=False)),
        pl.DataFrame(COLUMNS, strict=False),
    ],
)
def test_every_kind_of_table_gives_the_same_utterances(table):
    utterances = as_utterances(table, ["pitch"])
    assert utterances.text.tolist() == TEXTS
    assert utterances.dialogue.tolist() == ["7", "7", "8"]
    assert utterances.speaker.tolist() == ["ann", "bo", "ann"]
    np.testing.assert_array_equal(utterances.dense[:, 0], [1.5, np.nan, 3])


@pytest.mark.parametrize(
    "texts",
    [
        TEXTS,
        tuple(TEXTS),
        iter(TEXTS),
        ["Hi?", "Yes.", 42],
        np.array(TEXTS),
        np.array(TEXTS)[:, None],
        pd.Series(TEXTS, index=[9, 2, 2], dtype="category"),
        pl.Series(TEXTS),
    ],
)
def test_texts_stand_alone(texts):
    utterances = as_utterances(texts)
    assert utterances.text.tolist() == TEXTS
    assert len(set(utterances.dialogue)) == 3


def test_a_missing_text_is_empty_and_a_missing_id_continues_the_dialogue():
    utterances = as_utterances([{"text": "a", "dialogue": 10**18 + 1}, {"text": None}])
    assert utterances.text.tolist() == ["a", ""]
    assert utterances.dialogue.tolist() == [str(10**18 + 1)] * 2


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (sparse.eye(2, format="csr"), "sparse matrix"),
        (sparse.dok_array((2, 2)), "sparse matrix"),
        (np.zeros((2, 2)), "2 dimensions"),
        (np.zeros((2, 1)), "numbers"),
        ([1, 2], "numbers"),
        ([("ann", "Hi")], "a tuple"),
        ([["Hi", "there"]], "a list"),
        (["Hi", {"text": "there"}], "a dict"),
        ([b"Hi"], "bytes"),
        (np.array([b"Hi"]), "bytes"),
        (b"Hi", "bytes"),
        ("Hi", "one string"),
        (Path("talk.csv"), "load_corpus"),
        ({"Hi", "there"}, "a set"),
        (None, "None"),
        ({"text": "Hi"}, "put it in a list"),
        ({"text": ["a", "b"], "speaker": ["c"]}, "'speaker' has 1"),
        ({"text": [b"Hi"]}, "holds bytes"),
        (pd.DataFrame({"text": [["Hi", "there"]]}), "holds a list"),
        ([{"words": "Hi"}], "no column 'text'"),
    ],
)
def test_anything_else_is_refused_by_name(data, cause):
    with pytest.raises(UserError, match=cause):
        as_utterances(data)
