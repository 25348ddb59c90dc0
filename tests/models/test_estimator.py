import pickle

import numpy as np
import pandas as pd
import pytest
from sklearn.base import clone
from sklearn.exceptions import NotFittedError
from sklearn.model_selection import GroupKFold, cross_val_score

from activedac import DialogueActClassifier, UserError
from activedac.models import model
from activedac.models.settings import ModelSettings
from activedac.models.training import train
from activedac.readers.python_input import read_given
from activedac.scheme import Dimension


def test_cross_validation_beats_the_commonest_act(talk):
    scores = cross_val_score(
        DialogueActClassifier(), talk, talk["act"], groups=talk["dialogue"], cv=GroupKFold(3)
    )
    assert scores.min() > talk["act"].value_counts(normalize=True).max() + 0.2


def test_clone_is_unfitted_and_a_pickle_predicts_the_same(talk, trained):
    with pytest.raises(NotFittedError):
        clone(trained).predict(talk)
    copy = pickle.loads(pickle.dumps(trained))
    assert np.array_equal(copy.predict_proba(talk), trained.predict_proba(talk))


def test_every_way_to_predict_agrees(talk, trained):
    probabilities = trained.predict_proba(talk)
    acts, confidence = trained.predict_with_confidence(talk)
    assert np.allclose(probabilities.sum(axis=1), 1)
    assert np.array_equal(confidence, probabilities.max(axis=1))
    assert np.array_equal(acts, trained.predict(talk))
    for table in (probabilities, trained.decision_function(talk)):
        assert np.array_equal(acts, trained.classes_[table.argmax(axis=1)])
    assert trained.predict_proba([]).shape == (0, len(trained.classes_))


@pytest.mark.parametrize("after", [0, 2])
def test_chunks_and_interleaving_change_nothing(talk, monkeypatch, after):
    long = talk.assign(dialogue=talk.index // 300)
    classifier = DialogueActClassifier(after=after).fit(long, long["act"])
    whole = classifier.model_.score(read_given(long, {}).utterances, np.arange(len(long)))[0].scores
    monkeypatch.setattr(model, "_CHUNK_ROWS", 37)
    order = np.argsort(long.index % 300, kind="stable")
    assert np.allclose(classifier.decision_function(long.iloc[order]), whole[order], atol=1e-5)


def test_columns_are_found_as_in_a_file(talk, trained):
    renamed = talk.rename(columns={"text": "Utterance", "dialogue": "Dialogue_ID"})
    assert np.array_equal(trained.predict_proba(renamed), trained.predict_proba(talk))


@pytest.mark.parametrize("gap", ["", None, np.nan, pd.NA, " "])
def test_unlabelled_rows_are_no_act_and_integers_stay_integers(gap):
    texts = ["yes", "why?", "hm", "yes indeed", "how?"]
    classifier = DialogueActClassifier().fit(texts, [10, 2, gap, 10, 2])
    assert classifier.classes_.tolist() == [2, 10]
    assert classifier.predict(texts).dtype.kind == "i"
    assert classifier.score(texts, pd.Series([10, 2, None, 10, 2])) == 1
    assert (classifier.decision_function(["yes", "why?"]) > 0).tolist() == [True, False]


@pytest.mark.parametrize("seed", range(12))
def test_any_tiny_data_gives_sound_probabilities(talk, seed):
    rng = np.random.default_rng(seed)
    part = talk.iloc[: rng.integers(2, 30)].assign(dialogue=lambda f: f.index // (1 + seed**2))
    acts = ["a", "b", *rng.choice(["a", "b", "c", "d", ""][: 2 + seed % 4], len(part) - 2)]
    settings = {
        "solver": ["warm", "liblinear"][seed % 2],
        "features": ["default", "paper"][seed > 8],
    }
    classifier = DialogueActClassifier(**settings).fit(part, acts)
    probabilities = classifier.predict_proba(talk[:50])
    assert np.allclose(probabilities.sum(axis=1), 1) and (probabilities > 0).all()
    assert np.array_equal(
        classifier.classes_[probabilities.argmax(axis=1)], classifier.predict(talk[:50])
    )


@pytest.mark.parametrize(
    ("X", "y", "cause"),
    [
        (["a", "b"], ["x", "x"], "only the act 'x'"),
        (["a", "b"], ["", None], "no labelled"),
        (["a", "b"], ["x"], "each of the 2"),
        (["a", "b"], [b"x", b"y"], "holds bytes"),
        ("ab", ["x", "y"], "one string"),
        (np.full((2, 2), "a"), ["x", "y"], "dimensions"),
        (["a", "b"], [0.5, 1.25], "continuous"),
        (["a"] * 1001, range(1001), "limit"),
    ],
)
def test_bad_input_names_its_cause(X, y, cause):
    with pytest.raises(UserError, match=cause):
        DialogueActClassifier().fit(X, y)


def test_cached_features_give_the_same_predictions(talk):
    utterances, labels = (
        read_given(talk, {}).utterances,
        {Dimension(): talk["act"].where(talk.index % 200 < 40)},
    )
    plain = train(utterances, labels, ModelSettings())
    matrix = plain.features.transform(utterances)
    cached = train(utterances, labels, ModelSettings(), features=plain.features, matrix=matrix)
    acts, confidence = cached.predict(utterances)[0]
    assert acts.tolist() == plain.predict(utterances)[0][0].tolist()
    assert np.allclose(confidence, plain.predict(utterances)[0][1], atol=1e-4)


def test_a_turn_column_gives_the_order_and_results_follow_the_input(talk, rng):
    ordered = talk[:300].assign(turn=talk[:300].groupby("dialogue").cumcount())
    shuffled = ordered.groupby("dialogue", sort=False).sample(frac=1, random_state=0)
    weights = pd.Series(rng.random(300))
    first, second = (
        DialogueActClassifier().fit(X, X["act"], weights[X.index]) for X in (ordered, shuffled)
    )
    expected = first.predict_proba(ordered)[shuffled.index]
    assert np.allclose(second.predict_proba(shuffled), expected, atol=1e-5)
    acts, confidence = second.predict_with_confidence(shuffled)
    assert np.allclose(confidence, expected.max(axis=1), atol=1e-5)
    assert [found.act for found in second.explain(shuffled, range(20))] == acts[:20].tolist()
