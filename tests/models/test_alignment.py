"""Results come back in the order, with the index and in the type of label that were given."""

import numpy as np
import pandas as pd
import pytest

from activedac import (
    DialogueActClassifier,
    DialogueFeatures,
    Project,
    compare,
    evaluate,
    load_corpus,
    load_model,
)

pytestmark = pytest.mark.filterwarnings("ignore:.*trained on")


@pytest.fixture(scope="module")
def plain(talk):
    part = talk[:300]
    return part.assign(turn=part.groupby("dialogue").cumcount()).set_axis(part.index * 7 + 5)


def interleaved(frame):
    return frame.sort_values("turn", kind="stable").drop(columns="turn")


def shuffled(frame):
    return frame.groupby("dialogue", sort=False).sample(frac=1, random_state=0)


def fitted(*data, **settings):
    return DialogueActClassifier("paper", **settings).fit(*data)


@pytest.mark.parametrize("mix", [interleaved, shuffled])
@pytest.mark.parametrize("wrap", [lambda frame: frame, load_corpus])
def test_results_follow_the_rows_as_given(plain, mix, wrap):
    frame, model = mix(plain), fitted(plain, plain["act"])
    places, data = plain.index.get_indexer(frame.index), wrap(frame)
    assert np.allclose(model.predict_proba(data), model.predict_proba(plain)[places], atol=1e-5)
    acts = model.predict(data)
    assert [found.act for found in model.explain(data, range(9))] == acts[:9].tolist()
    assert model.score(data, frame["act"]) == np.mean(acts == frame["act"]) > 0.9
    assert fitted(data, frame["act"]).score(plain, plain["act"]) > 0.9
    features = DialogueFeatures("paper").fit(plain)
    assert (features.transform(data) != features.transform(plain)[places]).nnz == 0

    wrong = frame.assign(act=frame["act"].mask(frame.index == 75, "no such act"))
    mistakes = evaluate(model, wrap(wrong)).mistakes
    assert mistakes.loc[75, "act"] == "no such act"
    assert mistakes["text"].tolist() == frame.loc[mistakes.index, "text"].tolist()


@pytest.mark.parametrize("mix", [interleaved, shuffled])
def test_a_corpus_goes_with_its_own_acts(plain, mix):
    corpus = load_corpus(mix(plain))
    for model in (fitted(corpus), fitted(corpus, corpus.acts), fitted(corpus, corpus.table["act"])):
        assert model.score(plain, plain["act"]) > 0.9
    assert model.score(corpus, corpus.acts) == model.score(corpus) > 0.9


def test_an_interleaved_corpus_keeps_its_order_but_is_studied_by_dialogue(plain, tmp_path):
    corpus = load_corpus(interleaved(plain))
    assert corpus.acts.tolist() == interleaved(plain)["act"].tolist()
    settings = {"features": "paper", "budget": 40, "max_folds": 1, "jobs": 1}
    assert (
        compare(corpus, **settings)
        .curves["accuracy"]
        .equals(compare(plain, **settings).curves["accuracy"])
    )
    with Project.create(tmp_path / "p", corpus) as project:
        assert project.corpus().utterances.text.tolist() == plain["text"].tolist()


@pytest.mark.parametrize("dtype", ["int64", "Int64", "float64", "bool", "category"])
def test_acts_keep_their_type(plain, dtype):
    frame = plain.assign(act=plain["text"].str.endswith("?").astype(int).astype(dtype))
    for model in (fitted(frame, frame["act"]), fitted(load_corpus(frame))):
        assert model.predict(frame).dtype.kind == ("b" if dtype == "bool" else "i")
        assert model.score(frame, frame["act"]) > 0.95
        assert set(evaluate(model, frame).per_act["act"]) == {0, 1}
    from_file = fitted(frame, frame["act"].astype(str))
    assert from_file.score(frame, frame["act"]) > 0.95


def test_spellings_of_an_act_are_one_act():
    texts = ["is it?", "it is", "is he?", "he is", "hm"]
    model = fitted(texts, ["ask", "tell", "Ask", "tell ", "NA"])
    assert model.classes_.tolist() == ["ask", "tell"]
    assert model.score(texts, ["ASK", "Tell", "ask", "tell", None]) == 1


def test_a_model_reads_new_data_by_its_own_columns(plain, tmp_path):
    frame = plain.assign(clean=plain["text"], text="x", mine=plain["act"], act="other")
    fitted(load_corpus(frame, text_column="clean", act_column="mine")).save(tmp_path / "model")
    model = load_model(tmp_path / "model")
    expected = fitted(plain, plain["act"]).predict(plain)
    for data in (frame, load_corpus(frame), plain):
        assert (model.predict(data) == expected).all()
        assert evaluate(model, data).scores["accuracy"] == np.mean(expected == plain["act"])
    assert evaluate(model, frame, text_column="text").scores["accuracy"] < 0.6


def test_a_model_remembers_which_column_y_was(plain):
    frame = plain.assign(mine=plain["act"], act="other")
    assert evaluate(fitted(frame, frame["mine"]), frame).scores["accuracy"] > 0.9


def test_a_model_says_which_dense_columns_are_empty(plain):
    frame = plain.assign(pitch=np.arange(300), energy=pd.NA)
    model = fitted(frame.assign(energy=1), frame["act"], dense_columns=["pitch", "energy"])
    with pytest.warns(UserWarning, match="columns 'energy' are empty"):
        model.predict(frame)
