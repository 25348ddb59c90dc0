import numpy as np
import pandas as pd
import pytest

from activedac import UserError
from activedac.models.multitask import Inputs, auxiliary_tasks
from activedac.models.settings import ModelSettings
from activedac.readers import ReadOptions, load

TABLE = pd.DataFrame(
    {
        "text": ["a", "b", "c", "d"],
        "act": ["x", "y", "x", ""],
        "speaker": ["1", "2", "1", "2"],
        "Emotion": ["joy", "Joy ", "", "anger"],
        "arousal": ["1,5", "NA", "3", "4,5"],
        "stars": ["1", "2", "2", "3"],
        "typo": ["1", "2", "3", "4o"],
        "same": "7",
        "pitch": ["1", "2", "3", "4"],
    }
)


def test_the_usual_columns_are_found_and_read_as_typed():
    speaker, emotion, arousal = auxiliary_tasks(load(TABLE))
    assert speaker.classes == ("1", "2")
    assert np.array_equal(emotion.targets[[0, 1, 3]] == emotion.targets[0], [True, True, False])
    assert len(emotion.classes) == 2 and np.isnan(emotion.targets[2])
    assert np.array_equal(arousal.targets, [1.5, np.nan, 3, 4.5], equal_nan=True)


def test_numbers_are_ratings_unless_called_classes():
    kinds = [str(auxiliary_tasks(load(TABLE), [spec])[0]) for spec in ("Stars", "stars:class")]
    assert kinds == ["stars (rating)", "stars (3 classes)"]


@pytest.mark.parametrize(
    ("spec", "cause"),
    [
        ("act", "the act or an input"),
        ("pitch", "the act or an input"),
        ("mood", "no column 'mood'"),
        ("typo", "'4o'"),
        ("same", "two different"),
        ("same:class", "has 1"),
    ],
)
def test_an_unusable_column_names_its_cause(spec, cause):
    with pytest.raises(UserError, match=cause):
        auxiliary_tasks(load(TABLE, ReadOptions(dense_columns=("pitch",))), [spec])


def test_who_speaks_is_no_input():
    table = load("demo").table[:200]
    renamed = table.assign(speaker=table["dialogue"] + " " + table["speaker"].str[::-1])
    first, second = (
        Inputs.learn(load(t).utterances, np.arange(200), ModelSettings()).matrix
        for t in (table, renamed)
    )
    assert (first != second).nnz == 0
