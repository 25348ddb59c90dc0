import numpy as np
import pandas as pd
import pytest
from hypothesis import given
from hypothesis import strategies as st

import activedac
from activedac import UserError
from activedac.dialogue import Utterances
from activedac.studies.splits import NO_FOLD, assign_folds


def dialogues(scripts):
    rows = [(text, number) for number, script in enumerate(scripts) for text in script]
    return Utterances.of(*zip(*rows, strict=True))


def folds_of(utterances, folds=None, split="dialogue", seed=0):
    return assign_folds(utterances, np.ones(len(utterances)), split, folds, seed)


@given(st.lists(st.text("abc", min_size=2, max_size=3), max_size=30), st.integers(0, 99))
def test_dialogues_stay_whole_and_identical_ones_stay_together(scripts, seed):
    scripts = [*scripts, "xx", "yy", "zz", "Xx"]
    utterances = dialogues(scripts)
    fold_of = folds_of(utterances, 3, seed=seed)
    script_of = [scripts[int(number)].lower() for number in utterances.dialogue]
    assert (pd.Series(fold_of).groupby(script_of).nunique() == 1).all()
    assert set(fold_of) == {0, 1, 2}


def test_folds_are_even_and_follow_the_seed(demo_corpus):
    fold_of = folds_of(demo_corpus.utterances)
    assert np.ptp(np.bincount(fold_of)) <= 21
    assert (fold_of != folds_of(demo_corpus.utterances, seed=1)).any()
    assert np.ptp(np.bincount(folds_of(demo_corpus.utterances, split="utterance"))) <= 1


def test_fewer_dialogues_than_folds():
    three = dialogues(["ab", "cd", "ef"])
    assert set(folds_of(three)) == {0, 1, 2}
    with pytest.raises(UserError, match="has 3. Use `folds=3` or `split=utterance`"):
        folds_of(three, 10)
    with pytest.raises(UserError, match="has 1. Use `split=utterance`"):
        folds_of(dialogues(["abc"]))


def test_a_dialogue_without_labels_is_in_no_fold():
    fold_of = assign_folds(
        dialogues(["ab", "cd", "ef"]), np.array([1, 0, 0, 0, 1, 1]), "dialogue", None, 0
    )
    assert (fold_of == NO_FOLD).tolist() == [False, False, True, True, False, False]


def test_rows_that_stand_alone_are_split_one_by_one():
    table = pd.DataFrame([("hello", "greeting"), ("thanks", "thanks"), ("yes", "answer")] * 40)
    results = activedac.compare(table.set_axis(["text", "act"], axis=1), strategy="random")
    assert results.full["accuracy"].tolist() == [1] * 10
