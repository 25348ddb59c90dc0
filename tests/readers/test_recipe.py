import json

import pandas as pd
import pytest

from activedac.readers import ReadOptions, describe, load, write_table

OLD = pd.DataFrame(
    {
        "visit": ["v", "v"],
        "dialogue": ["x", "y"],
        "speaker": ["A", "B"],
        "text": ["raw 2", "raw 1"],
        "clean": ["Two.", "One."],
        "act": ["guess", "guess"],
        "gold": ["b", "a"],
        "rank": [2, 1],
        "pitch": [0.5, 1.5],
    }
)
CHOSEN = ReadOptions(
    text_column="clean",
    dialogue_column="visit",
    speaker_column="none",
    act_column="gold",
    order_column="rank",
    dense_columns=("pit*",),
)


def like(data, options, **given):
    return ReadOptions(recipe=json.loads(json.dumps(load(data, options).recipe)), **given)


@pytest.mark.parametrize("suffix", [None, ".csv", ".jsonl", ".xlsx"])
@pytest.mark.parametrize("dropped", [[], ["text", "act"]])
def test_new_data_is_read_as_the_old_was(suffix, dropped, tmp_path, rows):
    data = OLD.drop(columns=dropped)
    if suffix:
        write_table(data, data := tmp_path / f"new{suffix}")
    corpus = load(data, like(OLD, CHOSEN))
    assert rows(corpus) == [("v", "", "One.", "a"), ("v", "", "Two.", "b")]
    assert corpus.utterances.dense.tolist() == [[1.5], [0.5]]
    assert corpus.recipe == load(OLD, CHOSEN).recipe


def test_an_option_overrules_the_recipe(rows):
    options = like(OLD, CHOSEN, text_column="text", speaker_column="speaker", order_column="none")
    assert rows(load(OLD, options)) == [("v", "A", "raw 2", "b"), ("v", "B", "raw 1", "a")]


def test_columns_that_are_gone_are_looked_for_as_usual(rows):
    corpus = load(OLD[["dialogue", "text", "act"]], like(OLD, CHOSEN))
    assert rows(corpus) == [("x", "", "raw 2", "guess"), ("y", "", "raw 1", "guess")]
    assert "no column 'clean' as before, so 'text' is the text" in describe(corpus)


def test_only_the_column_that_was_turned_down_is_no_act():
    options = like({"text": ["Hi."], "label": ["spam"]}, ReadOptions(act_column="none"))
    assert load({"text": ["Ho."], "label": ["spam"]}, options).acts.tolist() == [""]
    assert load({"text": ["Ho."], "act": ["greeting"]}, options).acts.tolist() == ["greeting"]


def test_sentences_are_split_as_before():
    options = like(["Hi. Ho."], ReadOptions(sentences=True, abbreviations=("ref",)))
    assert load(["See ref. Nine. Bye."], options).utterances.text.tolist() == [
        "See ref. Nine.",
        "Bye.",
    ]
