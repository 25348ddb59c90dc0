from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import activedac
from activedac import UserError
from activedac.studies.curves.study import CurveStudy

QUICK = {"strategy": "random", "budget": 140, "folds": 2}


@pytest.fixture(scope="module")
def halves(demo_corpus):
    is_test = pd.factorize(demo_corpus.table["dialogue"])[0] >= 60
    return demo_corpus.table[~is_test], demo_corpus.table[is_test]


def test_seeds_take_the_place_of_folds_on_fixed_test_data(halves):
    train, test = halves
    shouting = test.assign(act=test["act"].str.upper(), dialogue=pd.factorize(test["dialogue"])[0])
    results = activedac.compare(train, test=shouting, **QUICK)
    assert results.describe_folds() == "2 seeds"
    rows = results.confusion(results.series[0]).sum(axis=1)
    assert dict(zip(results.acts, rows, strict=True)) == dict(2 * test["act"].value_counts())
    assert results.whole_pool[0].labels[-1] == len(train)
    assert (results.full["accuracy"] > 0.7).all()
    first, second = results.asked.groupby("fold")["row"].agg(set)
    assert first != second


@pytest.mark.parametrize("columns", [["dialogue", "text", "act"], ["text", "act"]])
def test_test_data_inside_the_pool_is_left_out(demo_corpus, halves, columns):
    train, test = halves
    with pytest.warns(UserWarning, match=f"held {len(test)} utterances of the test data"):
        results = activedac.compare(demo_corpus.table[columns], test=test[columns], **QUICK)
    assert results.whole_pool[0].labels[-1] == len(train)
    assert results.asked["row"].max() < len(train)


def test_other_test_data_is_another_study(halves):
    train, test = map(activedac.load_corpus, halves)
    first, second = (CurveStudy(train, t) for t in (test, activedac.load_corpus(halves[1][:50])))
    assert first.manifest["settings"] != second.manifest["settings"]


def test_parts_are_pooled_with_a_word_or_kept_apart(demo_corpus):
    dialogues = pd.factorize(demo_corpus.utterances.dialogue)[0]
    parts = np.array(["train", "train", "dev", "test"], dtype=object)[dialogues % 4]
    corpus = replace(demo_corpus, name="calls", parts=parts)
    assert "`split=usual`" in CurveStudy(corpus).manifest["data"]["remarks"][0]
    results = activedac.compare(corpus, split="usual", **QUICK)
    assert results.confusion(results.series[0]).sum() == 2 * np.sum(parts == "test")
    assert results.whole_pool[0].labels[-1] == np.sum(parts == "train")
    assert set(pd.Series(parts, corpus.table.index)[results.asked["row"]]) == {"train"}


def test_a_split_that_cannot_work_is_refused(halves):
    train, test = halves
    for settings, cause in [
        ({"test": train}, "holds all of the pool"),
        ({"test": test.assign(act="other")}, "none of the acts"),
        ({"test": test, "split": "utterance"}, "Leave out `split`"),
        ({"test": test, "folds": 0}, "number of seeds"),
        ({"split": "usual"}, "no train and test parts"),
    ]:
        with pytest.raises(UserError, match=cause):
            activedac.compare(train, **settings)
